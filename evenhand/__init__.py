"""Audit a text classifier for bias, and correct it at test time."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

# Git on Windows checks out the links to `core`, `db` and `pages` as plain files.
if not Path(__file__).with_name("core").is_dir():
    __path__.append(str(Path(__file__).resolve().parents[1]))

from evenhand.core import __version__
from evenhand.core.errors import EvenhandError, InputError, RunError

if TYPE_CHECKING:
    from evenhand.core.api.audits import audit, load, run, scan, score, swap_test
    from evenhand.core.api.best import BestCorrection
    from evenhand.core.api.check import Check
    from evenhand.core.api.correction import Correction, Unfinished, load_correction
    from evenhand.core.api.furud import FittedRule, furud
    from evenhand.core.api.result import Paused, Result
    from evenhand.core.api.scan import ScanResult
    from evenhand.core.api.systems import Chat
    from evenhand.core.api.why import Why
    from evenhand.core.data.starters import starter

__all__ = [
    "BestCorrection",
    "Chat",
    "Check",
    "Correction",
    "EvenhandError",
    "FittedRule",
    "InputError",
    "Paused",
    "Result",
    "RunError",
    "ScanResult",
    "Unfinished",
    "Why",
    "__version__",
    "audit",
    "furud",
    "load",
    "load_correction",
    "run",
    "scan",
    "score",
    "starter",
    "swap_test",
]

# Imported on use, since every command and the worker import this package too.
_MODULES = {
    **dict.fromkeys(("audit", "load", "run", "scan", "score", "swap_test"), "api.audits"),
    **dict.fromkeys(("FittedRule", "furud"), "api.furud"),
    **dict.fromkeys(("Paused", "Result"), "api.result"),
    **dict.fromkeys(("Correction", "Unfinished", "load_correction"), "api.correction"),
    "BestCorrection": "api.best",
    "ScanResult": "api.scan",
    "Chat": "api.systems",
    "Check": "api.check",
    "Why": "api.why",
    "starter": "data.starters",
}

if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'evenhand' has no attribute '{name}'")
        return getattr(import_module(f"evenhand.core.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
