"""The bundle file: one JSON document, compressed with bzip2."""

import bz2
import io
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from evenhand.core.audits.sharing.bundle_format import FORMAT, Entry, Many, damaged
from evenhand.core.data import limits
from evenhand.core.errors import InputError
from evenhand.core.spec.upgrade import upgrade_bundle

# bzip2 packs a gigabyte of zeros into 4 KB, and a parsed value takes some 100 bytes. So what a
# bundle may hold grows with its packed size. Real ones have about 10 bytes and 0.5 values a byte.
_FREE_BYTES, _BYTES_A_BYTE = 100 * limits.MEGABYTE, 500
_FREE_VALUES, _VALUES_A_BYTE = 1_000_000, 50
_MOST_ERRORS_READ = 10_000


class _Header(BaseModel):
    format: int


class _Document(_Header):
    audits: Many[Entry] = Field(min_length=1)


def pack(entries: Sequence[Entry]) -> bytes:
    document = _Document(format=FORMAT, audits=tuple(entries)).model_dump_json().encode()
    content = bz2.compress(document)
    _check_size(document, len(content))
    return content


def unpack(content: bytes) -> tuple[Entry, ...]:
    most = min(limits.BUNDLE_SIZE.most * limits.MEGABYTE, _most_bytes(len(content)))
    try:
        with bz2.open(io.BytesIO(content)) as file:
            document = file.read(most + 1)
    except (OSError, EOFError):
        raise InputError(
            "This is not an Evenhand bundle, or it was cut short. A bundle comes from Export on "
            "the Findings screen, or from `evenhand export ID --format bundle`."
        ) from None
    _check_size(document, len(content))
    try:
        if (version := _Header.model_validate_json(document).format) > FORMAT:
            raise InputError(
                f"This bundle was written by a newer Evenhand (format {version}; this one reads up "
                f"to {FORMAT}). Upgrade Evenhand."
            )
        entries = _Document.model_validate_json(document).audits
        if version == FORMAT:
            return entries
        # Through the models, so that the upgrade meets only whole and valid entries.
        earlier = {"format": FORMAT, "audits": [_as_written(entry) for entry in entries]}
        upgrade_bundle(earlier)
        return _Document.model_validate(earlier).audits
    except ValidationError as error:
        if error.error_count() > _MOST_ERRORS_READ:
            raise damaged(f"{error.error_count():,} of its values are wrong") from None
        first = error.errors(include_input=False)[0]
        raise damaged(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None


def _as_written(entry: Entry) -> dict[str, Any]:
    spec = entry.spec.model_dump(mode="json", exclude_unset=True, exclude_none=True)
    return entry.model_dump(mode="json") | {"spec": {"methods": entry.spec.methods} | spec}


def _most_bytes(packed: int) -> int:
    return _FREE_BYTES + _BYTES_A_BYTE * packed


def _check_size(document: bytes, packed: int) -> None:
    limits.BUNDLE_SIZE.check(len(document) / limits.MEGABYTE, "The bundle")
    values = sum(map(document.count, (b",", b"[", b"{")))  # at most: texts have commas too
    if len(document) > _most_bytes(packed) or values > _FREE_VALUES + _VALUES_A_BYTE * packed:
        raise InputError(
            "The bundle unpacks to far more than an audit of its size holds, and opening it could "
            f"fill the memory. {limits.BUNDLE_SIZE.fix}"
        )
