"""Writes small PDFs, Word documents and zips, as the programs that people use lay them out."""

import io
import zipfile
import zlib

import docx

PICTURE = object()  # a line of a page that is a picture
_IMAGE = b"BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI"
_LOCK = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>>/ID[<00><00>]" % ((b"11" * 32,) * 2)


def pdf(*pages, locked=False, field=None):
    """Each page is a list of lines. `field` is what was typed into a form on the first."""
    kids = b" ".join(b"%d 0 R" % (5 + 2 * number) for number in range(len(pages)))
    fonts = b"<</Font<</F 3 0 R>>>>"
    form = b"/AcroForm<</Fields[4 0 R]/DR%s>>" % fonts if field else b""
    objects = [
        b"<</Type/Catalog/Pages 2 0 R%s>>" % form,
        b"<</Type/Pages/Count %d/Kids[%s]>>" % (len(pages), kids),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
        b"<</Type/Annot/Subtype/Widget/FT/Tx/T(name)/V<%s>/DA(/F 10 Tf)/F 4/Rect[50 50 300 70]>>"
        % _hex(field or ""),
    ]
    for number, lines in enumerate(pages):
        drawn = zlib.compress(b"\n".join(_line(place, line) for place, line in enumerate(lines)))
        fields = b"/Annots[4 0 R]" if field and not number else b""
        objects += [
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources%s/Contents %d 0 R%s>>"
            % (fonts, 6 + 2 * number, fields),
            b"<</Length %d/Filter/FlateDecode>>stream\n%s\nendstream" % (len(drawn), drawn),
        ]
    body, index = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    size = len(objects) + 1
    trailer = b"trailer<</Size %d/Root 1 0 R%s>>" % (size, _LOCK if locked else b"")
    return b"%sxref\n0 %d\n%s%s\nstartxref\n%d\n%%%%EOF" % (body, size, index, trailer, len(body))


def _line(place, line):
    if line is PICTURE:
        return _IMAGE
    return b"BT /F 10 Tf 50 %d Td <%s> Tj ET" % (750 - 14 * place, _hex(line))


def _hex(text):
    return text.encode("cp1252").hex().encode()


def word(*paragraphs, header="", table=(), edit=lambda document: None):
    document = docx.Document()
    if header:
        document.sections[0].header.paragraphs[0].text = header
    for cells in table:
        for cell, text in zip(document.add_table(1, len(cells)).rows[0].cells, cells, strict=True):
            cell.text = text
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    edit(document)
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


def zipped(files):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return saved.getvalue()
