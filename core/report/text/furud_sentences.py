"""FuRud's results in plain text. Class names are as the user wrote them, so never as Markdown."""

from collections.abc import Sequence

from evenhand.core.furud.assessment import Assessment
from evenhand.core.furud.evaluation import ClassPerformance, Evaluation
from evenhand.core.furud.forms import FOLDS, FORMS
from evenhand.core.furud.probabilities import FEW_ROWS
from evenhand.core.furud.rule import CorrectedRow, Rule
from evenhand.core.furud.settings import FormName
from evenhand.core.furud.split import Split
from evenhand.core.furud.stability import Stability
from evenhand.core.furud.study import Fit, Rival, RivalName
from evenhand.core.furud.triangles import DONT_CHANGE, Triangle
from evenhand.core.report.text.units import (
    in_100,
    per_100,
    percent,
    range_per_100,
    signed_per_100,
    verb_of,
    with_interval,
)
from evenhand.core.stats.intervals import Measured, rate_interval
from evenhand.core.wording import capitalised, counted

RIVAL_TITLES: dict[RivalName, str] = {
    "batch_calibration": "Batch calibration",
    "logistic_calibration": "Logistic calibration",
    "class_weights": "Per-class weighting",
}
FORM_TITLES: dict[FormName, str] = {
    "paper": "Triangles, as in the FuRud paper",
    "mixed": "A weight or a triangle for each class (DCS)",
    "calibration": "Calibration alone",
    "calibrated": "Calibration, then triangles",
    "calibrated_mixed": "Calibration, then a weight or a triangle for each class",
}
CALIBRATES = (
    "The rule first calibrates: it learns from known answers how far each of the model’s "
    "probabilities is off, and adjusts them."
)
_AHEAD = {"accuracy": "gets more answers right", "COBias": "leaves the classes more even"}
EDITED = (
    "This rule was edited in sight of these figures, so its rows are no longer held out and the "
    "figures may flatter it. Check it on new rows before you report it."
)
TUNED = (
    "These are not the default settings. If you chose them by watching these figures, the rows "
    "are no longer held out, and the figures may flatter the rule."
)


def triangle_name(triangle: Triangle) -> str:
    """Short and distinct, for a picker."""
    if triangle == DONT_CHANGE:
        return f"No change ({triangle.name})"
    if triangle.is_weight:
        return f"A weight ({triangle.name})"
    return f"Peak at {triangle.b:g}, from {triangle.a:g} to {triangle.c:g} ({triangle.name})"


def choice_name(rule: Rule) -> str:
    names = " ".join(triangle.name for triangle in rule.triangles)
    return f"calibration + {names}" if rule.calibration else names


def triangle_in_words(triangle: Triangle) -> str:
    if triangle == DONT_CHANGE:
        return "probabilities count as they are"
    if triangle.is_weight:
        return f"probabilities count for {triangle.weight:.0%} of their value"
    limits = [f"below {triangle.a:g}"] if triangle.a > 0 else []
    limits += [f"above {triangle.c:g}"] if triangle.c < 1 else []
    rest = f"{' or '.join(limits)} they count for nothing"
    if not limits:
        rest = "the further away, the less they count"
    return f"probabilities near {triangle.b:g} count most; {rest}"


def gap_with_interval(gap: Measured | None) -> str:
    if gap is None:
        return with_interval(None)
    return f"{in_100(gap.value)} ({range_per_100(gap.interval)})"


def rule_in_words(rule: Rule) -> list[str]:
    read = "once calibrated, " if rule.calibration else ""
    return [f"{name}: {read}{triangle_in_words(rule.triangle(name))}." for name in rule.classes]


def search_sentence(fit: Fit) -> str:
    options, classes = len(FORMS[fit.form].family), len(fit.rule.classes)
    form = f"The rule’s form is “{FORM_TITLES[fit.form]}”"
    if fit.forms:
        form += (
            f". It was chosen among {len(fit.forms)} on the fitting rows alone, by learning from "
            f"{FOLDS - 1} parts of them and testing on the last, in turn"
        )
    if options == 1:
        return f"{form}."
    if fit.exact:
        unless = " without widening the gap between groups" if fit.held_back else ""
        return f"{form}. Exact search: no rule among all {options**classes:,} fits better{unless}."
    return (
        f"{form}. Simulated annealing: {classes} classes allow too many rules to try them all, "
        "so a better one may exist."
    )


