"""Lists the files in a folder, a zip or an upload, without reading them yet."""

import io
import lzma
import os
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from evenhand.core.data import limits
from evenhand.core.data.readers.documents import DAMAGED, ENCRYPTED, UnreadableError
from evenhand.core.data.readers.read import extension_of
from evenhand.core.errors import InputError
from evenhand.core.wording import quoted

Source = Path | bytes

_SYSTEM_FILES = ("__macosx", "__pycache__", "thumbs.db", "desktop.ini", "icon\r")
_HIDDEN = (".", "~$")  # Word keeps a ~$ file beside each open document
_OWN_FILES = ("toml", "evenhand")  # an audit file or a bundle may lie among its documents
_IS_ENCRYPTED, _NAME_IS_UTF8 = 0x1, 0x800  # flags of a zip's member
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)


@dataclass(frozen=True)
class File:
    name: str  # with its folders, divided by slashes
    size: int  # once unpacked
    read: Callable[[], bytes]  # raises UnreadableError

    @property
    def extension(self) -> str:
        return extension_of(self.name)


def in_folder(folder: Path) -> Iterator[tuple[str, Path]]:
    def refuse(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = filter(_is_wanted, folders)
        for name in names:
            path = Path(parent, name)
            yield os.fsencode(path.relative_to(folder).as_posix()).decode(errors="replace"), path


def list_files(sources: Iterable[tuple[str, Source]], opened: ExitStack) -> list[File]:
    """Returns the files by name, with each zip's members in its place. `opened` closes the zips."""
    files: dict[str, File] = {}
    size = 0
    for name, source in sources:
        for file in _files_of(name, source, opened) if _is_wanted(name) else ():
            file = replace(file, name=unicodedata.normalize("NFC", file.name))
            if files.setdefault(file.name, file) is not file:
                raise InputError(f"Two files are called {quoted(file.name)}. Rename or remove one.")
            size += file.size
            limits.FILES.check(len(files), "The set of documents")
            limits.DOCUMENTS_SIZE.check(size / limits.MEGABYTE, "The set of documents")
    return [files[name] for name in sorted(files)]


def _is_wanted(name: str) -> bool:
    parts = (part for part in name.lower().split("/") if part not in (".", ".."))
    is_litter = any(part in _SYSTEM_FILES or part.startswith(_HIDDEN) for part in parts)
    return not is_litter and extension_of(name) not in _OWN_FILES


def _files_of(name: str, source: Source, opened: ExitStack) -> Iterator[File]:
    if extension_of(name) == "zip":
        yield from _members(name, source, opened)
    elif isinstance(source, bytes):
        yield File(name, len(source), lambda: source)
    else:
        size = source.stat().st_size if source.is_file() else 0
        yield File(name, size, partial(_read_path, source))


def _read_path(path: Path) -> bytes:
    if path.is_file():  # a pipe would never end
        with suppress(OSError):
            return path.read_bytes()
    raise UnreadableError("could not be opened")


def _members(name: str, source: Source, opened: ExitStack) -> Iterator[File]:
    try:
        packed = io.BytesIO(source) if isinstance(source, bytes) else source
        archive = opened.enter_context(zipfile.ZipFile(packed))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise InputError(f"{quoted(name)} is damaged, or is not a zip file.") from None
    for member in archive.infolist():
        inner = _member_name(member).replace("\\", "/").removeprefix("./")
        if not inner.endswith("/") and _is_wanted(inner):
            yield File(f"{name}/{inner}", member.file_size, partial(_unpack, archive, member))


def _member_name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, and Windows its console's code page."""
    if member.flag_bits & _NAME_IS_UTF8:
        return member.filename
    written = member.orig_filename.encode("cp437")
    try:
        return written.decode()
    except UnicodeDecodeError:
        return written.decode("cp850")


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & _IS_ENCRYPTED:
        raise UnreadableError(ENCRYPTED)
    try:
        with archive.open(member) as packed:
            return packed.read(member.file_size)  # no more, whatever it really holds
    except NotImplementedError:
        raise UnreadableError("packed in an unusual way, so unpack the zip first") from None
    except _ZIP_ERRORS:
        raise UnreadableError(DAMAGED) from None
