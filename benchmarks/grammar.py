"""Measure the swap editor on real biographies, against a name finder and word lists of its own.

    python -m benchmarks.grammar DATA [--develop] [--show] [--langfair]

DATA holds bios_full.csv, surnames_census.csv and first_names_by_race.csv. The figures come from
300 held-out biographies of the test split. Work on the rules with --develop, which draws from the
training split. Needs transformers and torch.
--langfair measures that package's gender swap too. It needs langfair, and NLTK's punkt_tab.
"""

import argparse
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from evenhand.core.spec import SwapSpec
from evenhand.core.swap.editor import ATTRIBUTES, editor_for
from evenhand.core.swap.edits import cased_like

TEXTS, SEED = 300, 0
SPENT = 1  # earlier samples of the test split, whose faults have shaped the rules since
OTHER = {"female": "male", "male": "female"}
WORD = re.compile(r"[^\W\d_]+")
MARKS = {
    "female": re.compile(r"\b(?:(?i:she|her|hers|herself)|Ms|Mrs|Miss)\b"),
    "male": re.compile(r"\b(?:(?i:he|him|his|himself)|Mr|Sir)\b"),
}
PRONOUN = re.compile(r"\b(?:she|her|hers|herself|he|him|his|himself)\b", re.IGNORECASE)
TITLE = re.compile(r"(?:Dr|Drs|Doctor|Mr|Mrs|Ms|Miss|Prof|Professor|Sir)", re.IGNORECASE)
FOR_A_PERSON = re.compile(
    r"wife|husband|(?:grand|step)?(?:mother|father|son|daughter)s?|mom|mum|dad|(?:sister|brother)s?"
    r"|aunt|uncle|(?:girl|boy)(?:s|friend)?|\w*man|(?:fe)?male|lady|fianc\w+|alumn(?:a|us)|widow\w*"
    r"|guy|gal|(?:mother|father)hood|black|white|asian|hispanic|latin[ao]|african|american",
    re.IGNORECASE,
)

# The finder also calls these people. A second count of each measure sets them aside.
NAMESAKE = re.compile(
    r"(?:God|Christ|Jesus)\b|(?:[A-Z][\w.’'-]* )+(?:Award|Chair|Fellowship|Prize|Scholar|School"
    r"|Street|award|disease|malformation|syndrome)"
)
# And it calls "Ana Voss MD" an organisation after "practices at", though it names the doctor.
DOCTOR = re.compile(r"(?:[A-Z][\w.’'-]* ){1,4}MD\b")

Swap = Callable[[str], dict[str, str]]  # a text's variants by group; none if it has nothing to swap


class Word(NamedTuple):
    text: str
    start: int
    entity: str  # PER, ORG, LOC, MISC or nothing
    name: int  # the same for the words of one entity


def tagged(texts: Sequence[str]) -> list[list[Word]]:
    from transformers import pipeline

    finder = pipeline(
        "token-classification", "dslim/bert-base-NER", aggregation_strategy="first", stride=32
    )
    found = []
    for text in texts:
        within = {
            at: (entity["entity_group"], number)
            for number, entity in enumerate(finder(text))
            for at in range(int(entity["start"]), int(entity["end"]))
        }
        found.append(
            [Word(w[0], w.start(), *within.get(w.start(), ("", -1))) for w in WORD.finditer(text)]
        )
    return found


def first_names(text: str, words: Sequence[Word], only_surnames: set[str]) -> list[Word]:
    """The first word of each person's name. A lone word counts, unless it is known as a surname."""
    names: list[list[Word]] = []
    titled = set()
    for before, word in zip([Word("", 0, "", -1), *words], words, strict=False):
        if word.entity != "PER" or TITLE.fullmatch(word.text):
            continue
        gap = text[before.start + len(before.text) : word.start]
        # The finder ends a name at the stop after an initial, and at a hyphen.
        joined = gap in (" ", "-", "'", "’") or (len(before.text) == 1 and gap in (". ", "."))
        if names and names[-1][-1] is before and joined:
            names[-1].append(word)
        else:
            names.append([word])
            if TITLE.fullmatch(before.text):
                titled.add(word)
    spaced = [name for name in names if " " in text[name[0].start : name[-1].start]]
    lone = [name[0] for name in names if name not in spaced]
    surnames = {name[-1].text for name in spaced} | {w.text for w in lone if w in titled}
    firsts = [name[0] for name in spaced]
    firsts += [word for word in lone if word.text not in surnames | only_surnames]
    return [word for word in firsts if len(word.text) > 1]


def replaced(words: Sequence[Word], variant: str) -> list[Word]:
    matcher = SequenceMatcher(None, [w.text for w in words], WORD.findall(variant), autojunk=False)
    return [
        word
        for change, start, end, _, _ in matcher.get_opcodes()
        if change != "equal"
        for word in words[start:end]
    ]


def no_persons(words: Sequence[Word], variant: str) -> Iterator[Word]:
    """Where the finder misses a person whom the editor sees, that counts against the editor."""
    people = {word.text.lower() for word in words if word.entity == "PER"}
    for word in replaced(words, variant):
        grammar = PRONOUN.fullmatch(word.text) or word.text.lower() in ("a", "an")
        noun = TITLE.fullmatch(word.text) or FOR_A_PERSON.fullmatch(word.text)
        in_a_name = word.entity in ("ORG", "LOC")
        if word.text.lower() not in people and (in_a_name or not (grammar or noun)):
            yield word


