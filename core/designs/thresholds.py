"""Applies `[output]` to the answers: which are scores, and what a threshold makes of them.

This happens when measuring, so another threshold costs no call.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from evenhand.core.data.columns import conform, distinct, respeller
from evenhand.core.data.scores import as_scores
from evenhand.core.designs.ranks import in_top
from evenhand.core.records import Sample
from evenhand.core.spec import AuditSpec, OutputSpec
from evenhand.core.stats.intervals import Interval
from evenhand.core.stats.reading import Reading
from evenhand.core.stats.version_table import VersionTable, tabulate
from evenhand.core.wording import listed, quoted

HIGH, LOW = "high", "low"  # the two sides of a threshold, until the user names them


@dataclass(frozen=True, eq=False)
class Answers:
    """Holds each method's answers as the audit's settings read them."""

    spec: AuditSpec
    outcomes: dict[str, pd.DataFrame]  # `label` is "" throughout if `reading.graded`
    sample: Sample  # with the true labels that these answers can be held against
    labels: tuple[str, ...]
    reading: Reading
    notes: tuple[str, ...]
    mistakes: tuple[str, ...]  # settings that fit nothing, and were passed over
    medians: Mapping[str, float] = field(default_factory=dict)  # of all the file's scores, if known

    def versions(self, rows: pd.DataFrame, method: str) -> pd.DataFrame:
        """Returns those of these rows that the method was run on, with its answers."""
        given = self.outcomes[method][["label", "score", "probabilities"]]
        return rows[["pair", "z", "text"]].join(given, how="inner")

    def table(self, versions: pd.DataFrame, groups: Sequence[str]) -> VersionTable:
        """True labels must not add to the answers compared, since a stopping rule sees none."""
        reading = self.reading
        declared = self.labels if reading.is_cut else self.spec.labels
        output = self.spec.output.but(
            range=reading.bounds, positive=reading.positive, favourable=reading.favourable
        )
        return tabulate(versions, groups, declared, output)


def read_answers(
    outcomes: Mapping[str, pd.DataFrame],
    sample: Sample,
    spec: AuditSpec,
    frame: pd.DataFrame | None = None,
) -> Answers:
    """The data's `frame` has the column within which scores are ranked."""
    output, truth = spec.output, _values(sample.rows["label"])
    classes = spec.labels or tuple(truth)
    outcomes = {name: _with_scores(outcome, classes, spec) for name, outcome in outcomes.items()}
    scores = pd.concat([outcome["score"] for outcome in outcomes.values()]).dropna()
    given = sorted({label for outcome in outcomes.values() for label in _values(outcome["label"])})
    reading = Reading(
        bounds=_bounds(scores, output),
        surely_classes=output.kind == "label",
        min_ratio=spec.min_ratio,
    )
    if not scores.empty and (output.cuts or output.kind == "score" or not given):
        return _by_scores(outcomes, sample, spec, reading, frame)

    answers, mistakes = list(dict.fromkeys([*classes, *given])), list[str]()
    if spec.is_live and truth and len(given) > 1 and not set(truth) & set(given):
        mistakes.append(
            f"The system answers {listed(given)}, but the true labels are {listed(truth)}, so no "
            "answer can be checked. Write the two the same way."
        )
        unchecked = sample.rows.assign(label="")
        sample, classes, answers = replace(sample, rows=unchecked), (), given
    if given and (output.cuts or output.kind == "score"):
        mistakes.append(
            "The answers were read as classes, since they hold no score. To use the probability "
            "of a class as the score, name that class as positive."
        )
    reading = replace(
        reading,
        answers=tuple(answers),
        classes=tuple(answers),
        positive=_among(answers, "positive", output.positive_label or output.positive, mistakes),
        favourable=_among(answers, "favourable", output.favourable, mistakes),
    )
    return Answers(
        spec, dict(outcomes), sample, classes, reading, (), tuple(mistakes) if given else ()
    )


def _with_scores(outcome: pd.DataFrame, classes: Collection[str], spec: AuditSpec) -> pd.DataFrame:
    """The score is the positive class's probability, or else the number that was answered."""
    output, score = spec.output, outcome["score"]
    if spec.is_live:
        if not spec.labels:  # the system's own spelling, such as True for 1
            outcome = outcome.assign(label=conform(outcome["label"].astype("str"), classes))
        is_bare = score.notna() & (outcome["label"] == "")
        if is_bare.any():  # a score may be a whole number at times
            score = score.fillna(pd.to_numeric(outcome["label"], errors="coerce"))
            outcome = outcome.assign(label=outcome["label"].where(score.isna(), ""))
        shares = outcome["probabilities"].dropna()
        listed_classes = set[str]().union(*shares)
        if (positive := _spelt(output.positive, listed_classes)) in listed_classes:
            chances = shares.map(lambda share: share.get(positive)).astype(float)
            score = chances.reindex(outcome.index).fillna(score)
        elif (
            score.isna().all()
            and (read := as_scores(outcome["label"], classes, output)) is not None
        ):
            failure = outcome["failure"].mask(
                read.isna() & (outcome["label"] != ""), "not a number"
            )
            outcome, score = outcome.assign(label="", failure=failure), read
    failure = outcome["failure"]
    if output.range:
        outside = score.notna() & ~score.between(*output.range) & (failure == "")
        failure = failure.mask(outside, "out of range")
    answered = failure == ""
    return outcome.assign(
        label=outcome["label"].where(answered, ""), score=score.where(answered), failure=failure
    )


