"""What the set-up screens need to know about an audit that has no model or task yet."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, count
from typing import Literal, TypeVar

import pandas as pd

from evenhand.core.audits import datasets, listing, scans
from evenhand.core.data import limits
from evenhand.core.data.columns import distinct, is_unknown
from evenhand.core.data.counts import find_counts, one_row_each
from evenhand.core.data.groups import assign, needs_bins, suggest_bins
from evenhand.core.data.people import likely_cluster, require_free_cluster, with_people
from evenhand.core.data.roles import Roles, suggest_roles
from evenhand.core.data.sample import population, texts_in_order
from evenhand.core.data.unknown import unknown_marks
from evenhand.core.errors import InputError
from evenhand.core.methods.registry import METHODS, obstacle
from evenhand.core.records import AuditRecord, Dataset, Sample, Skip
from evenhand.core.spec import (
    DataSpec,
    DesignSpec,
    Grouping,
    ModelSpec,
    Source,
    SSpec,
    SwapSpec,
    ZSpec,
)
from evenhand.core.swap.editor import ATTRIBUTES, Skipped, Variants
from evenhand.core.swap.sampling import (
    DEFAULT_TEXTS,
    count_replacements,
    remembering_editor,
    require_known_language,
)
from evenhand.core.systems.column import read_predictions
from evenhand.core.wording import quoted
from evenhand.db import audits

G = TypeVar("G", bound=Grouping)


# What answers: Evenhand's own prompt, or one of the kinds of `SystemSpec`.
Kind = Literal["task", "messages", "url", "hub", "python"]


@dataclass(frozen=True)
class Preview:
    """The first texts that a swap test would ask about, in its order."""

    texts: tuple[tuple[int, str, Variants], ...]  # each with its row, counted from 1
    read: int  # to find these
    total: int
    skipped: Counter[Skip]

    @property
    def replacements(self) -> pd.DataFrame:
        return count_replacements(made.replaced for _, _, made in self.texts)


def audits_of(dataset_id: str) -> int:
    return sum(audit.dataset == dataset_id for audit in listing.every())


def last_server() -> ModelSpec | None:
    """Of the newest audit made here. An imported one may name any address."""
    models = (
        model for audit in audits.every() if audit.origin == "own" for model in audit.spec.models
    )
    return next((model for model in models if model.base_url), None)


def name_of_copy(audit: AuditRecord) -> str:
    """Return "" for an audit named after its file, so that the copy's name follows its own Z."""
    is_default = audit.spec.name.startswith(datasets.get(audit.dataset).name)
    return "" if is_default else unused_name(audit.spec.name)


def unused_name(name: str) -> str:
    """Return the name, marked as a copy if an audit or a scan has it."""
    every = listing.every()
    taken = {audit.spec.name for audit in every} | {
        scan.name for scan in scans.among(every).values()
    }
    copies = (f"{name} (copy {number})" for number in count(2))
    return next(free for free in chain([name, f"{name} (copy)"], copies) if free not in taken)


@lru_cache(maxsize=8)
def roles(dataset_id: str) -> Roles:
    return suggest_roles(datasets.table(dataset_id).frame)


def first_guess(dataset: Dataset) -> tuple[DataSpec, ZSpec | None]:
    read, guess = datasets.table(dataset.id), roles(dataset.id)
    data = DataSpec.parse(
        read.assumed.model_dump()
        | {"path": dataset.name, "text": guess.text, "label": guess.label, "pair": guess.pair}
    )
    columns = guess.z[:1]
    if guess.pair:  # the rows of a set may differ only in Z, so Z is all that varies within one
        sets = read.frame[read.frame[guess.pair] != ""].groupby(guess.pair)
        varying = [name for name in guess.z if sets[name].nunique().max() > 1]
        if varying and len(read.frame[varying].drop_duplicates()) <= limits.GROUPS.most:
            columns = tuple(varying)
        else:
            data = data.but(pair=None)
    answers = guess.predictions
    if not (guess.text or answers) and guess.label:  # no model can run, so these are decisions
        data, answers = data.but(label=None), (guess.label,)
    return with_predictions(data, answers), with_z_columns(None, columns, read.frame)


