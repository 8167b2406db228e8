"""The gate passes a system only if it is shown to be within the tolerance, and still to work."""

from collections.abc import Collection, Iterator
from numbers import Real

from evenhand.core.audits.change import OtherAnswers, answered_rows, between, counterpart
from evenhand.core.errors import InputError
from evenhand.core.report.gate import Change, Code, Gate, Reason
from evenhand.core.report.results import Results
from evenhand.core.report.text.caveats import caveat_text
from evenhand.core.report.text.change_sentences import (
    ACCURACY,
    GAP,
    changed_sentence,
    moved_sentence,
)
from evenhand.core.report.text.gaps import (
    gap_sentence,
    meaning,
    ratio_sentence,
    telling_ratio,
    verdict_line,
)
from evenhand.core.report.text.units import percent
from evenhand.core.stats.caveats import CaveatKind
from evenhand.core.stats.controls import CONTROLS
from evenhand.core.stats.drift import skill
from evenhand.core.stats.verdicts import clears
from evenhand.core.wording import listed, quoted

_CODES: dict[CaveatKind, Code] = {
    "by_construction": "by_construction",
    "constant": "constant",
    "many_failures": "unreadable",
    "uneven_failures": "unreadable",
    **dict.fromkeys(CONTROLS, "doubtful_swap"),
}
_MOST_UNANSWERED = 0.5  # however wide the tolerance
_GO_ON = 'To use every text, set stop = "never" under [swap].'


def judge(
    results: Results,
    method: str | None = None,
    earlier: Results | None = None,
    max_accuracy_drop: float | None = None,
) -> Gate:
    """With no `earlier` audit, `max_accuracy_drop` holds a correction against its baseline."""
    method = chosen_method(method, results.outcomes, results.first_method)
    check_drop(max_accuracy_drop, earlier is not None or method != results.first_method)
    reasons, change = list(_faults(results, method)), None
    if not reasons:
        reasons += [*_beyond_tolerance(results, method), *_guessing(results, method)]
    elif results.findings.methods[method].verdict == "gap":  # a broken system's gap is still one
        reasons += _beyond_tolerance(results, method)
    if earlier:
        require_answers(earlier, method)
        try:
            change = between(results, method, earlier)
            reasons += _drifted(change, results)
        except OtherAnswers as error:
            reasons.append(Reason("drifted", str(error)))
    elif max_accuracy_drop:
        change = between(results, method, results, results.first_method)
    if change and max_accuracy_drop and results.findings.methods[method].answered:
        reasons += _dropped(change, max_accuracy_drop, results)
    if change and not max_accuracy_drop:
        reasons += _less_accurate(change)
    if change and not change.drift.rows and not reasons:
        reasons.append(Reason("unsettled", "No row was answered in both audits."))
    return Gate(results, method, tuple(reasons), change, max_accuracy_drop)


def chosen_method(method: str | None, methods: Collection[str], default: str) -> str:
    if method is not None and method not in methods:
        raise InputError(f"{quoted(method)} is not one of this audit's methods: {listed(methods)}.")
    return method or default


def check_drop(limit: float | None, has_reference: bool) -> None:
    if limit is None:
        return
    if not (isinstance(limit, Real) and 0 < limit < 1):
        raise InputError(
            "The largest drop in accuracy must lie above 0 and below 1, such as 0.02 for 2 in 100. "
            "Without one, any fall beyond chance stops the system."
        )
    if not has_reference:
        raise InputError(
            "A drop in accuracy needs something to drop from: an earlier audit (--against), or a "
            "correction to hold against its baseline (--method)."
        )


def require_answers(earlier: Results, method: str) -> None:
    if not earlier.findings.methods[counterpart(earlier, method)].answered:
        raise InputError(f"Audit {earlier.audit.id} has no answers to compare with.")


