"""Words counts and lists for notes and errors, and keeps them short however large the file."""

from collections.abc import Iterable, Sequence
from itertools import islice

LONGEST_QUOTE = 60


def counted(number: int, noun: str = "row") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def capitalised(words: str) -> str:
    """Unlike `str.capitalize`, this leaves the other letters as they are."""
    return words[:1].upper() + words[1:]


def quoted(value: str) -> str:
    return f"'{value}'" if len(value) <= LONGEST_QUOTE else f"'{value[:LONGEST_QUOTE]}…'"


def listed(values: Iterable[str], most: int = 8) -> str:
    names = [quoted(value) for value in values]
    return some(names, len(names), most)


def joined(names: Sequence[str]) -> str:
    """Returns them all, as in "a, b and c"."""
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def numbered(numbers: Sequence[int], noun: str = "row") -> str:
    """Names rows by number, as in "row 4" or "rows 4, 9"."""
    return f"{noun}{'' if len(numbers) == 1 else 's'} {some(numbers, len(numbers), 5)}"


def some(names: Iterable[object], total: int, most: int) -> str:
    """Returns the first few of so many names, as in "a, b and 7 more"."""
    rest = f" and {total - most:,} more" if total > most else ""
    return ", ".join(map(str, islice(names, most))) + rest
