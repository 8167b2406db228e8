"""How fast a folder of two-page PDFs is read, against PDFium alone, and in how much memory.

python -m benchmarks.documents    (Linux only)
"""

import random
import statistics
import time
from contextlib import closing
from pathlib import Path

import pypdfium2

from benchmarks.harness import peak_megabytes, scratch, seconds
from evenhand.core.audits.files import describe_file
from evenhand.core.spec import ReadOptions
from tests.support.resumes import pdf

WORDS = "led a team that built and ran the billing service for twelve regional cafés in 2019"
LINES_A_PAGE, WORDS_A_LINE = 40, 12
FILES, ROUNDS = 1_000, 5


def write_resumes(folder: Path, files: int) -> Path:
    rng, words = random.Random(0), WORDS.split()
    folder.mkdir()
    for number in range(files):
        lines = [" ".join(rng.choices(words, k=WORDS_A_LINE)) for _ in range(2 * LINES_A_PAGE)]
        (folder / f"{number}.pdf").write_bytes(pdf(lines[:LINES_A_PAGE], lines[LINES_A_PAGE:]))
    return folder


def library_alone(folder: Path) -> list[str]:
    texts = []
    for path in folder.iterdir():
        with closing(pypdfium2.PdfDocument(path)) as document:
            texts.append("\n".join(page.get_textpage().get_text_range() for page in document))
    return texts


def main() -> None:
    with scratch() as home:
        few, many = (write_resumes(home / str(files), files) for files in (FILES, 10 * FILES))
        # First, since a child's peak starts from that of its parent.
        small, large = peak_megabytes("inspect", few), peak_megabytes("inspect", many)
        rounds = [
            (
                seconds(lambda: library_alone(few), time.process_time),
                seconds(
                    lambda: describe_file(few, ReadOptions(), progress=True), time.process_time
                ),
            )
            for _ in range(ROUNDS)
        ]
        text = 10 * sum(map(len, library_alone(few))) / 2**20
    rate = FILES / statistics.median(ours for _, ours in rounds)
    ratio = statistics.median(theirs / ours for theirs, ours in rounds)
    print(f"{FILES:,} PDFs: {rate:.0f} a second, {ratio:.2f} of the library's rate (least 0.8)")
    print(f"Ten times as many, with {text:.0f} MB of text: {large:.0f} MB, against {small:.0f} MB")


if __name__ == "__main__":
    main()
