"""How a method's requests are keyed, and what of a row it is given."""

import hashlib
import json
from dataclasses import astuple

from evenhand.core.methods.ask import Ask, Call
from evenhand.core.methods.registry import METHODS
from evenhand.core.methods.task import Task
from evenhand.core.records import UNKNOWN, Case, Prediction, Request
from evenhand.core.spec import AuditSpec, ModelSpec


def model_for(spec: AuditSpec, rewriting: bool) -> ModelSpec:
    model = (spec.rewriter if rewriting else None) or spec.model
    assert model, "an audit of existing predictions makes no calls"
    return model


def call_key(model: ModelSpec, request: Request) -> str:
    return hashlib.sha256(json.dumps([model.identity, astuple(request)]).encode()).hexdigest()


async def predict(spec: AuditSpec, method: str, case: Case, task: Task, call: Call) -> Prediction:
    # A row's true S reaches a method only where the user said that it is observed.
    observed = spec.s.columns and spec.s.source == "observed" and case.s != UNKNOWN
    ask = Ask(call, spec.seed, case.pair if spec.ooc.share_draws and case.pair else case.row)
    return await METHODS[method].predict(case.text, case.s if observed else None, task, ask)