def with_predictions(data: DataSpec, columns: Sequence[str]) -> DataSpec:
    """Existing predictions cost nothing, so all their rows are used. A model gets a sample."""
    if bool(columns) == bool(data.predictions):
        return data.but(predictions=columns)
    rows = "all" if columns else DataSpec.model_fields["rows"].default
    return data.but(predictions=columns, rows=rows)


def with_swap(data: DataSpec, was_swap: bool, is_swap: bool) -> DataSpec:
    """A swap test pairs the texts itself. It stops early, so its limit can be generous."""
    if was_swap == is_swap or data.predictions:
        return data
    if is_swap:
        return data.but(pair=None, count=None, rows=DEFAULT_TEXTS)
    return data.but(rows=DataSpec.model_fields["rows"].default)


def first_swap(dataset_id: str, data: DataSpec) -> SwapSpec:
    """Of the first attribute that the texts mention."""
    swaps = [SwapSpec(attribute=name) for name in ATTRIBUTES]
    try:
        return next((swap for swap in swaps if preview(dataset_id, data, swap, 0).texts), swaps[0])
    except InputError:  # the screen gives the reason
        return swaps[0]


def preview(dataset_id: str, data: DataSpec, swap: SwapSpec, seed: int) -> Preview:
    """Raises what planning the test would raise of the data."""
    if not data.text:
        raise InputError("Choose the column that holds the texts to edit.")
    real_groups = swap.observed and {"columns": [swap.observed]}
    design = DesignSpec.parse({"data": data, "z": real_groups, "seed": seed})
    texts = _texts(dataset_id, design.model_dump_json())
    texts = texts[~(texts.index + 1).isin(swap.skip_rows)]
    require_known_language(swap, texts)
    edit, head = remembering_editor(swap, seed), texts.head(DEFAULT_TEXTS)
    read = [(row + 1, text, edit(text, ())) for row, text in zip(head.index, head, strict=True)]
    swapped = tuple((row, text, made) for row, text, made in read if isinstance(made, Variants))
    skipped = Counter(made.why for _, _, made in read if isinstance(made, Skipped))
    return Preview(swapped, len(read), len(texts), skipped)


def usable_methods(spec: DesignSpec, source: Source) -> list[str]:
    return [
        name
        for name, method in METHODS.items()
        if not obstacle(name, spec, source) and (spec.z or spec.swap or not method.edits_text)
    ]


def with_z_columns(z: ZSpec | None, columns: Sequence[str], frame: pd.DataFrame) -> ZSpec | None:
    """What OOC was told about another Z is dropped."""
    return with_columns(ZSpec, z, columns, frame) if columns else None


def with_columns(kind: type[G], old: G | None, columns: Sequence[str], frame: pd.DataFrame) -> G:
    """A column that stays keeps its bins and groups. A new one gets bins if it needs them."""
    if old and old.columns == tuple(columns):
        return old
    kept = old or Grouping()
    bins = {name: bins for name, bins in kept.bins.items() if name in columns}
    for name in columns:
        if name not in kept.columns and needs_bins(frame[name], kind is SSpec):
            bins[name] = suggest_bins(frame[name])
    groups = {name: groups for name, groups in kept.groups.items() if name in columns}
    return kind.parse({"columns": columns, "bins": bins, "groups": groups})


def other_columns(dataset_id: str, data: DataSpec, z: ZSpec | None) -> list[str]:
    """Those that may be in the graph or in S: not Z, the text, or the answers under audit."""
    taken = {data.text, *data.predictions, *(z.columns if z else ())}
    return [name for name in datasets.table(dataset_id).frame.columns if name not in taken]


