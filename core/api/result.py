"""`Result`: Python's face of an audit that is held in memory."""

import warnings
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Literal

import pandas as pd
import plotly.graph_objects as go

from evenhand.core.api.best import BestCorrection
from evenhand.core.api.check import Check
from evenhand.core.api.correction import Correction
from evenhand.core.api.frames import GivenFrame, text_of
from evenhand.core.api.furud import FittedRule, fitted_on
from evenhand.core.api.running import Runner
from evenhand.core.api.systems import AnySystem
from evenhand.core.api.why import Why
from evenhand.core.audits.credentials import own_code_of
from evenhand.core.audits.handle import MemoryAudit
from evenhand.core.audits.planning import Plan, plan_more
from evenhand.core.audits.recheck import require_unchanged
from evenhand.core.audits.search.plan import plan_search
from evenhand.core.audits.search.settings import search_settings
from evenhand.core.audits.why.questions import Questions
from evenhand.core.errors import InputError, RunError
from evenhand.core.furud.rule import Rule
from evenhand.core.furud.settings import Settings
from evenhand.core.furud.sources import from_audit
from evenhand.core.records import WholeAudit
from evenhand.core.report.contract.frames import by_group_frame, methods_frame
from evenhand.core.report.document import Figure
from evenhand.core.report.render import html
from evenhand.core.report.results import Results
from evenhand.core.report.sections.search import outlook_of
from evenhand.core.spec.data import DateOrder
from evenhand.core.spec.search import MAX_ACCURACY_DROP
from evenhand.core.stats.causes import EXPLAIN
from evenhand.core.stats.search import BEST, SEARCH
from evenhand.core.swap.sampling import count_replacements


