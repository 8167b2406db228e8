"""Fit FuRud on an audit's class probabilities or on a stored file of them, and keep the rules."""

import json
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from typing import Self

from evenhand.core.audits import datasets
from evenhand.core.errors import InputError
from evenhand.core.furud.assessment import Assessment
from evenhand.core.furud.rule import Rule
from evenhand.core.furud.settings import Objective, Settings
from evenhand.core.furud.sources import Columns, Material, from_audit, from_file
from evenhand.core.furud.split import hold_out
from evenhand.core.furud.study import Study
from evenhand.core.records import AuditRecord, Dataset, SavedRule
from evenhand.core.spec.upgrade import upgrade_rule_settings
from evenhand.db import audits, predictions, rules
from evenhand.db.home import database_url

delete_rule = rules.delete


@dataclass(frozen=True)
class AuditSource:
    audit: str
    method: str
    rows: tuple[int, ...] | None = None  # None: all that have probabilities by now


@dataclass(frozen=True)
class FileSource:
    dataset: str
    columns: Columns


Source = AuditSource | FileSource


@dataclass(frozen=True)
class KeptRule:
    """A saved rule. Its source and settings give the very split that it was fitted on."""

    id: str
    created: datetime
    source: Source
    settings: Settings
    rule: Rule
    edited: bool  # changed in sight of the held-out figures, which therefore flatter it

    @property
    def objective(self) -> Objective:
        return self.settings.objective

    @classmethod
    def of(cls, saved: SavedRule) -> Self:
        document = saved.document
        source: Source
        if saved.audit and saved.method:
            source = AuditSource(saved.audit, saved.method, tuple(document["rows"]))
        else:
            source = FileSource(saved.dataset, Columns.parse(document["columns"]))
        settings = {**document["settings"]}
        upgrade_rule_settings(settings)
        rule = Rule.from_json(json.dumps(document["rule"]))
        return cls(
            saved.id, saved.created, source, Settings.parse(settings), rule, document["edited"]
        )


def material(source: Source) -> Material:
    """Return the source's rows, or raise with the reason if FuRud cannot work on this source."""
    return _material(database_url(), source, _state(source))


def assess(source: Source, settings: Settings, edit: Rule | None = None) -> Assessment:
    """Return an assessment, which searches only when a figure is first read."""
    rows = material(source)
    return _assessment(
        rows, _study(rows, settings.seed, settings.fit_rows), settings.objective, edit
    )


def save_rule(source: Source, settings: Settings, edit: Rule | None = None) -> KeptRule:
    assessment = assess(source, settings, edit)
    document: dict[str, object] = {
        "rule": assessment.rule.to_dict(),
        "settings": settings.model_dump(mode="json"),
        "edited": assessment.edited,
    }
    if isinstance(source, AuditSource):
        # An audit can grow, and a new split would hold out rows that this rule was fitted on.
        document["rows"] = assessment.material.rows.rows.tolist()
        method = source.method
    else:
        document["columns"], method = source.columns.model_dump(mode="json"), None
    saved = SavedRule(secrets.token_hex(4), *_owners(source), method, document, datetime.now(UTC))
    rules.add(saved)
    return KeptRule.of(saved)


def saved_rules(source: Source) -> list[KeptRule]:
    """Return the rules of the same audit or file, under any method or columns, newest first."""
    return [KeptRule.of(saved) for saved in rules.of(*_owners(source))]


def rules_on_files() -> list[tuple[Dataset, KeptRule]]:
    return [
        (dataset, KeptRule.of(saved))
        for dataset in datasets.every()
        for saved in rules.of(dataset.id, None)
    ]


def latest_rule(audit_id: str, method: str | None = None) -> KeptRule | None:
    """Return the rule that was saved last: on this method's probabilities, or on any."""
    saved = rules.of(audits.get(audit_id).dataset, audit_id)
    return next((KeptRule.of(rule) for rule in saved if method in (None, rule.method)), None)


def _owners(source: Source) -> tuple[str, str | None]:
    if isinstance(source, FileSource):
        return datasets.get(source.dataset).id, None
    return audits.get(source.audit).dataset, source.audit


def _state(source: Source) -> object:
    """Return a value that changes whenever the rows may have. A deleted source raises."""
    if isinstance(source, FileSource):
        return datasets.get(source.dataset).id
    return audits.get(source.audit).edition, predictions.counts(source.audit).get(source.method)


@lru_cache(maxsize=4)
def _material(_database: str, source: Source, _state: object) -> Material:
    if isinstance(source, FileSource):
        return from_file(datasets.table(source.dataset), source.columns)
    audit, method = audits.get(source.audit), source.method
    _require_usable(audit, method)
    outcomes = predictions.outcomes(audit.id).set_index("row")
    outcomes = outcomes[outcomes["method"] == method]
    if (outcomes["label"] == "").all():
        if outcomes["score"].notna().any():
            raise InputError(
                "FuRud needs a probability for each class, and this system gives one score."
            )
        raise InputError(f"FuRud needs answers, and '{method}' has given none so far.")
    if outcomes["probabilities"].isna().all():
        raise InputError(
            f"FuRud needs class probabilities, and the answers of '{method}' came without any. "
            "Use a server and a model that return log-probabilities, such as the built-in one."
        )
    sample = audits.sample(audit.id)
    if source.rows is not None:
        unlabelled = sample.rows.index[sample.rows["label"] == ""]  # kept for the note on them
        is_used = outcomes.index.isin([*source.rows, *unlabelled])
        outcomes = outcomes.assign(probabilities=outcomes["probabilities"].where(is_used))
    return from_audit(audit.spec, sample, outcomes)


def _require_usable(audit: AuditRecord, method: str) -> None:
    spec = audit.spec
    if not spec.is_live:
        raise InputError(
            "FuRud needs class probabilities, and this audit holds only another system's answers. "
            "If you have its probabilities, give them as a file."
        )
    if spec.data.label is None:
        raise InputError("FuRud learns from right answers, and this audit has no label column.")
    spec.require_method(method)


# Few are kept, since the counts of an exact search on five classes take hundreds of megabytes.
@lru_cache(maxsize=2)
def _study(of: Material, seed: int, fit_rows: int | None) -> Study:
    return Study(hold_out(of.rows, seed=seed, fit_rows=fit_rows), seed=seed)


_assessment = lru_cache(maxsize=2)(Assessment)