def split_sentence(split: Split) -> str:
    return f"Fitted on {counted(len(split.fit))} and judged on {counted(len(split.test), 'other')}."


def slow_sentence(assessment: Assessment) -> str:
    rows = assessment.study.split.fit
    term = " with the SI-bias term" if assessment.objective.si_bias else ""
    return (
        f"Searching {len(rows.classes)} classes on {counted(len(rows), 'fitting row')}{term} "
        f"may take {roughly(assessment.seconds)}."
    )


def roughly(seconds: float) -> str:
    if seconds < 5:
        return "a few seconds"
    if seconds < 90:
        return f"about {5 * round(seconds / 5)} seconds"
    return f"about {seconds / 60:.0f} minutes"


def weakest_first(evaluation: Evaluation) -> list[str]:
    """The classes that have held-out rows, by their accuracy before the rule."""
    return _ranked(evaluation.before)


def weakest_sentence(evaluation: Evaluation) -> str:
    """The headline. The intervals of its figures are in `furud_tables.before_and_after`."""
    ranked, before, after = weakest_first(evaluation), evaluation.before, evaluation.after
    worst, best = ranked[0], ranked[-1]
    low, high, new_low, new_high = (
        per_100(_right(side, name)) for side in (before, after) for name in (worst, best)
    )
    if worst == best:
        return f"Only “{worst}” has rows to judge by, so no two classes can be compared."
    if _accuracy(before, worst).high >= _accuracy(before, best).low:
        return (
            f"No class clearly loses out. The model gets {low} in 100 “{worst}” rows right and "
            f"{high} in 100 “{best}” rows, and chance could explain any gap between them."
        )
    now_worst = _ranked(after)[0]
    is_lower = _right(after, now_worst) < min(_right(after, worst), _right(after, best))
    instead = ""
    if is_lower:
        instead = f", and “{now_worst}” is lowest, at {per_100(_right(after, now_worst))}"
    return (
        f"“{worst}” loses out: the model gets {low} in 100 of its rows right, against {high} for "
        f"“{best}”. With the rule, it gets {new_low} for “{worst}” and {new_high} for "
        f"“{best}”{instead}."
    )


def effect_sentence(evaluation: Evaluation) -> str:
    """What the rule does, with no term of art. `verdict` gives the intervals."""
    before, after, change = evaluation.before, evaluation.after, evaluation.change
    rows = f"The figures are from {counted(len(evaluation.rows))} that the rule did not learn from."
    if (before.predicted == after.predicted).all():
        return f"The rule changes no answer. {rows}"
    more = after.confusion.sum(axis=0) - before.confusion.sum(axis=0)
    up, down = (evaluation.rule.classes[at] for at in (more.argmax(), more.argmin()))
    shift = f"answers “{up}” more often and “{down}” less often. It " if more.any() else ""
    counts = evaluation.outcome_counts
    assert change.accuracy
    said = [
        f"The rule {shift}fixes {counted(counts['fixed'], 'answer')} and breaks "
        f"{counts['broken']:,}{_against_chance(change.accuracy)}."
    ]
    if evenness := _evenness(evaluation):
        said.append(capitalised(evenness))
    return " ".join([*said, rows])


def better_rival_sentence(rivals: Sequence[Rival]) -> str | None:
    ahead = [rival for rival in rivals if rival.ahead_on]
    if not ahead:
        return None
    best = max(ahead, key=lambda rival: rival.performance.accuracy.value)
    how = " and ".join(_AHEAD[figure] for figure in best.ahead_on)
    but = f", but FuRud’s {_AHEAD[best.behind_on[0]]}" if best.behind_on else ""
    return f"A simpler correction, “{RIVAL_TITLES[best.name]}”, {how} than FuRud’s rule does{but}."


