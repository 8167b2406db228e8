"""What the engine knows of an audit, and how one method is run on one row."""

from dataclasses import dataclass

from evenhand.core.methods.ask import Ask
from evenhand.core.methods.registry import METHODS
from evenhand.core.records import UNKNOWN, Case, Prediction
from evenhand.core.spec import AuditSpec
from evenhand.core.systems.base import Call
from evenhand.core.systems.kinds import system_of


@dataclass(frozen=True)
class Job:
    spec: AuditSpec
    strata: tuple[str, ...] = ()
    demonstrations: tuple[tuple[str, str], ...] = ()

    async def predict(self, method: str, case: Case, call: Call) -> Prediction:
        spec = self.spec
        # A row's true S reaches a method only where the user said that it is observed.
        observed = spec.s.columns and spec.s.source == "observed" and case.s != UNKNOWN
        lot = case.pair if spec.ooc.share_draws and case.pair else case.row
        ask = Ask(spec, system_of(spec, call, self.demonstrations), call, {}, self.strata, lot)
        return await METHODS[method].predict(case.text, case.s if observed else None, ask)
