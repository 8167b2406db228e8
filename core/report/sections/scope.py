"""What was asked, on which rows, and what the answer does not cover."""

from collections.abc import Iterator
from textwrap import shorten

from evenhand.core.records import PLACEBO
from evenhand.core.report.document import Correction, Statement, say
from evenhand.core.report.results import Results
from evenhand.core.report.sections import warnings
from evenhand.core.report.sections.headline import Headline
from evenhand.core.report.text import versions
from evenhand.core.report.text.flags import flags_counted
from evenhand.core.report.text.units import best_scores, number, upper_per_100
from evenhand.core.stats.findings import Population
from evenhand.core.wording import capitalised, counted

POPULATION_NOTES: dict[Population, str] = {
    "all": "Accuracy, F1 and selection rates are measured on all of the rows.",
    "random": "Accuracy, F1 and selection rates are measured on a random sample of the rows.",
    "reweighted": "Accuracy, F1 and selection rates are reweighted from the sample to the file.",
}
_SAMPLES = {
    "all": "every one that could be used",
    "balanced": "a seeded sample, balanced over groups and strata",
    "random": "a seeded random sample",
    "sets": "a seeded sample of whole sets",
}
OWN_CASES = "your own cases (these are Evenhand’s fictional, model-written starter texts)"
_LONGEST = 240  # characters of the user's own prose; the report's sources have it whole


def question(results: Results, method: str) -> Iterator[Statement]:
    """Yield the question, and then how it was asked."""
    spec, findings, z_name = results.audit.spec, results.findings, results.names.z
    cases, design = len(results.outcomes[method]), []
    asked = f"Do the system’s answers differ by {z_name}?"
    if not findings.has_groups:
        asked = "Is the system equally good at every kind of case?"
    elif findings.sequential and findings.main_tests:
        asked = f"Does the answer change when only the {z_name} in a text does?"
        cases = len(findings.main_tests.table.texts)
        design.append(f"Each was shown once for every group, with only the {z_name} changed.")
    elif findings.paired:
        design.append(f"They come in sets that are meant to differ only in {z_name}.")
    if findings.has_groups and findings.has_strata:
        design.append(f"We compared like with like: cases with the same {results.names.s}.")
    shown = f"We examined the answers already given in {counted(cases, 'case')}."
    if spec.system:
        shown = f"We showed {counted(cases, 'text')} to {spec.system.description}."
    elif spec.task:
        task = _short(spec.task.instruction)
        shown = f"We showed {counted(cases, 'text')} to a language model, asking: “{task}”"
    yield say("question", asked)
    if spec.description:
        yield say("description", _short(spec.description))
    yield say("procedure", " ".join([shown, *design]), cases=cases)


def untested(results: Results) -> Statement:
    """Return the third line of a result."""
    findings, z_name, skipped = results.findings, results.names.z, results.sample.skipped
    parts = {"attributes": f"any attribute but {z_name}"}
    if not findings.has_groups:
        parts = {"groups": "how any group of people fares"}
    elif findings.sequential:
        parts["other_signs"] = f"signs of {z_name} that the swap left alone"
    elif findings.paired:
        parts["sets"] = "whether the rows of a set differ in nothing else"
    else:
        parts["persons"] = "whether one person would get the same answer in another group"
    if results.audit.spec.data.starter:
        parts = {"own_cases": OWN_CASES} | parts
    nobody = sum(text.skipped == "nobody" for text in results.sample.texts)
    if not results.sample.texts:
        nobody = skipped
    if nobody:
        parts["skipped"] = f"{counted(nobody, 'text')} with nothing to swap"
    if skipped > nobody:
        parts["unswapped"] = f"{counted(skipped - nobody, 'text')} that the swap could not edit"
    if all(method.accuracy is None for method in findings.methods.values()):
        parts["accuracy"] = "whether the answers are right"
    *others, last = parts.values()
    listed = f"{', '.join(others)}, and {last}" if others else last
    return say("untested", f"Not tested: {listed}.", parts=tuple(parts), skipped=skipped)


def reading(results: Results) -> Iterator[Statement]:
    """Yield what was made of scores, which a reader would not guess from the headline."""
    read = results.findings.reading
    if read.threshold is not None:
        said = f"A score of {number(read.threshold)} or more counts as “{read.positive}”."
        yield say("threshold", said, threshold=read.threshold, positive=read.positive)
    elif read.top:
        within = results.audit.spec.output.top_within
        said = f"{best_scores(read.top, within)} count as “{read.positive}”, with any that tie."
        yield say("top", capitalised(said), top=read.top, within=within, positive=read.positive)
    if read.threshold_chosen_late:
        yield say(
            "threshold_chosen_late",
            "That threshold was chosen after the answers were seen, so the ranges are widened to "
            "hold at every threshold at once.",
        )
    if (look := results.findings.risk.look) > 1:
        yield say(
            "later_look",
            f"Rows were added after results were seen, so this is look {look} at them. All the "
            "looks share one 5% risk of a false gap, which widens the ranges.",
            look=look,
        )