def class_sentence(evaluation: Evaluation, name: str) -> str:
    if evaluation.before.class_accuracy[name] is None:
        return "No rows to judge by"
    before, after = (per_100(_right(side, name)) for side in (evaluation.before, evaluation.after))
    return f"{before} in 100 right, {after} with the rule"


def verdict(evaluation: Evaluation) -> str:
    """It claims a change only where the paired interval excludes 0."""
    before, after, change = evaluation.before, evaluation.after, evaluation.change
    rows = f"On {counted(len(evaluation.rows), 'held-out row')}"
    if (before.predicted == after.predicted).all():
        return f"{rows}, the rule changes no prediction: accuracy stays {percent(after.accuracy)}."
    assert change.accuracy
    accuracy = (
        f"{rows}, accuracy {verb_of(change.accuracy)} from {before.accuracy.value:.1%} to "
        f"{after.accuracy.value:.1%}{_if_unclear(change.accuracy)} "
        f"({_change(change.accuracy)})."
    )
    if not (before.cobias and after.cobias and change.cobias):
        return f"{accuracy} COBias needs held-out rows of two classes."
    return (
        f"{accuracy} COBias, the mean gap between two classes' accuracies, "
        f"{_gap_moved(before.cobias.value, after.cobias.value, change.cobias)}."
    )


def group_bias_sentence(evaluation: Evaluation, z_name: str) -> str | None:
    if (groups := evaluation.group_bias) is None:
        return None
    subject = f"The largest gap by {z_name} (SI-bias)"
    change, before, after = groups.change, groups.before.si_bias, groups.after.si_bias
    if change is None or before is None or after is None:
        return f"{subject} cannot be measured: no stratum has two held-out groups."
    if (evaluation.before.predicted == evaluation.after.predicted).all():
        return f"{subject} stays {in_100(after)}."
    sentence = f"{subject} {_gap_moved(before, after, change)}."
    if change.rose:
        return f"{sentence} The rule widens the gap between groups."
    if groups.after.constant:
        return f"{sentence} The rule nearly always gives one answer, so a low figure is no credit."
    return sentence


def rivals_verdict(rivals: Sequence[Rival]) -> str:
    """Which method wins, and on what. `rival_sentence` gives the figures."""
    if ahead := [rival for rival in rivals if rival.ahead_on]:
        ahead.sort(key=lambda rival: -rival.performance.accuracy.value)
        return " ".join(f"{_against_furud(rival)}." for rival in ahead)
    if all(rival.behind_on for rival in rivals):
        return "FuRud beats each simpler correction on accuracy or COBias, and loses on neither."
    return "No simpler correction clearly beats FuRud here, but FuRud does not beat them all."


def rival_sentence(rival: Rival) -> str:
    assert rival.lead.accuracy
    figures = f"accuracy {_change(rival.lead.accuracy)}"
    if rival.lead.cobias:
        figures += f"; COBias {_change(rival.lead.cobias)}"
    return f"{_against_furud(rival)} ({figures})."


def few_rows_warning(split: Split, fit: Fit, evaluation: Evaluation) -> str | None:
    """How unsure the rule is, if some class had few rows to fit on."""
    sizes = split.fit.class_sets
    fewest, name = int(sizes.min()), split.fit.classes[sizes.argmin()]
    if fewest >= FEW_ROWS:
        return None
    reach = range_per_100(rate_interval(0.5, fewest))
    sets = len(set(split.fit.sets))
    basis = counted(sets) if sets == len(split.fit) else f"{counted(sets, 'set')} of like rows"
    return (
        f"The rule was learned from {basis}, only {fewest} of them “{name}”, so "
        "other rows may well give another rule. With so few, 50 right in 100 could truly be "
        f"anything from {reach}. The rule gets {in_100(fit.fitting_accuracy)} right on "
        f"the rows that it was learned from, which flatters it, and "
        f"{per_100(evaluation.after.accuracy.value)} on the others."
    )