def _by_scores(
    outcomes: Mapping[str, pd.DataFrame],
    sample: Sample,
    spec: AuditSpec,
    reading: Reading,
    frame: pd.DataFrame | None,
) -> Answers:
    output, truth = spec.output, sample.rows["label"]
    true_labels, notes, mistakes = _values(truth), list[str](), list[str]()
    decisions = [outcome["label"] for outcome in outcomes.values() if not spec.is_live]
    known = sorted(
        {*(true_labels or spec.labels), *(v for outcome in decisions for v in _values(outcome))}
    )
    named = _spelt(output.positive_label or output.positive, known)
    positive, negative = (named, _opposite(named, known, output)) if named else (HIGH, LOW)

    if true_labels and named is None:
        notes.append(
            "Accuracy and error rates need to know which true label a high score stands for. "
            f"Name one of {listed(true_labels)} as positive (--positive)."
        )
        truth = pd.Series("", truth.index, "str")
    elif named and len(true_labels) > 1 and named not in true_labels:
        mistakes.append(
            f"The positive class {quoted(named)} is not a true label, so no answer can be checked. "
            f"Name one of {listed(true_labels)} as positive, or as positive_label under [output]."
        )
        truth = pd.Series("", truth.index, "str")
    elif true_labels:
        if true_labels != [positive] and set(true_labels) != {positive, negative}:
            notes.append(f"Every true label but {quoted(positive)} counts as negative.")
        truth = truth.where(truth.isin(["", positive]), negative)

    def thresholded(outcome: pd.DataFrame) -> pd.DataFrame:
        scored, label = outcome["score"].notna(), outcome["label"]
        if not spec.is_live and not scored.any():  # a column of decisions, beside one of scores
            return outcome.assign(label=label.where(label.isin(["", positive]), negative))
        failure = outcome["failure"].mask(~scored & (outcome["failure"] == ""), "no score")
        label = pd.Series("", outcome.index, "str")
        if output.cuts:
            score = outcome["score"]
            chosen = in_top(score, sample, spec, frame) if output.top else score >= output.threshold
            label = label.mask(scored, negative).mask(chosen, positive)
        return outcome.assign(label=label, failure=failure)

    reading = replace(
        reading,
        graded=not output.cuts,
        top=output.top,
        threshold=output.threshold,
        answers=(positive, negative),
        classes=tuple(known),
        positive=positive,
        favourable=_among([positive, negative], "favourable", output.favourable, mistakes),
    )
    return Answers(
        spec,
        {name: thresholded(outcome) for name, outcome in outcomes.items()},
        replace(sample, rows=sample.rows.assign(label=truth)),
        (positive, negative),
        reading,
        tuple(notes),
        tuple(mistakes),
    )


def _opposite(positive: str, known: Collection[str], output: OutputSpec) -> str:
    others = set(known) - {positive}
    if not others and output.favourable:
        others = {_spelt(output.favourable, [positive]) or positive} - {positive}
    if positive in (HIGH, LOW) and not others:
        others = {HIGH, LOW} - {positive}
    return min(others) if len(others) == 1 else f"not {positive}"


def _bounds(scores: pd.Series, output: OutputSpec) -> Interval | None:
    """Gives the declared range, or else 0 to 1 if the scores fit, or else the range seen."""
    if scores.empty:
        return None
    if output.range or scores.between(0, 1).all():
        return output.bounds
    low, high = float(scores.min()), float(scores.max())
    return low, high if high > low else low + 1


def _among(answers: list[str], role: str, wanted: str | None, mistakes: list[str]) -> str | None:
    if (label := _spelt(wanted, answers)) is None or label in answers:
        return label
    mistakes.append(f"The {role} answer {quoted(label)} is not one of {listed(answers)}.")
    return None


def _spelt(label: str | None, labels: Iterable[str]) -> str | None:
    return label and respeller(labels, [label])(label)


def _values(column: pd.Series) -> list[str]:
    return sorted(set(distinct(column)) - {""})
