"""The one thing to do next. `audits.pricing` adds its cost, and a screen makes it a button."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from evenhand.core.data.wording import counted
from evenhand.core.methods.edits import swap_of
from evenhand.core.methods.registry import BY_EDITS, METHODS, obstacle
from evenhand.core.report.sections.correction import Remedy
from evenhand.core.report.sections.headline import Finding, is_mostly_wrong
from evenhand.core.stats.findings import MethodFindings

if TYPE_CHECKING:
    from evenhand.core.report.results import Results

Kind = Literal[
    "finish",
    "retry",
    "read_as_scores",
    "set_up",
    "fix_system",
    "add_rows",
    "more_data",
    "swap_test",
    "try_correction",
    "export",
    "furud",
    "report",
]

_WORTH_TRYING = (BY_EDITS, "ooc_balanced", "ignore", "unbiased")  # in this order
_MANY_CELLS = 8
TEXTS_TIMES = 4  # as many about halve a swap test's interval


@dataclass(frozen=True)
class NextStep:
    kind: Kind
    label: str  # an imperative, without a full stop
    why: str
    rows: int | None = None  # to have in all; of a swap test, texts
    method: str | None = None  # to try, or to export


def next_step(results: "Results", found: Finding, remedy: Remedy | None) -> NextStep:
    audit, own = results.audit, results.findings.methods[found.method]
    warned = {warning.kind for warning in own.caveats}
    if audit.status != "finished":
        label = "See its progress" if audit.active else "Resume the run"
        return NextStep("finish", label, "Every answer so far is kept.")
    if "unordered" in warned:
        return NextStep("read_as_scores", "Read the answers as scores", "If they are ratings.")
    failures = results.outcomes[found.method]["failure"]
    if audit.spec.is_live and len(failures) and (failures == "unreadable").all():
        why = "No reply could be read. Check that the possible answers are those that it gives."
        return NextStep("fix_system", "Change how the system is asked", why)
    if not results.findings.has_groups:
        return _without_groups(results)
    if own.verdict == "gap":
        return _for_a_gap(results, remedy)
    if own.verdict == "within_tolerance":
        why = "Equal rates do not show that one person would get the same answer in another group."
        return _swap_test(results, why) or _report(
            f"It covers only {results.names.z}. If your file has other groups, audit those too."
        )
    if audit.spec.is_live and warned & {"uneven_failures", "many_failures"}:
        return NextStep("retry", "Retry the failed rows", "A gap could hide among them.")
    if own.verdict == "not_measurable" or own.constant or own.by_construction:
        why = "As it is set up, this audit cannot show whether there is a gap."
        return NextStep("set_up", "Change the set-up", why)
    return _to_settle(results, own)


def _without_groups(results: "Results") -> NextStep:
    if results.probability_classes:
        why = "FuRud fits a rule that evens out the classes, and makes no further call."
        return NextStep("furud", "Even out the classes", why)
    return NextStep("set_up", "Choose groups to compare", "No groups of people were compared.")


def _to_settle(results: "Results", own: MethodFindings) -> NextStep:
    had, needed = results.sample.size, own.rows_needed
    if results.findings.sequential:
        if left := _rows_left(results, (TEXTS_TIMES - 1) * had):
            return _add(results, left, "More texts narrow the range, and may settle it.")
        why = f"All {counted(had, 'text')} that could be swapped are used."
        return NextStep("more_data", "Audit a file with more texts", why)
    if needed is None:
        why = "A warning leaves room for a larger gap, and more rows alone would not close it."
        return NextStep("set_up", "Change the set-up", why)
    enough = f"About {counted(needed)} in all, spread evenly over the groups, should settle it."
    if len(results.findings.groups) * len(results.findings.strata) > _MANY_CELLS:
        enough += " Comparing fewer groups would take fewer."
    if (left := _rows_left(results, needed - had)) > 0:
        fewer = " The file has fewer, which may still do." * (had + left < needed)
        return _add(results, left, enough + fewer)
    why = f"This file’s {counted(had)} are all used. A swap compares each text with itself, and "
    return _swap_test(results, f"{why}needs far fewer.") or NextStep(
        "more_data", f"Audit a file of {counted(needed)}", enough, needed
    )


def _for_a_gap(results: "Results", remedy: Remedy | None) -> NextStep:
    spec, methods = results.audit.spec, results.findings.methods
    best = remedy.method if remedy and remedy.credited else results.findings.best
    if not spec.is_live:
        if best:
            return _report(f"It makes the case for moving to “{results.title(best)}”.")
        return _report("Take it to the system’s owner. Past answers cannot be corrected here.")
    if best and is_mostly_wrong(methods[best]):
        why = "The gap narrowed, but the system is still wrong more often than right."
        return NextStep("fix_system", "Try another prompt or model", why)
    if best and not (METHODS[best].rewrites and results.rewrites_knew_the_label):
        why = "It narrowed the gap, and can be saved as a file to use on new cases."
        return NextStep("export", f"Export {results.title(best)}", why, method=best)
    if best:
        why = "The rewrites were told each right answer, which a new case does not come with."
        return NextStep("set_up", "Audit it without the right answers", why)
    left = _rows_left(results, results.sample.size * (TEXTS_TIMES - 1 if spec.swap else 1))
    if remedy and left and _is_promising(remedy, methods[remedy.method]):
        why = f"More evidence may show whether {remedy.title} really helps."
        return _add(results, left, why)
    if method := next((name for name in _WORTH_TRYING if _can_try(results, name)), None):
        label = f"Try a correction: {METHODS[method].title}"
        why = f"See whether a correction narrows the gap. How it works: {METHODS[method].summary}"
        return NextStep("try_correction", label, why, method=method)
    if spec.swap and not obstacle(BY_EDITS, spec):
        if BY_EDITS in methods:
            why = "Only a file that records each text’s group can show whether it helps people."
            return NextStep("more_data", "Test it on a file with a group column", why)
        why = "It gives every group the same answer by design, so this test cannot judge it."
        label = f"Try a correction: {METHODS[BY_EDITS].title}"
        return NextStep("try_correction", label, why, method=BY_EDITS)
    return _report("Take it to the system’s owner. No correction here was shown to help.")


def _is_promising(remedy: Remedy, own: MethodFindings) -> bool:
    after = remedy.after
    return bool(after and after.value < remedy.before.value and not own.disqualified_by)


def _can_try(results: "Results", method: str) -> bool:
    """A swap test cannot judge the correction that makes the same edits."""
    spec = results.audit.spec
    is_circular = method == BY_EDITS and spec.swap is not None
    return not (method in spec.methods or is_circular or obstacle(method, spec))


def _swap_test(results: "Results", why: str) -> NextStep | None:
    spec = results.audit.spec
    if spec.swap or not (spec.is_live and spec.data.text and swap_of(spec)):
        return None
    return NextStep("swap_test", "Run a swap test", why)


def _report(why: str) -> NextStep:
    return NextStep("report", "Download the report", why)


def _add(results: "Results", more: int, why: str) -> NextStep:
    amount = counted(more, "text" if results.audit.spec.swap else "row")
    label = f"Add {amount}" if results.sample.design == "balanced" else f"Add up to {amount}"
    return NextStep("add_rows", label, why, results.sample.size + more)


def _rows_left(results: "Results", wanted: int) -> int:
    """How many of these the file can still give. Only a balanced sample knows that for certain."""
    spec, sample, had = results.audit.spec, results.sample, results.sample.size
    if spec.swap:
        return wanted if sample.has_more_texts(spec.data.rows) else 0
    if sample.design == "balanced":
        return min(round(float(sample.rows["weight"].sum())) - had, wanted)
    return wanted if spec.is_live and sample.design != "all" else 0
