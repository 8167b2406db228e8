"""Find an audit's pairs: a swap's variants, a pair column's sets, or Balanced OOC's rewrites."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from evenhand.core.records import AS_WRITTEN, PLACEBO, UNKNOWN, Prediction
from evenhand.core.spec import AuditSpec
from evenhand.core.stats.intervals import ALPHA
from evenhand.core.stats.matched import ANSWER_COLUMNS, Matched, match
from evenhand.core.stats.observed import WRITTEN, Observed, observed_gap
from evenhand.core.stats.pairs import Pairs, Source

BALANCED = "ooc_balanced"
_MOST_DIFFERENCES = 20_000_000  # beyond this, a pair column's labels get the ordinary figures only


def of_swap(spec: AuditSpec, rows: pd.DataFrame, outcome: pd.DataFrame) -> Pairs:
    """On the texts up to the first with a variant still to be answered."""
    assert spec.swap
    assert spec.z
    lines = _versions(_prefix(rows, outcome, spec.z.contexts), outcome)
    pairs = _pairs("swap", lines, spec.z.contexts, spec)
    alpha = ALPHA / spec.swap.shared_among
    return replace(pairs, alpha=alpha, placebo=_placebo(lines, spec))


def beside_swap(spec: AuditSpec, pairs: Pairs) -> Observed | None:
    lines = pairs.versions
    written = lines["z"].str.startswith(AS_WRITTEN)
    if not written.any():
        return None
    real = lines[written].set_index("pair")["z"].str.removeprefix(AS_WRITTEN)
    lines = lines.assign(z=lines["z"].mask(written, WRITTEN))
    matched = _match(lines, (*pairs.matched.groups, WRITTEN), spec)
    return observed_gap(matched, real, pairs.alpha)


def of_column(spec: AuditSpec, rows: pd.DataFrame, outcome: pd.DataFrame) -> Pairs | None:
    rows = rows[(rows["pair"] != "") & (rows["z"] != UNKNOWN) & (rows["s"] != UNKNOWN)]
    lines = _versions(rows, outcome)
    groups = sorted(lines["z"].unique())
    size = len(groups) ** 2 * lines["pair"].nunique() * lines["label"].nunique()
    if len(groups) < 2 or (size > _MOST_DIFFERENCES and (lines["label"] != "").any()):
        return None
    return _shuffled(_pairs("column", lines, groups, spec), spec.seed)


def of_rewrites(spec: AuditSpec, balanced: Mapping[int, Prediction]) -> Pairs | None:
    """The system's answers to each text's rewrites, which Balanced OOC goes on to average."""
    lines = []
    for row, prediction in balanced.items():
        texts = {step.context: step.output for step in prediction.rewrites}
        lines += [
            (str(row + 1), z, step.label or "", step.score, step.probabilities, texts[z])
            for step in prediction.steps
            if step.name == "classify" and (z := step.context)
        ]
    if not lines or not spec.z:
        return None
    table = pd.DataFrame(lines, columns=[*ANSWER_COLUMNS, "text"]).astype({"score": float})
    return _shuffled(_pairs("rewrites", table, spec.z.contexts, spec), spec.seed)


def _prefix(rows: pd.DataFrame, outcome: pd.DataFrame, groups: Sequence[str]) -> pd.DataFrame:
    rows = rows.sort_index()
    text, _ = pd.factorize(rows["pair"])
    waiting = text[rows["z"].isin(groups) & ~rows.index.isin(outcome.index)]
    return rows[text < waiting.min()] if len(waiting) else rows


def _versions(rows: pd.DataFrame, outcome: pd.DataFrame) -> pd.DataFrame:
    answers = outcome.reindex(columns=["label", "score", "probabilities"])
    return rows[["pair", "z", "text"]].join(answers, how="inner")


def _placebo(lines: pd.DataFrame, spec: AuditSpec) -> Matched | None:
    second = lines[lines["z"].str.startswith(PLACEBO)]
    if second.empty:
        return None
    first = lines.merge(second[["pair"]].assign(z=second["z"].str.removeprefix(PLACEBO)))
    both = pd.concat([first.assign(z="variant"), second.assign(z="placebo")])
    return _match(both, ("variant", "placebo"), spec)


def _pairs(source: Source, lines: pd.DataFrame, groups: Sequence[str], spec: AuditSpec) -> Pairs:
    return Pairs(source, lines, _match(lines, groups, spec), spec.tolerance)


def _match(lines: pd.DataFrame, groups: Sequence[str], spec: AuditSpec) -> Matched:
    declared = spec.labels if spec.output.threshold is None else ()
    return match(lines, groups, declared, spec.output)


def _shuffled(pairs: Pairs, seed: int) -> Pairs | None:
    return replace(pairs, matched=pairs.matched.shuffled(seed)) if pairs.texts else None
