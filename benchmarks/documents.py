"""How fast a folder of two-page PDFs is read, against PDFium alone, and in how much memory.

python -m benchmarks.documents    (Linux only)
"""

import os
import random
import statistics
import subprocess
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import pypdfium2

from benchmarks.scratch import scratch
from evenhand.core.audits.files import describe_file
from evenhand.core.spec import ReadOptions
from tests.support.audits import start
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


def seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def peak_megabytes(folder: Path) -> float:
    process = start("inspect", folder, stdout=subprocess.DEVNULL, stderr=None)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_maxrss / 1024


def main() -> None:
    with scratch() as home:
        few, many = (write_resumes(home / str(files), files) for files in (FILES, 10 * FILES))
        # First, since a child's peak starts from that of its parent.
        small, large = peak_megabytes(few), peak_megabytes(many)
        rounds = [
            (
                seconds(lambda: library_alone(few)),
                seconds(lambda: describe_file(few, ReadOptions(), progress=True)),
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
