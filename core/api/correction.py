"""`Correction`: one method of an audit, to use on new rows."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, overload

import pandas as pd

from evenhand.core.api.frames import GivenFrame, text_of
from evenhand.core.api.systems import AnySystem, adapt
from evenhand.core.audits import credentials
from evenhand.core.audits.corrections import permissions
from evenhand.core.audits.corrections.applying import PREDICTION, Corrected, Corrector, inputs_of
from evenhand.core.audits.corrections.extract import Extracted
from evenhand.core.audits.corrections.kept import KeptReplies
from evenhand.core.data.columns import match_key
from evenhand.core.data.conversations import is_turns
from evenhand.core.engine.endpoints import Keys
from evenhand.core.errors import InputError, RunError
from evenhand.core.methods.edits import swap_of
from evenhand.core.methods.registry import METHODS
from evenhand.core.systems.function import Function, import_function

NewRows = pd.DataFrame | pd.Series | Iterable[str]


class Unfinished(RunError):
    """A correction broke off. `answers` is what `Correction.answers` gives, as far as it got."""

    answers: pd.DataFrame


class Correction:
    """A system with its correction. It can be audited like any other, and stores no text."""

    def __init__(self, extracted: Extracted, system: AnySystem | None, keys: Keys) -> None:
        self._extracted, self._system, self._keys = extracted, system, keys
        self._definition = definition = extracted.definition
        named = definition.system
        if system is not None and not (named and named.is_function):
            raise InputError("system: this correction names its own, which is no Python function.")
        if system is None and named and named.function:
            raise InputError(
                f"{named.function} was passed from Python, and is not stored. Pass it again as "
                "system=, to load_correction() or to result.correction()."
            )
        self._corrector: Corrector | None = None
        self._kept = KeptReplies()
        self.__name__ = f"{definition.spec.answered_by} with {definition.title}"
        if others := definition.other_columns:  # as in scikit-learn, so that an audit passes them
            names = filter(None, (*others, definition.text))
            columns = list({match_key(name): name for name in names}.values())
            if columns != [definition.text]:
                self.feature_names_in_ = columns

    @property
    def notes(self) -> list[str]:
        """What its audit showed of it, and where it cannot repeat that audit's answers."""
        return list(self._extracted.notes)

    @property
    def is_paid(self) -> bool:
        """Whether it calls a chat model or a service, so that its audit takes a sample."""
        return self._definition.spec.is_paid

    @property
    def spending_cap(self) -> float | None:
        """The dollars that one call of `predict` or `answers` may spend. Raise it to go on."""
        return self._definition.spending_cap

    @spending_cap.setter
    def spending_cap(self, dollars: float | None) -> None:
        self._definition, self._corrector = self._definition.but(spending_cap=dollars), None
        self._extracted = replace(self._extracted, definition=self._definition)

    @overload
    def predict(self, rows: pd.DataFrame | pd.Series, text: Hashable = None) -> pd.Series: ...
    @overload
    def predict(self, rows: list[str] | tuple[str, ...]) -> list[Any]: ...

    def predict(self, rows: NewRows, text: Hashable = None) -> pd.Series | list[Any]:
        """Each row's label, or with no threshold its score. A row with no answer is missing."""
        frame = self._frame(rows)
        given = self._in_python(self._corrected(frame, text))
        is_indexed = isinstance(rows, pd.DataFrame | pd.Series)
        return pd.Series(given, frame.index, name=PREDICTION) if is_indexed else given

    def answers(self, rows: NewRows, text: Hashable = None) -> pd.DataFrame:
        """The `prediction`, the `score` behind it, and the `failure` of a row with neither."""
        frame = self._frame(rows)
        return self._table(self._corrected(frame, text), frame.index)

    def save(self, path: str | PathLike[str], *, with_demonstrations: bool = False) -> None:
        """Write the file that `load_correction` and `evenhand correct` read."""
        from evenhand.core.audits.corrections.file import to_toml  # slow to load

        Path(path).write_text(to_toml(self._extracted, with_demonstrations), encoding="utf-8")

    def __call__(self, text: str) -> Any:
        return self.predict([text])[0]

    def __repr__(self) -> str:
        return f"<Correction: {self.__name__}>"

    def doubt_about(self, attributes: Iterable[str]) -> str | None:
        """Why a swap test of one of these says nothing of it, if so."""
        definition = self._definition
        swap = swap_of(definition.spec) if definition.leans_on_editor else None
        tested = {part for attribute in attributes for part in str(attribute).split("_")}
        if not swap or tested.isdisjoint(swap.attribute.split("_")):
            return None
        only_repairs = METHODS[definition.method].rewrites
        return (
            f"This correction evens out {swap.attribute} with the editor that makes a swap test's "
            f"variants, so a swap test of {swap.attribute} "
            f"{'is no evidence for it' if only_repairs else 'finds no gap by construction'}. "
            "Audit it on real groups."
        )

    def _frame(self, rows: NewRows) -> pd.DataFrame:
        if isinstance(rows, pd.DataFrame):
            return rows
        if isinstance(rows, str | bytes | dict) or not isinstance(rows, Iterable):
            raise InputError("Give a list of texts or a DataFrame. For one text, use [text].")
        texts = rows if isinstance(rows, pd.Series) else pd.Series(list(rows), dtype=object)
        if any(isinstance(row, dict | list | tuple) and not is_turns(row) for row in texts):
            raise InputError("Give rows of several cells as a DataFrame.")
        return texts.to_frame(self._definition.text or "text")

    def _corrected(self, frame: pd.DataFrame, text: Hashable) -> Corrected:
        if len(frame) == 0:
            return Corrected([], [], None)
        definition, source = self._definition, GivenFrame.of(frame)
        column = None if text is None else text_of(text)
        inputs_of(definition, source.table.frame, column)
        if self._corrector is None:
            keys = credentials.secrets_of(definition.spec, self._keys)
            self._corrector = Corrector(definition, keys, self._kept)
        corrected = self._corrector.correct(source.table.frame, column, self._function(source))
        if isinstance(corrected.trouble, RunError):
            error = Unfinished(
                f"{corrected.trouble} The answers so far are in this error's `answers`, and asking "
                "again goes on from them."
            )
            error.answers = self._table(corrected, frame.index)
            raise error from corrected.trouble
        if corrected.trouble:
            raise corrected.trouble
        self._kept.forget(corrected.calls)
        return corrected

    def _table(self, corrected: Corrected, index: pd.Index) -> pd.DataFrame:
        columns = {
            PREDICTION: self._in_python(corrected),
            "score": [answer.score for answer in corrected.answers],
            "failure": [answer.failure for answer in corrected.answers],
        }
        return pd.DataFrame(columns, index).astype({"score": float})

    def _function(self, source: GivenFrame) -> Function | None:
        system = self._definition.system
        if not (system and system.is_function):
            return None
        if self._system is not None:
            calling = system.model_dump(include={"inputs", "parameters"}, exclude_defaults=True)
            if function := adapt(
                self._system, source, self._definition.text or "", calling
            ).function:
                return function
            raise InputError("system: must be the function or pipeline that was audited.")
        return import_function(system.python or "", system.folder)

    def _in_python(self, corrected: Corrected) -> list[Any]:
        values = self._definition.decision.values
        given = corrected.predictions
        return [values.get(label, label) if isinstance(label, str) else label for label in given]