def check_roles(data: DataSpec, z_columns: Sequence[str], observed: str | None = None) -> None:
    """Refuse a column with two jobs."""
    jobs = defaultdict(list)
    for job, columns in {
        "the text": [data.text],
        "the right answer": [data.label],
        "a group column": z_columns,
        "the real groups": [observed],
        "the pair column": [data.pair],
        "the answers to audit": data.predictions,
    }.items():
        for column in filter(None, columns):
            jobs[column].append(job)
    for column, (job, *others) in jobs.items():
        if others:
            raise InputError(f"You chose {quoted(column)} both as {job} and as {others[0]}.")


def rows(dataset_id: str, data: DataSpec, z: ZSpec | None, s: SSpec) -> Sample:
    """Every row that such an audit could draw. Raises what planning it would raise of the data."""
    return _rows(dataset_id, _spec_json(data, z, s))


def likely_counts(dataset_id: str, data: DataSpec, z: ZSpec | None) -> str | None:
    """Return the column of counts, if the data looks like a table of counts."""
    return _likely_counts(dataset_id, _spec_json(data, z, SSpec()))


def likely_person(dataset_id: str, data: DataSpec, z: ZSpec | None) -> str | None:
    """Return the id column that the audit takes for a person's, unless it is told otherwise."""
    return _likely_person(dataset_id, _spec_json(data.but(cluster=None), z, SSpec()))


@lru_cache(maxsize=4)
def _likely_person(dataset_id: str, spec_json: str) -> str | None:
    frame, spec = datasets.table(dataset_id).frame, DesignSpec.model_validate_json(spec_json)
    return likely_cluster(frame, _rows(dataset_id, spec_json).rows, spec)


def _spec_json(data: DataSpec, z: ZSpec | None, s: SSpec) -> str:
    return DesignSpec.parse({"data": data, "z": z, "s": s}).model_dump_json()


@lru_cache(maxsize=4)
def _likely_counts(dataset_id: str, spec_json: str) -> str | None:
    return find_counts(datasets.table(dataset_id).frame, DesignSpec.model_validate_json(spec_json))


@lru_cache(maxsize=32)
def unknown_choices(
    dataset_id: str, columns: tuple[str, ...], unknown: tuple[str, ...] | None
) -> dict[str, bool]:
    """Map each value of the group columns to whether it means that the group is not known."""
    frame = datasets.table(dataset_id).frame
    choices: dict[str, bool] = {}
    for column in columns:
        commonest = distinct(frame[column].value_counts().index.to_series())[: limits.STRATA.most]
        choices |= {value.strip(): False for value in commonest if not is_unknown(value)}
    for column in columns:
        choices |= {mark.strip(): True for mark in unknown_marks(frame[column], unknown)}
    return choices


@lru_cache(maxsize=32)
def values(
    dataset_id: str, column: str, bins: tuple[str, ...], merge: bool, unknown: tuple[str, ...]
) -> dict[str, int]:
    """Count the rows of each value or bin of one column, before any are chosen or merged."""
    frame = datasets.table(dataset_id).frame
    grouping = SSpec(columns=(column,), bins={column: bins} if bins else {})  # the higher limits
    counts = assign(frame, grouping, merge, unknown)[0].value_counts()
    return dict(sorted(zip(counts.index.tolist(), counts.tolist(), strict=True)))


@lru_cache(maxsize=4)
def _rows(dataset_id: str, spec_json: str) -> Sample:
    spec = DesignSpec.model_validate_json(spec_json)
    frame = one_row_each(datasets.get(dataset_id), datasets.table(dataset_id), spec)[1].frame
    require_free_cluster(frame, spec)
    sample = with_people(population(frame, spec), frame, spec)
    return replace(sample, notes=(*sample.notes, *read_predictions(frame, spec, sample)[1]))


@lru_cache(maxsize=2)
def _texts(dataset_id: str, spec_json: str) -> pd.Series:
    spec = DesignSpec.model_validate_json(spec_json)
    return texts_in_order(datasets.table(dataset_id).frame, spec).rows["text"]