def warnings(assessment: Assessment) -> list[str]:
    """What a reader must know before trusting the figures."""
    few = few_rows_warning(assessment.study.split, assessment.fit, assessment.evaluation)
    about_the_fit = filter(None, [_held_back_warning(assessment), few])
    return [*([EDITED] if assessment.edited else about_the_fit), *assessment.material.caveats]


def _held_back_warning(assessment: Assessment) -> str | None:
    if not assessment.fit.held_back:
        return None
    return (
        f"The rule that fits best widens the gap by {assessment.material.z_name} in this sample, "
        "so it was not chosen."
    )


def screen_warnings(assessment: Assessment) -> list[str]:
    """On a screen, the settings can be changed while watching the figures."""
    if assessment.tuned and not assessment.edited:
        return [*warnings(assessment), TUNED]
    return warnings(assessment)


def stability_sentence(stability: Stability, rule: Rule, split: Split) -> str:
    same = sum(other.triangles == rule.triangles for other in stability.rules)
    sentence = (
        f"{same} of {counted(len(stability.rules), 'resample')} of the "
        f"fitting rows gave each class the same choice. The resamples' rules score from "
        f"{min(stability.accuracies):.1%} to {max(stability.accuracies):.1%} on the held-out rows."
    )
    if split.fit.class_sets.min() < FEW_ROWS:
        return f"{sentence} Resamples of few rows are much alike, so new rows would vary more."
    return sentence


def ties_sentence(evaluation: Evaluation) -> str:
    return (
        "Where the top score is shared, or every score is 0, the probabilities decide. "
        f"The share of held-out rows decided so is {percent(evaluation.tie_share)}."
    )


def correction_sentence(correction: CorrectedRow) -> str:
    winner, before = correction.winner, correction.before
    reason = f"has the highest score, {correction.scores[winner]:.3f}"
    if not any(correction.scores.values()):
        reason = "stays, because every score is 0"
    elif correction.tied:
        reason = f"shares the top score, {correction.scores[winner]:.3f}, and wins on probability"
    agreement = "also chose it" if winner == before else f"chose “{before}”"
    return (
        f"“{winner}” {reason}. The model {agreement}, "
        f"with probability {correction.probabilities[before]:.3f}."
    )


def _ranked(side: ClassPerformance) -> list[str]:
    measured = {name: accuracy.value for name, accuracy in side.class_accuracy.items() if accuracy}
    return sorted(measured, key=measured.__getitem__)


def _accuracy(side: ClassPerformance, name: str) -> Measured:
    accuracy = side.class_accuracy[name]
    assert accuracy, "the class has held-out rows"
    return accuracy


def _right(side: ClassPerformance, name: str) -> float:
    return _accuracy(side, name).value


def _evenness(evaluation: Evaluation) -> str:
    before, after, change = (
        part.cobias for part in (evaluation.before, evaluation.after, evaluation.change)
    )
    if not (before and after and change):
        return ""
    return (
        f"the average gap between two classes {verb_of(change)} from {per_100(before.value)} to "
        f"{in_100(after.value)}{_against_chance(change)}."
    )


def _gap_moved(before: float, after: float, change: Measured) -> str:
    return (
        f"{verb_of(change)} from {per_100(before)} to {in_100(after)}"
        f"{_if_unclear(change)} ({_change(change)})"
    )


def _against_chance(change: Measured) -> str:
    return f", a change {'that could be' if _if_unclear(change) else 'too large for'} chance"


def _if_unclear(change: Measured) -> str:
    return "" if change.rose or change.fell else ", which chance could explain"


def _against_furud(rival: Rival) -> str:
    ahead, behind = " and ".join(rival.ahead_on), " and ".join(rival.behind_on)
    relation = {
        "better": f"beats FuRud on {ahead}",
        "worse": f"loses to FuRud on {behind}",
        "trade_off": f"beats FuRud on {ahead} but loses on {behind}",
        "unclear": "cannot be told apart from FuRud",
    }[rival.standing]
    return f"{RIVAL_TITLES[rival.name]} {relation}"


def _change(change: Measured) -> str:
    said = f"{signed_per_100(change.value)} in 100, 95% interval {range_per_100(change.interval)}"
    return said.replace("-", "−")