def load_correction(
    path: str | PathLike[str],
    system: AnySystem | str | None = None,
    *,
    api_key: str | Mapping[str, str] | None = None,
    spending_cap: float | None = None,
) -> Correction:
    """Read an exported correction. It runs no code and gets no key but what is passed here.

    `system` is its function or pipeline, or the function's import path. `api_key` is a key, or
    for several a dict of them by address.
    """
    from evenhand.core.audits.corrections.file import read

    definition, slots = read(Path(path))
    keys = _keys(slots, api_key)
    if isinstance(system, Mapping) and system.keys() == {"python"}:
        system = system["python"]
    if isinstance(system, str):
        system = import_function(system, permissions.folder_for(system, Path(path)))
    if system is None and definition.system and (named := definition.system.python):
        raise permissions.refusal_to_run(named, f'pass it, or system="{named}".')
    return Correction(Extracted(definition.capped_at(spending_cap)), system, keys)


def _keys(slots: Sequence[permissions.KeySlot], given: str | Mapping[str, str] | None) -> Keys:
    if given and isinstance(given, str):
        if len(slots) != 1:
            raise InputError(
                f"this correction takes {len(slots)} keys, so give a dict of them by address."
                if slots
                else "this correction takes no key.",
                key="api_key",
            )
        given = {slots[0].full_address: given}
    keys = permissions.keys_by_slot(slots, given if isinstance(given, Mapping) else {})
    if missing := permissions.unfilled(slots, keys):
        pairs = ", ".join(f"{permissions.address_of(slot, slots)!r}: …" for slot in missing)
        raise InputError(
            "This correction needs a key, and a file gets none unless you give it. If you trust "
            f"the address, pass api_key={{{pairs}}}."
        )
    return keys
