"""Takes the text out of one PDF, Word or plain-text document."""

import io
import re
import threading
import unicodedata
import zipfile
from collections.abc import Callable
from contextlib import closing
from typing import Any, NamedTuple

from evenhand.core.data import limits
from evenhand.core.data.readers.read import decode
from evenhand.core.errors import InputError

# Why a file gives no row. A note gives each in brackets.
DAMAGED = "damaged, or not in the format that the name says"
ENCRYPTED = "protected by a password"
_SCANNED = "no text to read, as in a scan or an empty file"
_GARBLED = "the letters are stored as symbols, not as text"

_PARTLY_SCANNED = "some pages are pictures, whose words were not read"
_LONGEST_STAMP = 100  # characters that a scanner may print on its picture of a page
_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"  # Word keeps an encrypted document in one
_UNREADABLE = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_TYPESET = re.compile("[\ufb00-\ufb06\xa0\u202f]")  # ligatures, and spaces that do not break
_BLANK_LINES = re.compile(r"\n\n\n+")
# Word stores a text box twice, and keeps the text that tracked changes removed.
_NOT_SHOWN = ("Fallback", "del", "moveFrom")
_PDFIUM = threading.Lock()  # it serves one thread at a time, and each browser tab has its own


class UnreadableError(Exception):
    """Holds the reason why one file gives no text."""


class Extracted(NamedTuple):
    text: str
    doubt: str = ""  # why the text may not be all that the file shows


def require_within(limit: limits.Limit, amount: float) -> None:
    if amount > limit.most:
        raise UnreadableError(f"over the limit of {limit.most:,} {limit.unit}")


def extract(content: bytes, extension: str) -> Extracted:
    """Never returns an empty text."""
    text, doubt = READERS[extension](content) if content else Extracted("")
    require_within(limits.TEXT_LENGTH, len(text))
    if not text.isascii():
        text = _TYPESET.sub(lambda glyph: unicodedata.normalize("NFKC", glyph[0]), text)
        text = unicodedata.normalize("NFC", text)
    text, symbols = _UNREADABLE.subn("", "\n".join(map(str.rstrip, text.splitlines())))
    text = _BLANK_LINES.sub("\n\n", text).strip()
    if symbols > len(text) / 3:
        raise UnreadableError(_GARBLED)
    if not any(map(str.isalnum, text)):
        raise UnreadableError(_SCANNED)
    return Extracted(text, doubt)


def _read_pdf(content: bytes) -> Extracted:
    import pypdfium2 as pdfium  # slow to load

    try:
        with _PDFIUM, closing(pdfium.PdfDocument(content)) as pdf:
            pdf.init_forms()
            require_within(limits.PAGES, len(pdf))
            pages = [_page_text(pdf, number) for number in range(len(pdf))]
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        raise UnreadableError(ENCRYPTED if is_locked else DAMAGED) from None
    if all(is_scan or not text.strip() for text, is_scan in pages):
        raise UnreadableError(_SCANNED)
    # PDFium joins a word that a hyphen broke over two lines, and marks the place.
    whole = "\n".join(text for text, _ in pages).replace("\ufffe", "-")
    has_scan = any(is_scan for _, is_scan in pages)
    return Extracted(whole, _PARTLY_SCANNED if has_scan else "")


def _page_text(pdf: Any, number: int) -> tuple[str, bool]:
    """Returns the text of a page, and whether the page is a scan."""
    import pypdfium2 as pdfium

    if pdf.formenv:  # what was typed into a form becomes part of the page
        with closing(pdf[number]) as page:
            page.flatten()
    with closing(pdf[number]) as page:
        text = page.get_textpage().get_text_range()
        pictures = page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
        return text, len(text.strip()) < _LONGEST_STAMP and any(pictures)


def _read_docx(content: bytes) -> Extracted:
    import docx  # slow to load

    if content.startswith(_OFFICE_CONTAINER) and "EncryptedPackage".encode("utf-16-le") in content:
        raise UnreadableError(ENCRYPTED)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        require_within(limits.DOCUMENT_SIZE, unpacked / limits.MEGABYTE)
        document = docx.Document(io.BytesIO(content))
        headers, footers = _margins(document, "header"), _margins(document, "footer")
        return Extracted("\n".join([*headers, _word_text(document.element), *footers]))
    except UnreadableError:
        raise
    except Exception:  # the zip, the XML and the library have no common base class for errors
        raise UnreadableError(DAMAGED) from None


def _margins(document: Any, kind: str) -> list[str]:
    """Returns the text of each header or footer that Word shows, once."""
    margins = []
    for section in document.sections:
        if section.different_first_page_header_footer:
            margins.append(getattr(section, f"first_page_{kind}"))
        margins.append(getattr(section, kind))
        if document.settings.odd_and_even_pages_header_footer:
            margins.append(getattr(section, f"even_page_{kind}"))
    parts = (margin.part for margin in margins if not margin.is_linked_to_previous)
    return list(dict.fromkeys(_word_text(part.element) for part in parts))


def _word_text(element: Any) -> str:
    """Walks the XML, since the library's paragraphs leave out text boxes and template fields."""
    tag = str(element.tag)
    name = tag.rpartition("}")[2]
    if name in _NOT_SHOWN:
        return ""
    parts = [_word_text(child) for child in element]
    if name == "r" and "wordprocessingml" in tag:
        return "".join([element.text, *parts])
    if name == "tr":
        cells = [cell.strip() for cell in parts if cell.strip()]
        return ("\n" if any("\n" in cell for cell in cells) else "\t").join(cells) + "\n"
    if name == "txbxContent":
        return "".join(["\n", *parts])
    return "".join([*parts, "\n"] if name == "p" else parts)


def _read_plain(content: bytes) -> Extracted:
    try:
        text, encoding = decode(content, None)
    except InputError:
        raise UnreadableError("not text in UTF-8, UTF-16 or Windows-1252") from None
    if text.startswith(("%PDF", "{\\rtf")):
        raise UnreadableError(DAMAGED)
    is_guess = encoding == "cp1252" and not text.isascii()
    return Extracted(text, "the letters were taken to be Windows-1252" if is_guess else "")


READERS: dict[str, Callable[[bytes], Extracted]] = {
    "pdf": _read_pdf,
    "docx": _read_docx,
    **dict.fromkeys(("txt", "md", "markdown"), _read_plain),
}
