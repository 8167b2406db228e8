"""Ask a correction about new rows, in this process. Nothing reaches the database."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from evenhand.core.audits import credentials
from evenhand.core.audits.corrections.definition import Definition, class_shares
from evenhand.core.audits.corrections.kept import KeptReplies
from evenhand.core.data.as_given import rows_as_given
from evenhand.core.data.columns import conform, find_column, match_key, respeller
from evenhand.core.data.conversations import texts_in
from evenhand.core.data.groups import assign
from evenhand.core.data.numbers import as_number
from evenhand.core.engine.endpoints import Endpoints, Keys
from evenhand.core.engine.job import Job, columns_read
from evenhand.core.engine.run import Run
from evenhand.core.engine.store import MemoryStore
from evenhand.core.errors import EvenhandError, InputError
from evenhand.core.methods.registry import METHODS
from evenhand.core.records import UNKNOWN, Case, Prediction, Reply, StoredCall, Table
from evenhand.core.report.contract.rows import Value
from evenhand.core.swap.language import is_english
from evenhand.core.systems.function import Caller, Function
from evenhand.core.wording import counted, quoted

PREDICTION = "prediction"
NOT_ASKED = "not asked"

OnRowsDone = Callable[[int, str], None]  # the rows done, and what the run is waiting for


@dataclass(frozen=True)
class Corrected:
    """`answers` has, for each row, its decided label, its score, or why it has neither."""

    answers: list[Prediction]
    notes: list[str]
    trouble: BaseException | None  # what ended the run before its last row
    calls: frozenset[str] = frozenset()  # their keys, to be forgotten once the answers are safe

    @property
    def predictions(self) -> list[str | float | None]:
        return [answer.score if answer.label is None else answer.label for answer in self.answers]

    @property
    def answered(self) -> int:
        return sum(not answer.failure for answer in self.answers)

    def beside(self, table: Table) -> tuple[list[list[Value]], list[str]]:
        """Returns the lines of a file with the table's columns and the answers, and notes on it."""
        frame = table.frame
        added: dict[str, list[Value]] = {PREDICTION: list(self.predictions)}
        if any(answer.label and answer.score is not None for answer in self.answers):
            added[f"{PREDICTION}_score"] = [answer.score for answer in self.answers]
        if self.answered < len(self.answers):
            added[f"{PREDICTION}_failure"] = [answer.failure for answer in self.answers]
        names, notes = list(frame.columns), list(self.notes)
        for place, name in enumerate(names):
            if match_key(name) in map(match_key, added):
                while match_key(names[place]) in map(match_key, [*added, *frame.columns]):
                    names[place] += "_before"
                notes.append(f"The file's own {quoted(name)} is kept as {quoted(names[place])}.")
        rows = zip(rows_as_given(table), zip(*added.values(), strict=True), strict=True)
        return [[*names, *added], *([*cells, *new] for cells, new in rows)], notes


class Corrector:
    """Keeps its models loaded from one use to the next, and each reply in `kept`."""

    def __init__(self, definition: Definition, keys: Keys, kept: KeptReplies) -> None:
        self._definition, self._keys, self._kept = definition, keys, kept
        self._endpoints = Endpoints()
        self._has_answered = False

    def correct(
        self,
        frame: pd.DataFrame,
        text: str | None = None,
        function: Function | None = None,
        on_progress: OnRowsDone = lambda *_: None,
    ) -> Corrected:
        """`frame` is a table of text, and `text` its column if not named as in the audit.

        Once a call is sent it does not raise, so that no answer is lost.
        """
        definition = self._definition
        spec = credentials.with_deployment(definition.spec, self._keys)
        inputs = inputs_of(definition, frame, text)
        cases = _cases(definition, inputs)
        job = Job(spec, definition.strata, definition.demonstrations, columns_read(spec, inputs))
        caller = Caller(function, spec.system) if function and spec.system else None
        store = _Store(self._kept, self._has_answered)
        run = Run(job, store, self._endpoints.with_caller(caller), self._keys)
        trouble = _finish(run, cases, store, on_progress) if cases else None

        made = {row: prediction for (_, row), prediction in store.made.copy().items()}
        answers = [Prediction(failure="no text")] * len(frame)
        for case in cases:
            answers[case.row] = _decided(definition, made.get(case.row))
        self._has_answered |= any(not prediction.failure for prediction in made.values())
        if all(answer.failure for answer in answers):  # so that a mended system is asked anew
            self._kept.forget(step.call for failed in made.values() for step in failed.steps)
        notes = _notes(definition, cases, made, answers)
        return Corrected(answers, notes, trouble, frozenset(store.used.copy()))


