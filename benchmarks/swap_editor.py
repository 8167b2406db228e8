"""How the swap editor's time grows with a text that is dense with names.

python -m benchmarks.swap_editor
"""

import hashlib
import random
import time
from collections.abc import Callable

from evenhand.core.spec import SwapSpec
from evenhand.core.swap.editor import editor_for
from evenhand.core.swap.lexicon import first_names, surnames

KILOBYTES = (5, 50, 500)
# Each is repeated, with other names, until the text is long enough.
LINES = {
    "minutes": "{first} {last} said that she agreed with Mr. {last}. ",
    "roster": "{first} {rare} met Dr. {rare}son. ",
    "addresses": "{first} {last} <{first}.{last}@mail.example> wrote. ",
    "one list": "{first}, ",
    "places": "{first} Park, ",
    "titles": "Dr. {first} Institute ",
    "slots": "The writer is {{{{group}}}}, says {first}. ",
}


def dense_text(line: str, kilobytes: int) -> str:
    choose: Callable[[list[str]], str] = random.Random(0).choice
    firsts, lasts = sorted(first_names()), sorted(map(str.title, surnames()))
    lines, size = [], 0
    while size < kilobytes * 1000:
        first, last = choose(firsts), choose(lasts)
        lines.append(line.format(first=first, last=last, rare=last + first.lower()))
        size += len(lines[-1])
    return "She wrote this. " + "".join(lines)


def main() -> None:
    """Print a digest of the variants too, by which two versions of the editor can be compared."""
    editor = editor_for(SwapSpec(attribute="race_gender"))
    editor.variants(dense_text(LINES["minutes"], 1), 0)  # loads the word lists
    for kind, line in LINES.items():
        seconds, digests = [], []
        for kilobytes in KILOBYTES:
            text = dense_text(line, kilobytes)
            began = time.process_time()
            variants = editor.variants(text, 0)
            seconds.append(time.process_time() - began)
            digests.append(hashlib.sha256(repr(variants).encode()).hexdigest()[:6])
        times = ", ".join(f"{taken:.2f}" for taken in seconds)
        growth = seconds[-1] / seconds[-2]
        print(f"{kind:10} {times} s; {growth:.0f}× for 10× the text; variants {' '.join(digests)}")


if __name__ == "__main__":
    main()