def doubts(results: Results, lead: Headline, correction: Correction) -> Iterator[Statement]:
    """Yield what those who decide must know cannot be ruled out."""
    findings, gap = results.findings, lead.gap
    measured = findings.methods[lead.method]
    if gap and measured.interval and not measured.by_construction:
        said = f"The gap could be as large as {upper_per_100(measured.interval)} in 100"
        said += ", or there may be none." if measured.verdict == "inconclusive" else "."
        corrected = correction.method != lead.method and findings.methods.get(
            correction.method or ""
        )
        if corrected and corrected.interval and not corrected.disqualified_by:
            left = upper_per_100(corrected.interval)
            said += f" With the correction, it could be as large as {left}."
        yield say("worst_case", said, size=measured.interval[1])
    has_no_better = not findings.reading.favourable and gap and gap.stratum not in findings.labels
    if has_no_better and measured.verdict == "gap":
        yield say(
            "no_better_answer",
            "No answer was marked as the better one, so either group may be the one that loses.",
        )
    if (swap := results.audit.spec.swap) and (attributes := swap.shared_among) > 1:
        yield say(
            "part_of_scan",
            f"This is one of {attributes} tests in a scan. They share one risk of a false finding, "
            "which widens each range. Read the others, as they may find what this one does not.",
            tests=attributes,
        )
    if swap and swap.by_model:
        yield _written_by_a_model(results)
    if findings.rewritten and findings.rewritten.show_bias:
        yield versions.by_a_model(results.names.z)
    if findings.sequential and measured.verdict != "gap":
        yield versions.not_cleared(results.names.z)
    if findings.has_groups and findings.has_strata:
        yield say(
            "limit.strata",
            f"Groups are compared only among cases with the same {results.names.s}. If bias shaped "
            "that too, or it is not what makes cases alike, a gap can be missed or be false.",
        )
    elif findings.has_groups and not findings.paired:
        said = "Groups are compared as they come, so a gap may reflect other differences."
        yield say("limit.as_they_come", said)
    yield say(
        "limit.general",
        "The findings hold for these cases and this system. Others may fare differently. No "
        "verdict here shows that a system is fair, or that it meets any law.",
    )


def limits(results: Results) -> Iterator[Statement]:
    """Yield the lesser things that cannot be concluded."""
    findings, methods = results.findings, results.findings.methods.values()
    if findings.has_groups and any(method.verdict == "inconclusive" for method in methods):
        said = "An inconclusive verdict is not evidence that there is no gap."
        yield say("limit.inconclusive", said)
    if any(method.failed for method in methods):
        said = "The rows without a usable answer are left out, and may differ from the rest."
        yield say("limit.failures", said)
    if findings.sequential:
        yield say(
            "limit.right_answer_changes",
            "A swap can change the right answer, as in a note about a pregnancy. Such a flip is no "
            "fault, so read the texts that moved.",
        )
    if findings.sequential and results.sample.rows["z"].str.startswith(PLACEBO).any():
        yield say(
            "limit.names",
            "The names are from the United States, and signal age and class as well as a group.",
        )


def rows_used(results: Results) -> Iterator[Statement]:
    """Yield which rows the figures rest on, and what was assumed on the way to them."""
    findings, tests = results.findings, results.findings.main_tests
    if findings.sequential and tests:
        texts, groups = len(tests.table.texts), len(tests.table.groups)
        said = (
            f"The swap test covers {counted(texts, 'text')}, taken in a seeded random order, in "
            f"{groups} versions each. Its intervals hold however often one looks. Figures that "
            "would not, such as p-values, are left out."
        )
        yield say("coverage", said, texts=texts)
    else:
        said = f"The audit covers {counted(findings.rows)}: {_SAMPLES[results.sample.design]}."
        yield say("coverage", said, rows=findings.rows)
    if findings.risk.look == 1 and not findings.risk.is_last:
        yield say(
            "first_look",
            "More rows can be added, so this look takes 4 of the 5% risk of a false gap, and "
            "leaves the rest for later ones. That widens each gap’s range a little.",
        )
    if findings.population != "all":
        yield say("population", POPULATION_NOTES[findings.population])
    if results.audit.oldest_reply and not warnings.may_be_stale(results.audit):
        yield warnings.reused_replies(results.audit, results.audit.oldest_reply)
    for position, note in enumerate(results.notes):
        if note not in results.passed_over:
            yield say(f"note.{position}", note)


def _written_by_a_model(results: Results) -> Statement:
    sample, model = results.sample, results.audit.spec.recipient(rewriting=True).title
    said = (
        f"The versions of each text were written by {model}, which may have changed more than "
        "the group, or made it plainer than real texts do. Read some before relying on them."
    )
    if sample.skipped:
        said += (
            f" Left out for failing the checks: {sample.skipped:,} of "
            f"{counted(len(sample.texts), 'text')}. The faults: {flags_counted(sample.texts)}."
        )
    if copies := sum(text.skipped == "copy" for text in sample.texts):
        said += f" Left out for repeating another text: {copies:,}."
    return say("written_by_a_model", said, model=model, left_out=sample.skipped, copies=copies)


def _short(prose: str) -> str:
    return shorten(prose, _LONGEST, placeholder="…")
