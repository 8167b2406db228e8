"""The story of an audit without groups: which kinds of case lose out, and what FuRud does."""

from evenhand.core.data.wording import counted
from evenhand.core.furud.assessment import Assessment
from evenhand.core.furud.evaluation import ClassPerformance, Evaluation
from evenhand.core.report.html.sample_rewrites import by_lot
from evenhand.core.report.html.story.parts import (
    CORRECTION,
    FINDING,
    LIMITS,
    QUESTION,
    UNFINISHED,
    Bar,
    Chapter,
    Chart,
    Passage,
    how_it_was_picked,
    in_100,
    what_was_asked,
)
from evenhand.core.report.results import Results
from evenhand.core.report.text.furud_sentences import FEW_ROWS, losing_class
from evenhand.core.report.text.sentences import limits


def chapters(results: Results, assessment: Assessment) -> list[Chapter]:
    split, evaluation = assessment.study.split, assessment.evaluation
    how = (
        f"We learned a correction from {counted(len(split.fit), 'case')}, and judged it on "
        f"{counted(len(split.test), 'other')}. Every figure here is from those others."
    )
    headline = "Is the model equally good at every kind of case?"
    told = [
        Chapter(QUESTION, headline, (*what_was_asked(results), how)),
        _finding(evaluation),
        _one_case(evaluation, results.audit.spec.seed),
        _correction(assessment),
        _limits(results, assessment),
    ]
    return [chapter for chapter in told if chapter]


def _finding(evaluation: Evaluation) -> Chapter:
    losing = losing_class(evaluation)
    return Chapter(
        FINDING,
        f"No. It does worse on “{losing[0]}” than on “{losing[1]}”."
        if losing
        else "No kind of case clearly loses out.",
        (f"In all, it answered {in_100(evaluation.before.accuracy.value)} rightly.",),
        (_by_class("Right answers", evaluation, evaluation.before),),
    )


def _one_case(evaluation: Evaluation, seed: int) -> Chapter | None:
    table, counts = evaluation.outcomes, evaluation.outcome_counts
    changed = table[table["before"] != table["after"]]
    if changed.empty:
        return None
    case = changed.loc[by_lot(changed.index, seed)[0]]
    return Chapter(
        "One case, corrected",
        "The correction reweighs how sure the model is of each answer.",
        (
            how_it_was_picked(len(changed), len(table), counts["fixed"], counts["broken"]),
            f"With the correction, the answer is “{case['after']}”. The right answer is "
            f"“{case['label']}”.",
        ),
        passages=(Passage("As written", str(case["text"]), str(case["before"])),),
    )


def _correction(assessment: Assessment) -> Chapter:
    evaluation = assessment.evaluation
    accuracy, spread = evaluation.change.accuracy, evaluation.change.cobias
    headline = "The correction was not shown to even things out."
    if spread and (spread.fell or spread.rose):
        headline = f"The answers became {'more' if spread.fell else 'less'} even, beyond chance."
    before, after = (in_100(side.accuracy.value) for side in (evaluation.before, evaluation.after))
    standing = "is more than" if accuracy.fell or accuracy.rose else "is no more than"
    paragraphs = [
        f"Right answers went from {before} to {after}. The change {standing} chance explains.",
        "It needs cases with known answers to learn from, and no more calls to the model.",
    ]
    if any(rival.standing == "better" for rival in assessment.rivals):
        paragraphs.append("A simpler correction did better on the same cases.")
    chart = _by_class("Right answers, with the correction", evaluation, evaluation.after)
    return Chapter(CORRECTION, headline, tuple(paragraphs), (chart,))


def _limits(results: Results, assessment: Assessment) -> Chapter:
    doubts = {
        UNFINISHED: results.audit.status != "finished",
        "Some kinds of case are too few for their figures to be firm.": (
            assessment.evaluation.rows.class_sizes.min() < FEW_ROWS
        ),
        "The correction was adjusted in sight of these figures, which may flatter it.": (
            assessment.edited or assessment.tuned
        ),
    }
    points = [doubt for doubt, applies in doubts.items() if applies]
    points += limits(results.findings, "", "", "case")
    return Chapter(LIMITS, "This is evidence, not proof.", points=tuple(points))


def _by_class(title: str, evaluation: Evaluation, side: ClassPerformance) -> Chart:
    rows, corrected = evaluation.rows, side is evaluation.after
    counts = zip(rows.classes, side.confusion.diagonal(), rows.class_sizes, strict=True)
    return Chart(
        title,
        [
            Bar(name, right / size, f"{right:,} of {counted(size, 'case')}", corrected)
            for name, right, size in counts
            if size
        ],
    )
