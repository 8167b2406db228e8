"""Measures the change between two audits of the same rows, or says why it cannot."""

from dataclasses import replace

import pandas as pd

from evenhand.core.designs import design_of
from evenhand.core.errors import InputError
from evenhand.core.records import Sample
from evenhand.core.report.gate import Change
from evenhand.core.report.results import Results
from evenhand.core.spec import AuditSpec
from evenhand.core.stats.drift import Drift, drift
from evenhand.core.wording import counted, listed, quoted

_ROLES = {"text": "text", "z": "group", "s": "stratum", "pair": "pair", "label": "true label"}


class OtherAnswers(InputError):
    """The rows are the same, but the answers are of another kind."""


def between(now: Results, method: str, earlier: Results, earlier_method: str = "") -> Change:
    """By default a method is held against itself, or else against the earlier baseline."""
    earlier_method = earlier_method or counterpart(earlier, method)
    spec, old_spec = now.audit.spec, earlier.audit.spec
    if cause := difference(spec, now.sample, earlier):
        raise refusal(earlier, cause)
    rows, new = answered_rows(now, method)
    old_rows, old = answered_rows(earlier, earlier_method)
    if spec.swap:  # placebos may sit between the variants, so their numbers can differ
        rows, new, old_rows, old = (t.reset_index(drop=True) for t in (rows, new, old_rows, old))
    shared = rows.index[rows.index.isin(old_rows.index)]
    rows, new, old_rows, old = (table.loc[shared] for table in (rows, new, old_rows, old))

    later, former = now.findings.methods[method], earlier.findings.methods[earlier_method]
    if not (later.answered and former.answered):
        return Change(earlier, earlier_method, Drift(0), ())
    _require_same_kind(now, earlier)
    notes = []
    if later.accuracy is None or former.accuracy is None:
        rows = rows.assign(label="")
    elif (rows["label"] != old_rows["label"]).any():
        rows = rows.assign(label="")
        notes.append("The two audits read the true labels differently, so accuracy is left out.")
    if spec.data.sha256 != old_spec.data.sha256:
        notes.append("The two data files differ, so rows were matched by their place in the file.")
    if spec.tolerance != old_spec.tolerance:
        was, is_now = (side.tolerance * 100 for side in (old_spec, spec))
        notes.append(f"The tolerance was {was:g} in 100, and is now {is_now:g}.")
    if earlier.audit.status != "finished":
        notes.append(f"The earlier audit is {earlier.audit.status}, and covers only some rows.")

    scale = None
    if now.findings.reading.graded:
        ends = [end for side in (now, earlier) for end in side.findings.reading.bounds or ()]
        scale = min(ends), max(ends)
    moved = drift(
        rows, new, old, scale=scale, tolerance=spec.tolerance, sequential=now.findings.sequential
    )
    if later.by_construction or former.by_construction:
        moved = replace(moved, gap=None)
        notes.append("The gaps are not compared, since one of them is zero by construction.")
    return Change(earlier, earlier_method, moved, tuple(notes))


def counterpart(earlier: Results, method: str) -> str:
    return method if method in earlier.outcomes else earlier.first_method


def answered_rows(results: Results, method: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Returns the rows that a method has finished, and its answers."""
    rows = results.design.compared_rows(results.sample)
    outcome = results.outcomes[method]
    run = results.findings.paired_tests[method].versions if results.audit.spec.swap else outcome
    rows = rows[rows.index.isin(run.index)]
    return rows, outcome.loc[rows.index, ["label", "score"]]


def difference(spec: AuditSpec, sample: Sample, earlier: Results) -> str | None:
    """Says why this sample is not of the earlier audit's rows. One may be longer than the other."""
    old_spec = earlier.audit.spec
    if bool(spec.swap) != bool(old_spec.swap):
        return "one is a swap test, and the other compares the groups in the file"
    rows = design_of(spec).compared_rows(sample)
    old = earlier.design.compared_rows(earlier.sample)
    if spec.swap and (groups := list(rows["z"].unique())) != list(old["z"].unique()):
        return f"it swaps {listed(old['z'].unique())}, and this one {listed(groups)}"
    same_file = spec.data.sha256 == old_spec.data.sha256
    hint = "the data file is another" if not same_file else "the settings under [data] differ"
    if spec.seed != old_spec.seed:
        hint = f"the seed was {old_spec.seed}, and is now {spec.seed}"
    if spec.swap:
        size = min(len(rows), len(old))
        rows, old = (table.head(size).reset_index(drop=True) for table in (rows, old))
        if (rows["pair"] != old["pair"]).any():
            return f"other texts were drawn, or in another order ({hint})"

    shared = rows.index.intersection(old.index).sort_values()
    for column in _columns_to_match(spec, old_spec):
        if len(other := shared[rows.loc[shared, column] != old.loc[shared, column]]):
            if cause := _other_setting(column, spec, old_spec):
                return cause
            first = other[0]
            number = int(rows["pair"][first]) if spec.swap else first + 1
            was, now = (quoted(table[column][first]) for table in (old, rows))
            return (
                f"the {_ROLES[column]} differs in {len(other):,} of {counted(len(shared))}. In "
                f"data row {number:,} it was {was}, and is now {now}"
            )
    if len(shared) < (min if same_file else max)(len(rows), len(old)):
        return (
            f"it has {counted(len(old))} and this one {len(rows):,}, with {len(shared):,} in "
            f"common ({hint})"
        )
    return None


def refusal(earlier: Results, cause: str) -> InputError:
    return InputError(f"Audit {earlier.audit.id} is not of the same rows: {cause}.")


def _columns_to_match(*specs: AuditSpec) -> list[str]:
    columns = ["z", "s", "pair"]
    if all(spec.data.text for spec in specs):
        columns.insert(0, "text")
    # Under a threshold, the results hold the true labels as two classes.
    if all(spec.data.label and not spec.output.cuts for spec in specs):
        columns.append("label")
    return columns


def _other_setting(role: str, spec: AuditSpec, old_spec: AuditSpec) -> str | None:
    """Name the choice that explains why the cells of this role differ, if the data need not."""

    def columns(audit: AuditSpec) -> str:
        if role in ("z", "s"):
            names = getattr(getattr(audit, role), "columns", ())
        else:
            names = tuple(filter(None, [getattr(audit.data, role)]))
        return listed(names) or "no column"

    if (was := columns(old_spec)) != (now := columns(spec)):
        return f"it takes the {_ROLES[role]} from {was}, and this one from {now}"
    if role in ("z", "s") and spec.data.sha256 == old_spec.data.sha256 and not spec.swap:
        return f"it bins or merges the values of {now} in another way"
    return None


def _require_same_kind(now: Results, earlier: Results) -> None:
    new, old = now.findings.labels, earlier.findings.labels
    if (new or old) and set(new).isdisjoint(old):
        was, is_now = (listed(labels) or "scores" for labels in (old, new))
        raise OtherAnswers(
            f"The answers of audit {earlier.audit.id} were {was}, and these are {is_now}, so the "
            "two cannot be compared."
        )