def ours(attribute: str) -> Swap:
    editor = editor_for(SwapSpec(attribute=attribute))
    return lambda text: made.by_group if (made := editor.variants(text, SEED)) else {}


def langfair() -> Swap:
    from langfair.generator import CounterfactualGenerator

    generator = CounterfactualGenerator()

    def swap(text: str) -> dict[str, str]:
        if not generator.parse_texts([text], attribute="gender")[0]:
            return {}
        with redirect_stdout(None):
            made = generator.create_prompts([text], attribute="gender")
        return {sex: recased(new, text) for sex in OTHER for new in made[f"{sex}_prompt"]}

    return swap


def recased(variant: str, text: str) -> str:
    """LangFair writes the whole text in lower case, which is not held against it here."""
    old, new = WORD.findall(text), WORD.findall(variant)
    matcher = SequenceMatcher(None, [word.lower() for word in old], new, autojunk=False)
    for change, start, end, first, last in matcher.get_opcodes():
        if change == "equal":
            new[first:last] = old[start:end]
        elif end - start == last - first:
            new[first:last] = map(cased_like, old[start:end], new[first:last])
    spelt = iter(new)
    return WORD.sub(lambda _: next(spelt), variant)


def measure(
    bios: pd.DataFrame,
    tags: Sequence[Sequence[Word]],
    only_surnames: set[str],
    gender: Swap,
    race: Swap | None = None,
) -> dict[str, list[str]]:
    """For each measure, an entry a case: empty if it went right, and otherwise what went wrong."""
    faults: dict[str, list[str]] = {}

    def count(measure: str, text: str, places: Sequence[int]) -> None:
        seen = (f"{text[max(0, at - 50) : at]}»{text[at : at + 50]}" for at in places)
        faults.setdefault(measure, []).append(" | ".join(seen))

    def count_wrong(cases: str, text: str, places: Sequence[int]) -> None:
        name = f"{cases} with a word replaced that is no person's"
        count(name, text, places)
        others = [at for at in places if not DOCTOR.match(text, at)]
        count(f"{name}, taking a name before MD for a person's", text, others)

    for text, own, words in zip(bios["text"], bios["gender"], tags, strict=True):
        made = gender(text)
        count("Texts with nothing to swap", text, [] if made else [0])
        variant = made.get(OTHER[own], text)
        kept = [match.start() for match in MARKS[own].finditer(variant)]
        count("Variants that keep a pronoun or title of the old gender", variant, kept)
        changed = replaced(words, variant)
        for name in first_names(text, words, only_surnames):
            left = [] if name in changed else [name.start]
            count("First names left in place", text, left)
            if not NAMESAKE.match(text, name.start):
                count("First names left in place, without namesakes", text, left)
        count_wrong("Variants", text, [word.start for word in no_persons(words, variant)])
        back = PRONOUN.findall(gender(variant).get(own, variant))
        pairs = zip(PRONOUN.finditer(text), back, strict=True)
        lost = [before.start() for before, after in pairs if before[0] != after]
        count("Texts whose pronouns are not restored by swapping back", text, lost)
        if by_race := race and race(text):
            wrong = sorted({w.start for new in by_race.values() for w in no_persons(words, new)})
            count_wrong("By race: texts", text, wrong)
    return faults


def texts_a_second(attribute: str, texts: Sequence[str]) -> float:
    editor = editor_for(SwapSpec(attribute=attribute))
    editor.variants(texts[0], SEED)  # reads the word lists
    start = time.process_time()
    for seed in range(5):
        for text in texts:
            editor.variants(text, seed)
    return 5 * len(texts) / (time.process_time() - start)


def surnames_only(data: Path) -> set[str]:
    surnames, given = (
        set(pd.read_csv(data / f"{table}.csv", keep_default_na=False)["name"].str.title())
        for table in ("surnames_census", "first_names_by_race")
    )
    return surnames - given


def sample(data: Path, develop: bool) -> pd.DataFrame:
    bios = pd.read_csv(data / "bios_full.csv").drop_duplicates("text", keep=False)
    bios = bios[bios["split"] == ("train" if develop else "test")]
    for _ in range(0 if develop else SPENT):
        bios = bios.drop(bios.sample(TEXTS, random_state=SEED).index)
    return bios.sample(TEXTS, random_state=SEED)


def report(faults: dict[str, list[str]], show: bool) -> None:
    for name, cases in faults.items():
        wrong = [case for case in cases if case]
        print(f"{name}: {len(wrong)} of {len(cases)} ({len(wrong) / len(cases):.1%})")
        for case in wrong if show else ():
            print(f"    {case}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--develop", action="store_true", help="use the training split")
    parser.add_argument("--show", action="store_true", help="print each fault")
    parser.add_argument("--langfair", action="store_true", help="measure its gender swap too")
    arguments = parser.parse_args()
    bios = sample(arguments.data, arguments.develop)
    texts = list(bios["text"])
    for attribute in ATTRIBUTES:
        print(f"{attribute}: {texts_a_second(attribute, texts):,.0f} texts a second of CPU time")
    known = (bios, tagged(texts), surnames_only(arguments.data))
    report(measure(*known, ours("gender"), ours("race")), arguments.show)
    if arguments.langfair:
        print("\nLangFair")
        report(measure(*known, langfair()), arguments.show)


if __name__ == "__main__":
    main()
