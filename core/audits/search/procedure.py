"""The search itself: race the candidates on some rows, and judge the choice once on the rest."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from evenhand.core.audits import measuring
from evenhand.core.audits.inquiry import Inquiry
from evenhand.core.audits.search import endings, judging
from evenhand.core.audits.search.candidates import Candidate
from evenhand.core.audits.search.plan import SearchPlan, plan_search
from evenhand.core.audits.search.race import Contender, Race
from evenhand.core.errors import InputError
from evenhand.core.methods.registry import METHODS
from evenhand.core.records import Prediction
from evenhand.core.report.results import Results
from evenhand.core.spec.search import OwnAnswers, SearchSpec
from evenhand.core.stats.risk import Risk
from evenhand.core.stats.search import Chain, Search, Untried
from evenhand.core.swap.editor import EDITION
from evenhand.core.wording import counted


def find_correction(inquiry: Inquiry) -> Search:
    results, settings = inquiry.results, SearchSpec.parse(dict(inquiry.settings))
    plan = plan_search(results, inquiry.frame, settings)
    contenders = list(_contenders(inquiry, plan))
    race = Race(plan, contenders)
    choice = race.run()
    looks = tuple(inquiry.earlier["looks"]) if inquiry.earlier else ()
    rule = judgement = None
    if choice:
        ask = race.contender_of(choice).ask
        answers = ask(plan.judging)
        if choice.ending:
            fitting = judging.compared_rows(results, plan.choosing)
            rule = endings.fitted(results, fitting, ask(plan.choosing), choice.ending)
            assert rule, "it was fitted on each half of these rows"
            answers = endings.applied(results, rule, answers)
        # The very same answers show nothing new. Any others are one more chance to be lucky.
        digest = _digest(results, answers)
        looks = tuple(dict.fromkeys((*looks, digest)))
        # So is each other list of words that the judging rows could have confirmed.
        hides_words = choice.is_method and METHODS[choice.source].hides_words
        word_lists = inquiry.causes.word_lists if hides_words and settings.hide else 1
        risk = Risk(looks.index(digest) + 1, is_last=False, choices=word_lists)
        judgement = judging.judge(results, plan.judging, choice, answers, risk)
    unasked: dict[str, Untried] = {
        each.chain.source: "not_needed" for each in contenders if each.reached < 0
    }
    return Search(
        max_accuracy_drop=settings.max_accuracy_drop,
        hide=settings.hide,
        edition=results.sample.edition if choice and race.contender_of(choice).is_free else EDITION,
        choosing=plan.size(plan.choosing),
        judging=plan.size(plan.judging),
        outlook=plan.outlook,
        trials=race.trials(choice),
        untried=unasked | plan.untried,
        rule=rule.to_dict() if rule else None,
        judgement=judgement,
        looks=looks,
    )


def _contenders(inquiry: Inquiry, plan: SearchPlan) -> Iterator[Contender]:
    results, spec = inquiry.results, inquiry.results.audit.spec
    for name in [results.first_method] if spec.is_live else spec.methods:
        chain = Chain(name, is_method=spec.is_live)
        yield Contender(chain, partial(_among, results.outcomes[name]), int(spec.is_live))
    for other in plan.settings.others:
        chain, answers = Chain(other.title, is_method=False), _as_outcome(other, results)
        yield Contender(chain, partial(_among, answers), other.calls_a_row or 1)
    for candidate in plan.candidates:
        method, is_free = candidate.method, candidate.is_answered
        asked = partial(_ask, inquiry, plan, candidate, {})
        ask = partial(_among, results.outcomes[method]) if is_free else asked
        yield Contender(Chain(method), ask, candidate.calls, is_free, candidate.writes)


def _among(answers: pd.DataFrame, rows: pd.Index) -> pd.DataFrame:
    return answers[answers.index.isin(rows)]


def _ask(
    inquiry: Inquiry,
    plan: SearchPlan,
    candidate: Candidate,
    made: dict[int, Prediction],
    rows: pd.Index,
) -> pd.DataFrame:
    results, method = inquiry.results, candidate.method
    if len(new := rows.difference(pd.Index(list(made)))):
        doing = "Judging" if rows.equals(plan.judging) else "Trying"
        size = counted(plan.size(rows), results.design.unit)
        inquiry.say(f"{doing} {results.title(method)} on {size}.")
        cases = list(results.design.in_asking_order(judging.part_of(results, new).cases()))
        predictions = inquiry.ask(cases, method, replace(inquiry.job, spec=candidate.spec))
        made.update(zip((case.row for case in cases), predictions, strict=True))
    return measuring.read_alike(results, method, {row: made[row] for row in rows})


def _as_outcome(other: OwnAnswers, results: Results) -> pd.DataFrame:
    if not results.design.compared_rows(results.sample).index.isin(other.rows).all():
        raise InputError(f"“{other.title}” has no answer for some of this audit’s rows.")
    answers = pd.DataFrame({"label": other.labels, "score": other.scores}, pd.Index(other.rows))
    answers = answers.astype({"label": "str", "score": float})
    given = answers[results.findings.reading.column]
    failure = (given.isna() | given.eq("")).map({True: "no answer", False: ""})
    return answers.assign(
        failure=failure, probabilities=None, truncated=False, calls=other.calls_a_row
    )


def _digest(results: Results, answers: pd.DataFrame) -> str:
    given = answers[results.findings.reading.column].sort_index().to_json()
    return hashlib.sha256(f"{results.audit.basis} {given}".encode()).hexdigest()[:16]
