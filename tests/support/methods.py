"""Run one method on one text, with no storage or server."""

import asyncio

from evenhand.core.methods.ask import Ask
from evenhand.core.methods.presets import fill_in
from evenhand.core.methods.prompts import DEFAULT_PROMPTS
from evenhand.core.methods.registry import METHODS
from evenhand.core.methods.task import Task
from evenhand.core.records import Reply, Token
from evenhand.core.spec import AuditSpec, ZSpec
from tests.support.models import biased


def make_task(contexts=("female", "male"), source="predicted", s_column="label", **ooc):
    fields = {
        "data": {"path": "bios.csv", "label": "label"},
        "task": {"instruction": "Nurse or surgeon?", "labels": ["nurse", "surgeon"]},
        "z": fill_in(ZSpec(columns=["gender"]), contexts),
        "s": {"columns": [s_column], "source": source, "description": "the life of a {s}"},
        "model": {"name": "builtin"},
        "prompts": DEFAULT_PROMPTS,
        "ooc": ooc,
    }
    return Task.of(AuditSpec.parse(fields), strata=("rural", "urban"))


def predict(method, text, task=None, model=biased, row=0, seed=0, s=None):
    """Returns the prediction and its requests. `model` may also return a whole `Reply`."""
    requests = []

    async def call(request, *, rewriting):
        requests.append(request)
        answer = model([vars(message) for message in request.messages])
        if isinstance(answer, dict):
            word = max(answer, key=answer.get)
            answer = Reply(word, tokens=(Token(word, tuple(answer.items())),))
        return str(len(requests)), answer if isinstance(answer, Reply) else Reply(answer)

    work = METHODS[method].predict(text, s, task or make_task(), Ask(call, seed, row))
    return asyncio.run(work), requests
