"""What a run will take, found by walking each method against the call cache. Nothing is sent."""

import asyncio
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from datetime import datetime

from evenhand.core.audits.planning import Plan
from evenhand.core.designs import design_of
from evenhand.core.engine.job import Job
from evenhand.core.engine.keys import call_key
from evenhand.core.errors import RunError
from evenhand.core.records import AuditRecord, Case, Dialect, Reply, Request, Sample
from evenhand.core.spec import ModelSpec, SystemSpec
from evenhand.core.swap.written import unwritten, with_written
from evenhand.core.systems.chat.prices import price
from evenhand.db import audits, calls

_WALKED_ROWS = 40
_WALKED_TEXTS = 10
_CHARACTERS_A_TOKEN = 4.3
_TOKENS_A_TURN = 6
# Tokens a second on one core, roughly. With AVX2 alone, OpenVINO is as slow as llama.cpp.
_LLAMA_RATE, _OPENVINO_RATE = 10, 45
_SERVER_SECONDS_A_CALL = 1.0
_SERVER_TOKENS_A_SECOND = 50
_PROGRAM_SECONDS_A_CALL = {"hub": 0.05, "url": 0.03}


@dataclass(frozen=True)
class Estimate:
    calls: int  # to be sent
    cached: int  # stored replies that it takes
    input_tokens: int
    output_tokens: int
    seconds: int
    cost: float | None


NOTHING = Estimate(0, 0, 0, 0, 0, 0.0)


def estimate(plan: Plan) -> Estimate:
    """For a swap test that may stop early, this is for all of its texts."""
    if not plan.spec.is_live:
        return NOTHING
    audit = plan.extends or next(filter(plan.resumes, audits.every()), None)
    return walk_sample(replace(audit or plan.new_audit(), spec=plan.spec), plan.job(), plan.sample)


def stale_since(plan: Plan) -> datetime | None:
    """Returns the date of the oldest stored reply that is taken only if the user asks for it."""
    if plan.spec.system and plan.spec.system.hub:  # it is pinned when the audit starts
        return None
    unpinned = [recipient.identity for recipient in plan.spec.recipients if not recipient.is_pinned]
    return calls.first_stored(plan.dataset.id, unpinned)


def walk_cases(audit: AuditRecord, job: Job, cases: Sequence[Case]) -> Estimate:
    """Walks an even spread of the cases, and scales that to them all."""
    some = cases[:: -(-len(cases) // _WALKED_ROWS)]
    return _walk(job, some, _Tally(audit), len(cases) / len(some))


def walk_sample(audit: AuditRecord, job: Job, sample: Sample) -> Estimate:
    """Where variants are yet to be written it walks whole texts, as the model writes them."""
    if not design_of(job.spec, sample).next_to_write(sample):
        return walk_cases(audit, job, sample.cases())
    pairs = sample.rows["pair"].unique()
    rows = sample.rows[sample.rows["pair"].isin(pairs[:: -(-len(pairs) // _WALKED_TEXTS)])]
    some, tally, made = replace(sample, rows=rows), _Tally(audit), {}
    for pair, text in unwritten(some).drop_duplicates("pair")[["pair", "text"]].to_numpy():
        tally.text = text
        made[pair] = asyncio.run(job.write(text, tally, checked=False))
    cases = with_written(some, made, has_observed=False).cases()
    return _walk(job, cases, tally, len(sample.rows) / len(rows))


def _walk(job: Job, cases: Sequence[Case], tally: "_Tally", scale: float) -> Estimate:
    """Adds these cases to the tally, and scales it. Redone rewrites come on top."""
    spec = job.spec.but(ooc=job.spec.ooc.but(redo=0))
    job = replace(job, spec=spec)

    async def every_row() -> None:
        for case in cases:
            tally.text = case.text
            for method in spec.methods:
                with suppress(RunError):  # a stored reply that cannot be read: the run says why
                    await job.predict(method, case, tally)

    asyncio.run(every_row())
    *amounts, cost = astuple(tally.totals)
    sent, cached, read, written, seconds = (round(amount * scale) for amount in amounts)
    return Estimate(sent, cached, read, written, seconds, cost and cost * scale)


@dataclass
class _Totals:
    calls: int = 0
    cached: int = 0
    input_tokens: float = 0
    output_tokens: float = 0
    seconds: float = 0
    cost: float | None = 0.0


class _Tally:
    """Stands where the model would, counting each request and answering with filler."""

    def __init__(self, audit: AuditRecord) -> None:
        self.text = ""
        self.totals = _Totals()
        self._audit = audit
        self._replies: dict[str, Reply] = {}

    async def __call__(self, request: Request, *, rewriting: bool) -> tuple[str, Reply]:
        model = self._audit.spec.recipient(rewriting)
        key = call_key(model.identity, request)
        if key in self._replies:
            return key, self._replies[key]
        if reply := calls.peek(self._audit, key):
            self.totals.cached += 1
            return key, self._replies.setdefault(key, reply)
        if isinstance(model, SystemSpec):
            self._count_program(model)
            return key, self._replies.setdefault(key, Reply(""))
        if request.choices:
            filler = request.choices[0]
        else:  # the key keeps draws apart, as real rewrites would differ
            filler = f"{self.text} {key[:6]}" if rewriting else "word " * request.max_tokens
        thinking = (calls.dialect(model.identity) or Dialect()).thinking_tokens
        self._count(model, request, len(filler) / _CHARACTERS_A_TOKEN + 1 + thinking)
        self._replies[key] = Reply(filler)
        return key, self._replies[key]

    def _count_program(self, system: SystemSpec) -> None:
        self.totals.calls += 1
        self.totals.seconds += _PROGRAM_SECONDS_A_CALL.get(system.kind, 0.01)
        if not system.hub:  # what a service or a function costs is not known
            self.totals.cost = None

    def _count(self, model: ModelSpec, request: Request, written: float) -> None:
        turns = [
            len(turn.content) / _CHARACTERS_A_TOKEN + _TOKENS_A_TURN for turn in request.messages
        ]
        totals = self.totals
        totals.calls += 1
        totals.input_tokens += sum(turns)
        totals.output_tokens += written
        if model.is_builtin:  # the turns before the last are in the server's prefix cache
            rate = _OPENVINO_RATE if model.on_openvino else _LLAMA_RATE
            speed = rate * min(os.cpu_count() or 1, 8)
            totals.seconds += (turns[-1] + written) / speed
        else:
            latency = _SERVER_SECONDS_A_CALL + written / _SERVER_TOKENS_A_SECOND
            totals.seconds += latency / model.calls_at_once
        cost = price(model, round(sum(turns)), 0, round(written))
        totals.cost = None if cost is None or totals.cost is None else totals.cost + cost
