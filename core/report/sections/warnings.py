"""What must stay in view beside the headline: other findings, and reasons for doubt."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from evenhand.core.data.wording import counted, some
from evenhand.core.report.sections.headline import Finding, among, is_mostly_wrong, people
from evenhand.core.report.sections.scope import scope_sentences, scope_warnings
from evenhand.core.report.text import versions as words
from evenhand.core.report.text.caveats import caveat_text
from evenhand.core.report.text.units import in_100
from evenhand.core.stats.intervals import ALPHA
from evenhand.core.stats.paired_tests import PairedTests

if TYPE_CHECKING:
    from evenhand.core.report.results import Results

_NAMED = 3


def alerts(results: "Results", method: str) -> Iterator[str]:
    own = results.findings.methods[method]
    if (status := results.audit.status) != "finished":
        yield f"This audit is {status}, so its figures may change."
    for one in own.caveats:
        if one.serious or one.kind == "swapped":
            yield caveat_text(one, named=1)
    yield from scope_warnings(results.audit, results.findings)


def other_findings(results: "Results", found: Finding) -> Iterator[str]:
    own = results.findings.methods[found.method]
    if found.gap and (largest := own.worst_gap) and largest.size > found.gap.size + 1e-9:
        where = among(results, largest.stratum)
        yield (
            f"A larger gap was seen, of {in_100(largest.size)} between {people(largest.lower)} and "
            f"{people(largest.higher)}{where and f' {where}'}, but that one could be chance."
        )
    gap = found.gap
    shown = [name for name, stratum in own.strata.items() if stratum.interval[0] > 0]
    if gap and own.verdict == "gap" and (others := [one for one in shown if one != gap.stratum]):
        sizes = (f"“{one}” ({in_100(own.strata[one].worst_gap.size)})" for one in others)
        places = some(sizes, len(others), _NAMED)
        yield f"A gap also shows where {results.names.s} is {places}."
    is_recall = gap and results.audit.spec.s_is_label and gap.label == gap.stratum
    if is_mostly_wrong(own):
        yield f"In all, only {in_100(own.accuracy or 0)} answers are right."
    elif gap and is_recall and gap.higher_rate < 0.5:
        yield f"In both groups, most cases of “{gap.label}” got a wrong answer."
    swapped = results.findings.paired_tests.get(found.method) if results.audit.spec.swap else None
    if own.verdict == "gap" and swapped and swapped.flips:
        yield words.headline(swapped, results.names.z)
    if results.sample.settled and own.verdict == "gap":
        yield words.STOPPED_EARLY
    if own.verdict != "gap":
        yield from _hints_of_bias(results, found.method)
    yield from scope_sentences(results.audit, results.findings)


def _hints_of_bias(results: "Results", method: str) -> Iterator[str]:
    own = results.findings.methods[method]
    if (pairs := results.findings.tests_of(method)) and pairs.texts:
        yield from _shown_by_pairs(pairs, results.names.z)
    if own.p_value is not None and own.p_value <= ALPHA:
        yield "A second test, which shuffles the groups, does hint at a gap."
    yield from _gaps_elsewhere(results)


def _shown_by_pairs(pairs: PairedTests, z_name: str) -> Iterator[str]:
    """Comparing a text with itself can show a bias that the groups' rates do not."""
    if pairs.source == "rewrites" and pairs.verdict == "gap":
        yield f"{words.headline(pairs, z_name)} That is more than chance explains."
    elif (lean := pairs.lean) and lean.shown and not pairs.verdict_gap:
        yield f"Even so, one bias is beyond chance. {words.lean_headline(pairs, z_name)}"
        if pairs.flips and pairs.verdict == "inconclusive":
            yield "What is unsettled is how often that changes the answer."
    elif pairs.source != "rewrites" and (flips := pairs.flips) and flips.changed:
        cancel = ", but those changes cancel out" * bool(pairs.gap and not pairs.gap.size)
        yield (
            f"The answer changed with {z_name} for {flips.changed:,} of "
            f"{counted(flips.judged, words.noun(pairs))}{cancel}."
        )


def _gaps_elsewhere(results: "Results") -> Iterator[str]:
    methods = results.findings.methods
    gaps = {results.title(name): own for name, own in methods.items() if own.verdict == "gap"}
    if firm := [title for title, own in gaps.items() if not own.gap_could_be_luck]:
        yield f"A gap was found with {some(firm, len(firm), _NAMED)}."
    if slight := [title for title, own in gaps.items() if own.gap_could_be_luck]:
        yield (
            f"A gap shows with {some(slight, len(slight), _NAMED)}, but among "
            f"{len(methods)} methods that could be luck."
        )