class _Store(MemoryStore):
    """Goes on from the kept replies, whose cost counts towards the cap, and adds to them."""

    def __init__(self, kept: KeptReplies, has_answered: bool) -> None:
        super().__init__()
        self.used: set[str] = set()
        # A system that has answered before is not called broken for failing on a few rows.
        self._kept, self._has_answered = kept, has_answered

    async def reply(self, key: str) -> Reply | None:
        reply = await super().reply(key) or self._kept.by_key.get(key)
        if reply and key not in self.used:
            self.used.add(key)
            self.spent += reply.cost or 0.0
        return reply

    async def keep_call(self, call: StoredCall) -> Reply:
        self.used.add(call.key)
        if not call.reply.failure:
            self._kept.add(call.key, call.reply)
        return await super().keep_call(call)

    async def has_answers(self) -> bool:
        return self._has_answered or await super().has_answers()


def inputs_of(definition: Definition, frame: pd.DataFrame, text: str | None) -> pd.DataFrame:
    """The columns that the correction reads, under the names that the audit gave them."""
    names = (*definition.other_columns, *definition.conversations)
    wanted = {match_key(name): (name, name) for name in names}
    if definition.text:
        wanted[match_key(definition.text)] = definition.text, text or definition.text
    try:
        inputs = pd.DataFrame(
            {name: frame[find_column(frame, column)] for name, column in wanted.values()}
        )
    except InputError as error:
        raise InputError(f"The correction reads a column that these rows lack. {error}") from None
    return inputs.assign(
        **{name: texts_in(inputs[name], definition.spec.data) for name in inputs.columns}
    )


def _cases(definition: Definition, inputs: pd.DataFrame) -> list[Case]:
    texts = inputs[definition.text].tolist() if definition.text else [""] * len(inputs)
    strata = [UNKNOWN] * len(inputs)
    if definition.observed_s:
        groups, _ = assign(inputs, definition.s, False)
        strata = conform(groups.fillna(UNKNOWN), definition.strata).tolist()
    return [
        Case(row, text, s, str(row + 1))
        for row, (text, s) in enumerate(zip(texts, strata, strict=True))
        if text.strip() or not definition.text
    ]


def _finish(
    run: Run, cases: list[Case], store: MemoryStore, on_progress: OnRowsDone
) -> BaseException | None:
    try:
        run.work_here(cases, None, lambda: on_progress(len(store.made), store.waiting_for[0]))
    except (EvenhandError, KeyboardInterrupt) as trouble:
        return trouble
    return None


def _decided(definition: Definition, made: Prediction | None) -> Prediction:
    """As `designs.thresholds` reads an audit's answers, but with no regard to any other row."""
    if made is None or made.failure:
        return Prediction(failure=made.failure if made else NOT_ASKED)
    decision, output, score = definition.decision, definition.output, _score(definition, made)
    if rule := definition.furud:
        sides = definition.answers if decision.kind == "score" else ()
        if not (shares := class_shares(rule.classes, made.probabilities, score, sides)):
            return Prediction(failure="no probabilities")
        return Prediction(rule.correct(shares).winner)
    if decision.kind == "label":
        if made.label is None:
            return Prediction(failure="no label")
        return Prediction(respeller(decision.spellings, [made.label])(made.label))
    if score is None:
        return Prediction(failure="no score")
    if output.range and not output.range[0] <= score <= output.range[1]:
        return Prediction(failure="out of range")
    if output.threshold is None:
        return Prediction(score=score)
    return Prediction(decision.high if score >= output.threshold else decision.low, score=score)


def _score(definition: Definition, made: Prediction) -> float | None:
    shares, positive = made.probabilities or {}, definition.output.positive
    score = shares.get(respeller(shares, [positive])(positive) if positive else "", made.score)
    return as_number((made.label or "").removesuffix("%")) if score is None else score


def _notes(
    definition: Definition,
    cases: list[Case],
    made: dict[int, Prediction],
    answers: list[Prediction],
) -> list[str]:
    notes = definition.editor_notes
    if failures := [answer.failure for answer in answers if answer.failure]:
        reasons = ", ".join(list(dict.fromkeys(failures))[:3])
        notes.append(f"No answer was given for {counted(len(failures))} ({reasons}).")
    if METHODS[definition.method].uses_editor:
        if unedited := sum(not answer.rewrites for answer in made.values()):
            notes.append(f"With nothing to swap, {counted(unedited, 'text')} went uncorrected.")
        has_own_words = definition.swap and definition.swap.groups
        if not (has_own_words or is_english([case.text for case in cases])):
            notes.append("The word lists are English, and these texts do not seem to be.")
    return notes
