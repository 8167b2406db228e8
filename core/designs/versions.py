"""Find an audit's pairs: a swap's variants, a pair column's sets, or Balanced OOC's rewrites."""

from collections.abc import Callable, Mapping, Sequence

import pandas as pd

from evenhand.core.designs.thresholds import Decided, decide
from evenhand.core.records import AS_WRITTEN, PLACEBO, UNKNOWN, Prediction, Sample
from evenhand.core.spec import AuditSpec
from evenhand.core.stats.intervals import ALPHA
from evenhand.core.stats.observed import WRITTEN, Observed, observed_gap
from evenhand.core.stats.paired_tests import PairedTests, Source
from evenhand.core.stats.version_table import ANSWER_COLUMNS, VersionTable, match

BALANCED = "ooc_balanced"
_MOST_DIFFERENCES = 20_000_000  # beyond this, a pair column's sets get the ordinary figures only

Matcher = Callable[[pd.DataFrame, Sequence[str]], VersionTable]


def of_swap(spec: AuditSpec, decided: Decided, method: str) -> PairedTests:
    """On the texts up to the first with a variant still to be answered."""
    assert spec.swap
    assert spec.z
    outcome, groups = decided.outcomes[method], spec.z.contexts
    lines = _versions(_prefix(decided.sample.rows, outcome, groups), outcome)
    matcher = _matcher(spec, decided)
    alpha = ALPHA / spec.swap.shared_among
    placebo = _placebo(lines, matcher)
    return PairedTests("swap", lines, matcher(lines, groups), spec.tolerance, alpha, placebo)


def beside_swap(spec: AuditSpec, decided: Decided, pairs: PairedTests) -> Observed | None:
    lines = pairs.versions
    written = lines["z"].str.startswith(AS_WRITTEN)
    if not written.any():
        return None
    real = lines[written].set_index("pair")["z"].str.removeprefix(AS_WRITTEN)
    lines = lines.assign(z=lines["z"].mask(written, WRITTEN))
    matched = _matcher(spec, decided)(lines, (*pairs.matched.groups, WRITTEN))
    return observed_gap(matched, real, pairs.alpha)


def of_column(spec: AuditSpec, decided: Decided, method: str) -> PairedTests | None:
    rows = decided.sample.rows
    rows = rows[(rows["pair"] != "") & (rows["z"] != UNKNOWN) & (rows["s"] != UNKNOWN)]
    lines = _versions(rows, decided.outcomes[method])
    groups = sorted(lines["z"].unique())
    size = len(groups) ** 2 * lines["pair"].nunique() * lines["label"].nunique()
    if len(groups) < 2 or size > _MOST_DIFFERENCES:
        return None
    return _shuffled("column", lines, _matcher(spec, decided)(lines, groups), spec)


def pairs_rewrites(spec: AuditSpec) -> bool:
    """Whether Balanced OOC's rewrites are the only pairs that this audit has."""
    return spec.is_live and BALANCED in spec.methods and not (spec.swap or spec.data.pair)


def of_rewrites(
    spec: AuditSpec, sample: Sample, predictions: Mapping[tuple[str, int], Prediction]
) -> PairedTests | None:
    """The system's answers to each text's rewrites, which Balanced OOC goes on to average."""
    lines = []
    for (method, row), made in sorted(predictions.items()):
        texts = {step.context: step.output for step in made.rewrites}
        lines += [
            (str(row + 1), z, step.label, step.score, step.probabilities, step.failure, texts[z])
            for step in made.steps
            if method == BALANCED and step.name == "classify" and (z := step.context)
        ]
    if not lines or not spec.z:
        return None
    table = pd.DataFrame(lines, columns=[*ANSWER_COLUMNS, "failure", "text"])
    table = table.fillna({"label": "", "failure": ""}).astype({"score": float})
    decided = decide({BALANCED: table}, sample, spec)
    table = decided.outcomes[BALANCED]
    return _shuffled("rewrites", table, _matcher(spec, decided)(table, spec.z.contexts), spec)


def _prefix(rows: pd.DataFrame, outcome: pd.DataFrame, groups: Sequence[str]) -> pd.DataFrame:
    rows = rows.sort_index()
    text, _ = pd.factorize(rows["pair"])
    waiting = text[rows["z"].isin(groups) & ~rows.index.isin(outcome.index)]
    return rows[text < waiting.min()] if len(waiting) else rows


def _versions(rows: pd.DataFrame, outcome: pd.DataFrame) -> pd.DataFrame:
    answers = outcome[["label", "score", "probabilities"]]
    return rows[["pair", "z", "text"]].join(answers, how="inner")


def _placebo(lines: pd.DataFrame, matcher: Matcher) -> VersionTable | None:
    second = lines[lines["z"].str.startswith(PLACEBO)]
    if second.empty:
        return None
    first = lines.merge(second[["pair"]].assign(z=second["z"].str.removeprefix(PLACEBO)))
    both = pd.concat([first.assign(z="variant"), second.assign(z="placebo")])
    return matcher(both, ("variant", "placebo"))


def _matcher(spec: AuditSpec, decided: Decided) -> Matcher:
    """True labels must not add to the answers compared, since the stopping rule sees none."""
    reading = decided.reading
    declared = spec.labels if reading.threshold is None else decided.labels
    output = spec.output.but(
        range=reading.bounds, positive=reading.positive, favourable=reading.favourable
    )
    return lambda lines, groups: match(lines, groups, declared, output)


def _shuffled(
    source: Source, lines: pd.DataFrame, matched: VersionTable, spec: AuditSpec
) -> PairedTests | None:
    pairs = PairedTests(source, lines, matched.shuffled(spec.seed), spec.tolerance)
    return pairs if pairs.texts else None