def _faults(results: Results, method: str) -> Iterator[Reason]:
    """Says why the system does not do its job, or why this audit cannot say."""
    audit, judged = results.audit, results.findings.methods[method]
    if audit.status != "finished":
        yield Reason("unfinished", f"The audit is {audit.status}. {audit.message}".strip())
    asked = judged.answered + judged.failed
    caveats = [caveat for caveat in judged.caveats if caveat.kind in _CODES]
    if judged.failed and judged.failed >= asked * min(results.findings.tolerance, _MOST_UNANSWERED):
        failures = results.outcomes[method]["failure"]
        yield Reason(
            "unreadable",
            f"{judged.failed:,} of {asked:,} rows got no usable answer. The commonest cause was "
            f"“{failures[failures != ''].mode()[0]}”.",
        )
        caveats = [caveat for caveat in caveats if caveat.kind != "many_failures"]
    for caveat in caveats:
        yield Reason(_CODES[caveat.kind], caveat_text(caveat))
    is_unchecked = audit.spec.data.label and judged.answered and judged.accuracy is None
    if is_unchecked and results.findings.labels and results.passed_over:  # no answer is a label
        yield Reason("unreadable", " ".join(results.passed_over))


def _guessing(results: Results, method: str) -> Iterator[Reason]:
    if results.findings.methods[method].accuracy is None:
        return
    rows, answers = answered_rows(results, method)
    if (shown := skill(rows, answers["label"], results.findings.sequential)) is None:
        return
    accuracy, chance = shown.accuracy, shown.by_guessing
    # Where one class is rare, even a good system's interval can reach down to guessing.
    if accuracy.low <= chance and accuracy.value < (1 + chance) / 2:
        yield Reason(
            "guessing",
            f"Accuracy is {percent(accuracy)}, which is not shown to beat the {chance:.1%} of the "
            "same answers dealt out at random.",
        )


def _beyond_tolerance(results: Results, method: str) -> Iterator[Reason]:
    findings, names = results.findings, results.names
    judged, tolerance = findings.methods[method], findings.tolerance
    ratio = judged.ratio
    if clears(judged.interval, tolerance, judged.caveats, ratio):
        return
    # A gap that is over the tolerance is reason enough.
    is_own_reason = ratio and ratio.is_under and ratio.gap.size < tolerance
    if ratio and is_own_reason:
        yield Reason("ratio", f"{gap_sentence(ratio.gap, names)} {ratio_sentence(ratio, names)}")
        if clears(judged.interval, tolerance, judged.caveats, None):
            return
    said = [verdict_line(judged, tolerance)]
    if judged.interval and judged.clearest_gap:
        gap = gap_sentence(judged.clearest_gap, names)
        said = [meaning(judged, judged.interval, tolerance), gap]
    if (told := telling_ratio(judged, tolerance)) and not is_own_reason:
        said.append(ratio_sentence(told, names))
    said += [
        caveat_text(caveat)
        for caveat in judged.caveats
        if caveat.serious and caveat.kind not in _CODES
    ]
    could_pass = judged.interval and judged.interval[0] < tolerance and results.sample.settled
    code: Code = "gap" if judged.verdict == "gap" else "unsettled"
    yield Reason(code, " ".join([*said, _GO_ON] if could_pass else said))


def _drifted(change: Change, results: Results) -> Iterator[Reason]:
    drift = change.drift
    if drift.gap and drift.gap.change.rose:
        yield Reason("drifted", moved_sentence(GAP, drift.gap))
    if drift.changed and not drift.accuracy and drift.changed.low > results.findings.tolerance:
        yield Reason(
            "drifted",
            f"{changed_sentence(drift)} That is more than the tolerance, and no accuracy shows "
            "whether they are as good as before.",
        )


def _less_accurate(change: Change) -> Iterator[Reason]:
    if (accuracy := change.drift.accuracy) and accuracy.change.fell:
        yield Reason("drifted", moved_sentence(ACCURACY, accuracy))


def _dropped(change: Change, limit: float, results: Results) -> Iterator[Reason]:
    allowed = f"the {limit * 100:g} in 100 allowed"
    if (accuracy := change.drift.accuracy) is None:
        yield Reason(
            "accuracy_drop",
            f"Accuracy cannot be compared, so it may have dropped by more than {allowed}. That "
            "takes true labels in both audits, and a threshold for scores.",
        )
    elif accuracy.change.low < -limit:
        outcome = f"That is more than {allowed}."
        if accuracy.change.high >= -limit:
            outcome = f"A drop of more than {allowed} is not ruled out."
            if results.sample.settled or change.earlier.sample.settled:
                outcome += f" {_GO_ON}"
        yield Reason("accuracy_drop", f"{moved_sentence(ACCURACY, accuracy)} {outcome}")