class Paused(RunError):
    """A run could not go on. `result` holds the answers so far, and can be saved or resumed."""

    def __init__(self, result: "Result") -> None:
        kept = " The answers so far are in this error's `result`." if result.has_answers else ""
        super().__init__(result.to_dict()["message"] + kept)
        self.result = result


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The findings of one audit. Nothing is stored until `save()`."""

    _audit: MemoryAudit
    _source: GivenFrame
    _runner: Runner = field(default_factory=Runner)
    _is_stored: bool = False

    @property
    def id(self) -> str:
        return self._audit.id

    @property
    def status(self) -> str:
        """It is "finished", or "stopped" after Ctrl-C."""
        return self._audit.status

    @property
    def has_answers(self) -> bool:
        return self._audit.has_answers

    @property
    def verdict(self) -> str:
        """Of the baseline: "gap", "within_tolerance", "inconclusive" or "not_measurable"."""
        return self._audit.findings.first.verdict

    @property
    def summary(self) -> str:
        return self._audit.document().summary

    @property
    def methods(self) -> pd.DataFrame:
        """A line for each method. An interval is the two columns `…_low` and `…_high`."""
        return methods_frame(self._results)

    @property
    def by_group(self) -> pd.DataFrame:
        """The baseline's figures, with a line for each group."""
        return self.groups()

    def groups(self, method: str | None = None, column: str | None = None) -> pd.DataFrame:
        """`by_group` for any method, or for one of several Z columns alone."""
        if column is not None and column not in self._results.findings.by_column:
            raise InputError(f"'{column}' is not one of several Z columns of this audit.")
        return by_group_frame(self._results, self._method(method), column)

    @property
    def replacements(self) -> pd.DataFrame:
        """The distinct words that a swap test replaced: `word`, `kind` and in how many `texts`."""
        return count_replacements(text.replaced for text in self._results.sample.texts_reached)

    @property
    def rows(self) -> pd.DataFrame:
        """The audited rows under the caller's index. A swap test has a line for each variant."""
        results, spec = self._results, self._audit.spec
        sample = results.sample.rows.sort_index()
        roles = {"text": spec.data.text, "label": spec.data.label, "z": spec.z, "s": spec.s.columns}
        table = sample[[name for name, used in roles.items() if used]]
        table = table.rename(columns={"z": "group", "s": "stratum"})
        typed = [*spec.data.predictions, *filter(None, [spec.data.label])]
        values = {
            text: value for name in typed for text, value in self._source.values(name).items()
        }

        def as_given(labels: pd.Series) -> pd.Series:
            given = [values.get(label, label) if label else None for label in labels.fillna("")]
            return pd.Series(given, table.index)

        if spec.data.label:
            table["label"] = as_given(table["label"])
        for method, outcome in results.outcomes.items():
            answers = outcome.reindex(table.index)
            is_graded, name = results.findings.reading.graded, method
            name += "_prediction" if method in table else ""
            table[name] = answers["score"] if is_graded else as_given(answers["label"])
            if answers["score"].notna().any() and not is_graded:
                table[f"{method}_score"] = answers["score"]
            table[f"{method}_failure"] = answers["failure"].replace("", None)
        places = results.sample.file_rows[sample.index].to_numpy()
        return table.set_axis(self._source.given.index[places])

    def check(
        self,
        against: "Result | str | PathLike[str] | None" = None,
        max_accuracy_drop: float | None = None,
        method: str | None = None,
    ) -> Check:
        """Whether these answers pass the gate of `evenhand check`. Nothing is asked again.

        `against` is an earlier audit of the same rows: a result, an id or a bundle's path.
        """
        earlier = None
        if isinstance(against, Result):
            earlier = against._audit.results_to_compare_with(self._audit.spec)
        elif isinstance(against, str | PathLike):
            from evenhand.core.audits.checking import earlier_audit

            earlier = earlier_audit(fspath(against), self._audit.spec, self._results.sample)
        elif against is not None:
            raise InputError("against: give a result, an audit's id or a bundle's path.")
        return Check(*self._audit.check(method, earlier, max_accuracy_drop))

    def to_dict(self) -> dict[str, Any]:
        """The document that the command line prints with `--json`."""
        return self._audit.to_dict()

    def figure(self, name: str | None = None, method: str | None = None) -> go.Figure:
        """A figure as the dashboard draws it, such as "heatmap". By default, the main one."""
        figures = self._figures(method)
        if chosen := figures.get(name or next(iter(figures), "")):
            return chosen.draw()
        names = ", ".join(figures) or "none"
        raise InputError(f"This audit has no figure '{name}'. It has: {names}.")

    def to_html(self, path: str | PathLike[str] | None = None) -> str:
        """The report, as one page that needs no network. With a `path`, it is also written."""
        page = self._audit.report()
        if path is not None:
            Path(path).write_text(page, encoding="utf-8")
        return page

    def save(self) -> str:
        """Store the audit, with its data, where the dashboard shows it. Returns its id."""
        from evenhand.db import calls, whole

        if not self._is_stored:
            whole.add([self._audit.whole])
            for identity, dialect in self._runner.dialects.items():
                calls.set_dialect(identity, dialect)
        return self.id

    def correction(
        self,
        method: str | None = None,
        *,
        rule: FittedRule | None = None,
        system: AnySystem | None = None,
    ) -> Correction:
        """One method, by default the primary correction, to use on new rows.

        A FuRud `rule` is applied last. `system` is the function of an audit that was loaded.
        """
        audit, runner = self._audit.record, self._runner
        system = runner.system if system is None else system
        if (
            system is None
            and audit.origin != "own"
            and (named := audit.spec.system)
            and named.python
        ):
            raise InputError(
                f"{named.python} came in a bundle, so it is not imported. Pass it as system=."
            )
        furud = Rule.from_json(rule.to_json()) if rule else None
        extracted = self._audit.correction(method, furud)
        decision = extracted.definition.decision.but(values=self._typed_labels())
        extracted = replace(extracted, definition=extracted.definition.but(decision=decision))
        return Correction(extracted, system, runner.keys)

    def explain(
        self,
        method: str | None = None,
        *,
        ask: bool = True,
        texts: int | None = None,
        spending_cap: float | None = None,
        date: Hashable = None,
        date_order: DateOrder | None = None,
    ) -> Why:
        """What causes the gap of the system as it is, or of `method`, and where it falls.

        Cues and proxy words take further calls, each on so many `texts`, unless `ask` is false.
        """
        audit = self._audit if date is None else self._audit.with_date(text_of(date), date_order)
        explained = audit.explanation(method)
        if ask and (explained.awaits_calls or texts is not None):
            asked = Questions.parse({"method": explained.method, "texts": texts})
            self._follow_up(EXPLAIN, asked.model_dump(mode="json"), spending_cap)
            return self.explain(method, ask=False, date=date, date_order=date_order)
        return Why(explained)

    def find_correction(
        self,
        max_accuracy_drop: float = MAX_ACCURACY_DROP,
        *,
        max_calls: int | None = None,
        spending_cap: float | None = None,
        others: Sequence["Result | Hashable"] = (),
        anyway: bool = False,
    ) -> BestCorrection:
        """Choose a correction on some of the rows, and judge it on the rest.

        `others` are results on the same rows, or columns of answers, that are to compete. A search
        that costs money is refused if the rows are too few to prove anything, unless `anyway`.
        """
        audit = self._audit
        given = [others] if isinstance(others, str | Result) else others
        competing = [
            other._audit if isinstance(other, Result) else text_of(other) for other in given
        ]
        settings = search_settings(audit, max_accuracy_drop, max_calls, competing)
        plan = plan_search(audit.results, audit.frame(), settings)
        plan.require_enough_rows(anyway)
        for warning in outlook_of(audit.results, plan.outlook):
            warnings.warn(warning.text, stacklevel=2)
        self._follow_up(SEARCH, settings.model_dump(mode="json"), spending_cap)
        search = audit.search()
        assert search
        # A copy, so that a later search does not change what this one exports.
        frozen = replace(self, _audit=replace(audit))
        return BestCorrection(audit.results, search, partial(frozen.correction, BEST))

    def furud(
        self, method: str | None = None, *, seed: int = 0, **objective: float | str
    ) -> FittedRule:
        """A FuRud rule on one method's probabilities, fitted on half of the labelled rows."""
        whole, outcomes = self._audit.whole, self._results.outcomes[self._method(method)]
        if outcomes["probabilities"].isna().all() or not whole.audit.spec.data.label:
            raise InputError("FuRud needs class probabilities and a label column.")
        material = from_audit(whole.audit.spec, whole.sample, outcomes)
        settings = Settings.parse({"objective": objective, "seed": seed})
        return fitted_on(material, settings, self._typed_labels())

    def resume(
        self, rows: int | Literal["all"] | None = None, spending_cap: float | None = None
    ) -> "Result":
        """A new result that goes on from this one, to its end or to more `rows`.

        Before adding rows it asks some again, and raises if the system has changed.
        """
        whole, spec = self._audit.whole, self._audit.spec
        if self._is_stored:
            raise InputError(f"To go on with a stored audit, run: evenhand resume {self.id}")
        if not (rows or spec.is_live):
            return self
        spec = spec.but(spending_cap=spending_cap or spec.spending_cap)
        planned = plan_more(spec, whole.sample, whole.dataset, whole.table, rows)
        planned = planned.reusing(whole.audit.reuse)
        if rows and spec.is_live:
            require_unchanged(planned, whole.sample, whole.predictions, self._runner.answers_to)
        return finished(planned, self._source, self._runner, whole)

    def __repr__(self) -> str:
        return f"<Result of {self._audit.name}: {self.summary}>"

    def _repr_html_(self) -> str:
        return html.notebook(self._audit.document())

    def _ipython_display_(self) -> None:
        shown = import_module("IPython.display")
        shown.display({"text/html": self._repr_html_(), "text/plain": repr(self)}, raw=True)
        for figure in list(self._figures(None).values())[:1]:
            shown.display(figure.draw())

    @property
    def _results(self) -> Results:
        return self._audit.results

    def _follow_up(
        self, name: str, settings: Mapping[str, Any], spending_cap: float | None
    ) -> None:
        """Carry one out. That of a stored audit is stored too, and runs in the worker."""
        self._audit.record.require_finished()
        if not self._is_stored:
            self._runner.follow_up(self._audit, name, settings, spending_cap)
            return
        from evenhand.core.audits.follow_ups import StoredFollowUp
        from evenhand.core.audits.stored import StoredAudit

        stored = StoredAudit.load(self.id)
        follow_up = StoredFollowUp(stored, name)
        follow_up.start(settings, own_code_of(stored.record), spending_cap)
        if (run := follow_up.wait()) and run.status != "finished":
            raise RunError(run.message or "It was stopped.")
        self._audit.keep(stored.follow_ups()[name])

    def _figures(self, method: str | None) -> dict[str, Figure]:
        """Return them with the one that answers the audit's question first."""
        figures = self._audit.document().figures(self._method(method))
        main = next((name for name in ("swap", "heatmap", "picture") if name in figures), None)
        return {main: figures[main], **figures} if main else figures

    def _typed_labels(self) -> dict[str, Any]:
        """The true labels that the caller has as numbers or booleans, by their text."""
        label = self._audit.spec.data.label
        values = self._source.values(label) if label else {}
        return {
            text: value
            for text, value in values.items()
            if text and type(value) in (bool, int, float)
        }

    def _method(self, name: str | None) -> str:
        if name is not None and name not in self._results.outcomes:
            raise InputError(f"'{name}' is not one of {', '.join(self._results.outcomes)}.")
        return name or self._results.first_method


def finished(
    planned: Plan, source: GivenFrame, runner: Runner, earlier: WholeAudit | None = None
) -> Result:
    result = Result(MemoryAudit(runner.run(planned, earlier), runner.dialects), source, runner)
    if result.status == "paused":
        raise Paused(result) from runner.cause
    return result
