"""The two kinds of error that reach a user, each as a sentence and never as a traceback."""

from collections.abc import Sequence


class EvenhandError(Exception):
    """Its message names the cause and, where there is one, the fix.

    `key` is the setting to change, as an audit file spells it. The message opens with it, and a
    screen puts its own label before `reason` instead. `others` are further mistakes or ways out.
    """

    def __init__(self, reason: str, *, key: str = "", others: Sequence[Exception] = ()) -> None:
        super().__init__("; ".join([f"{key}: {reason}" if key else reason, *map(str, others)]))
        self.reason, self.key, self.others = reason, key, others


class InputError(EvenhandError):
    """A file, option or audit is wrong as given. Nothing was changed."""


class RunError(EvenhandError):
    """Something outside the input stopped the work: a server, the disk, a spending cap."""
