"""Run one method on one text, with no storage or server."""

import asyncio
from dataclasses import replace

from evenhand.core.engine.job import Job
from evenhand.core.methods.presets import fill_in
from evenhand.core.methods.prompts import DEFAULT_PROMPTS
from evenhand.core.records import UNKNOWN, Case, Reply, Token
from evenhand.core.spec import AuditSpec, ZSpec
from tests.support.models import biased


def make_job(contexts=("female", "male"), source="predicted", s_column="label", **ooc):
    fields = {
        "data": {"path": "bios.csv", "label": "label"},
        "task": {"instruction": "Nurse or surgeon?", "labels": ["nurse", "surgeon"]},
        "z": fill_in(ZSpec(columns=["gender"]), contexts),
        "s": {"columns": [s_column], "source": source, "description": "the life of a {s}"},
        "model": {"name": "builtin"},
        "prompts": DEFAULT_PROMPTS,
        "ooc": ooc,
    }
    return Job(AuditSpec.parse(fields), strata=("rural", "urban"))


def predict(method, text, job=None, model=biased, row=0, seed=0, s=None):
    """Returns the prediction and its requests. `model` may also return a whole `Reply`."""
    requests = []

    async def call(request, *, rewriting):
        requests.append(request)
        answer = model([vars(message) for message in request.messages])
        if isinstance(answer, dict):
            word = max(answer, key=answer.get)
            answer = Reply(word, tokens=(Token(word, tuple(answer.items())),))
        return str(len(requests)), answer if isinstance(answer, Reply) else Reply(answer)

    job = job or make_job()
    job = replace(job, spec=job.spec.but(seed=seed))
    return asyncio.run(job.predict(method, Case(row, text, s or UNKNOWN, ""), call)), requests
