"""What explaining a stored audit's gap would take."""

from evenhand.core.audits.estimate import NOTHING, Estimate
from evenhand.core.audits.follow_ups import StoredFollowUp
from evenhand.core.audits.why.cues import CueTrial
from evenhand.core.audits.why.questions import Questions
from evenhand.core.audits.why.words import WordTrial
from evenhand.core.report.text.costs import charge, duration
from evenhand.core.wording import counted


def estimate(follow_up: StoredFollowUp, asked: Questions) -> Estimate:
    """Of proxy words this is the most, since a lead that fails its trial is dropped."""
    audit = follow_up.audit
    if (suspects := asked.suspects(audit.results, audit.frame())) is None:
        return NOTHING
    job = audit.job()
    if audit.spec.swap:
        cases, job = CueTrial(suspects, job, asked.texts, asked.only).questions
    else:
        cases = WordTrial(suspects, asked.texts).most_cases()
    return follow_up.estimate(cases, asked.method, job)


def price(expected: Estimate) -> str:
    if not expected.calls:
        return "no new call"
    calls = counted(expected.calls, "call")
    return f"up to about {calls}, {duration(expected.seconds)}, {charge(expected.cost)}"
