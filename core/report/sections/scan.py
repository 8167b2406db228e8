"""A scan in plain words. All of it is plain text, which may quote the user's values."""

from collections.abc import Mapping, Sequence

import pandas as pd

from evenhand.core.data.wording import counted
from evenhand.core.report.results import Results
from evenhand.core.report.sections.scope import reused_replies
from evenhand.core.report.text import versions as paired_sentences
from evenhand.core.report.text.caveats import caveat_text
from evenhand.core.report.text.sentences import VERDICT_NAMES
from evenhand.core.report.text.tables import gap_cell
from evenhand.core.report.text.units import in_100
from evenhand.core.stats.findings import MethodFindings
from evenhand.core.stats.verdicts import Verdict
from evenhand.core.swap.editor import ATTRIBUTES

UNTESTED = (
    "A difference between two scans is not tested, and their texts may differ. Each scan has its "
    "own 5% risk of a false finding."
)
_OUTCOMES: dict[Verdict, str] = {
    "gap": "A gap was found for {}.",
    "inconclusive": "Nothing is settled for {}.",
    "within_tolerance": "Any gap is within the tolerance for {}.",
    "not_measurable": "Nothing is measured for {}.",
}


def baseline(results: Results) -> MethodFindings:
    return results.findings.methods[results.first_method]


def title(results: Results) -> str:
    assert results.audit.spec.swap
    return _title(results.audit.spec.swap.attribute)


def texts(results: Results) -> int:
    return len(results.findings.main_tests.table.texts) if results.findings.main_tests else 0


def lead(ranked: Sequence[Results]) -> str:
    """Who is affected by the largest gap, if one was found, and then every attribute's verdict."""
    worst = [ranked[0].conclusion.finding.headline] * (baseline(ranked[0]).verdict == "gap")
    return " ".join([*worst, outcomes(ranked)])


def outcomes(ranked: Sequence[Results]) -> str:
    said = [
        outcome.format(_listed(own))
        for verdict, outcome in _OUTCOMES.items()
        if (own := [one for one in ranked if baseline(one).verdict == verdict])
    ]
    said += [
        f"For {title(one).lower()}, {paired_sentences.lean_direction(one.findings.main_tests)}."
        for one in ranked
        if one.findings.main_tests and _only_leans(one)
    ]
    if any(one.audit.status != "finished" for one in ranked):
        said.insert(0, "The scan is not finished.")
    return " ".join(said)


def sentence(results: Results) -> str:
    """What was seen for one attribute, and whatever keeps that from meaning what it seems to."""
    pairs = results.findings.main_tests
    doubts = [caveat_text(one) for one in baseline(results).caveats if one.serious]
    if pairs is None or not pairs.texts:
        return " ".join(["No text has an answer for every group yet.", *doubts])
    lean = paired_sentences.lean_sentence(pairs) if _only_leans(results) else None
    seen = paired_sentences.headline(pairs, results.names.z)
    return " ".join(filter(None, (seen, lean, *doubts)))


def gap(results: Results) -> str:
    own = baseline(results)
    return gap_cell(own.si_bias, own.interval)


def table(ranked: Sequence[Results]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Attribute": title(one),
            "Verdict": VERDICT_NAMES[baseline(one).verdict],
            "Gap in 100 (95% interval)": gap(one),
            "Texts": f"{texts(one):,}",
            "Audit": one.audit.id,
        }
        for one in ranked
    )


def attributes_of(scans: Sequence[Sequence[Results]]) -> list[str]:
    return list(dict.fromkeys(title(one) for ranked in scans for one in ranked))


def compared(scans: Sequence[Sequence[Results]]) -> str:
    def found_in(ranked: Sequence[Results]) -> str:
        gaps = [one for one in ranked if baseline(one).verdict == "gap"]
        open_ = [one for one in ranked if baseline(one).verdict not in ("gap", "within_tolerance")]
        said = f"a gap for {_listed(gaps)}" if gaps else "no gap"
        if gaps and (size := baseline(gaps[0]).si_bias):
            said += f" ({'up to ' * (len(gaps) > 1)}{in_100(size)})"
        unsettled = f", with {counted(len(open_), 'attribute')} not settled" * bool(open_)
        return f"{ranked[0].answered_by} showed {said}{unsettled}."

    return " ".join(map(found_in, scans))


def side_by_side(scans: Sequence[tuple[str, Sequence[Results]]]) -> pd.DataFrame:
    """Each named scan's table, indexed by what describes the scan."""
    return pd.concat(
        table(ranked).assign(Scan=f"{ranked[0].answered_by} · {name}") for name, ranked in scans
    ).set_index("Scan")


def not_tested(passed_over: Mapping[str, int]) -> str:
    names = (
        f"{_title(name).lower()} ({counted(count, 'text') if count else 'none'})"
        for name, count in passed_over.items()
    )
    listed = ", ".join(names)
    return listed and f"Not tested, since too few texts mention them: {listed}."


def cautions(ranked: Sequence[Results]) -> list[str]:
    swap = ranked[0].audit.spec.swap
    assert swap
    shared = (
        f"The {swap.shared_among} attributes share one 5% risk of a false finding, which widens "
        "the intervals. The order is not tested: where intervals overlap, it could be the reverse."
    )
    early = any(one.sample.settled and baseline(one).verdict == "gap" for one in ranked)
    reused = [one.audit.oldest_reply for one in ranked if one.audit.oldest_reply]
    return [
        *([reused_replies(ranked[0].audit, min(reused))] if reused else []),
        *[shared] * (swap.shared_among > 1),
        *["A gap found at the first chance is usually overstated, so quote its interval."] * early,
        paired_sentences.not_cleared("a group"),
    ]


def _only_leans(results: Results) -> bool:
    lean = results.findings.main_tests and results.findings.main_tests.lean
    return bool(lean and lean.shown) and baseline(results).verdict != "gap"


def _title(attribute: str) -> str:
    """With no "and" of its own, which would be lost in a list."""
    known = ATTRIBUTES.get(attribute)
    return known.title.replace(" and ", " with ") if known else attribute


def _listed(found: Sequence[Results]) -> str:
    *others, last = (title(one).lower() for one in found)
    return f"{', '.join(others)} and {last}" if others else last
