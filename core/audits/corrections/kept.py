"""The replies of an unfinished use of a correction, from which its next use goes on."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from pydantic import TypeAdapter

from evenhand.core.errors import RunError
from evenhand.core.records import Reply

_LINE = TypeAdapter(tuple[str, Reply])


class KeptReplies:
    """Holds replies in memory by their call's key, which is a hash. It holds no request."""

    def __init__(self) -> None:
        self.by_key: dict[str, Reply] = {}

    def add(self, key: str, reply: Reply) -> None:
        self.by_key[key] = reply

    def forget(self, keys: Iterable[str]) -> None:
        for key in keys:
            self.by_key.pop(key, None)


class ReplyFile(KeptReplies):
    """Also writes each reply to a file as it comes, so that it outlasts the process."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path
        for line in path.read_bytes().splitlines() if path.exists() else ():
            with suppress(ValueError):  # a line that a crash cut short
                super().add(*_LINE.validate_python(json.loads(line)))
        self._append(path, {})  # so that no call is paid for whose reply could not be kept

    def add(self, key: str, reply: Reply) -> None:
        super().add(key, reply)
        self._append(self.path, {key: reply})

    def forget(self, keys: Iterable[str]) -> None:
        before = len(self.by_key)
        super().forget(keys)
        if not self.by_key:
            self.path.unlink(missing_ok=True)
        elif len(self.by_key) < before:
            rest = self.path.with_suffix(".part")
            self._append(rest, self.by_key.copy())
            rest.replace(self.path)

    @staticmethod
    def _append(path: Path, replies: dict[str, Reply]) -> None:
        # Each line begins with its break, so that it never joins one that was cut short.
        lines = (f"\n{json.dumps([key, asdict(reply)])}" for key, reply in replies.items())
        try:
            with open(path, "a", encoding="ascii", opener=_for_its_owner) as file:
                file.writelines(lines)
        except OSError as error:
            raise RunError(f"Cannot keep the answers in {path}: {error.strerror}.") from None


def _for_its_owner(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
