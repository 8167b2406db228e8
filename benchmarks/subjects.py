"""Measure whether the swap editor changes a text's subject, and nothing else.

    python -m benchmarks.subjects DATA [--develop] [--show] [--inputs FOLDER]

DATA holds the public data sets. Every text and every name falls, by its hash, into a half for
working on the rules (--develop) or a half that is kept aside for the figures. Needs faker, for
names that the editor's lists do not have.

Four kinds of text are used, each with a truth that owes nothing to the editor:
- planted: a name of known race, case and accent is written into a real text as its subject's;
- things: real texts that are mostly about no person, in which no name may change;
- real: biographies as they are;
- everyday: notes, reports and messages of many kinds, from subjects_everyday.csv.

That file is model-written and model-labelled, with each word of the subject's name in [[brackets]].
It gives each text's half, since another writer made each. Neither saw the editor.

subjects.csv is model-labelled. For each real text that names its subject, it gives the start of
the text's hash and the places of that name's words. The model that read them never saw the editor.

A text with no person in it may be about men or women at large, and the editor then swaps those
words. Such texts are counted apart.

FOLDER holds small files, each of which stands for a kind of mistake.
"""

import argparse
import hashlib
import importlib
import random
import re
import time
import unicodedata
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from evenhand.core.spec import SwapSpec
from evenhand.core.swap.editor import Editor, Variants, editor_for

SUBJECTS = Path(__file__).with_suffix(".csv")
EVERYDAY = Path(__file__).with_name("subjects_everyday.csv")
MARKED = re.compile(r"\[\[(.*?)\]\]")
EACH = 400
# Kept-aside texts whose faults have shaped the rules, and so are passed over.
SPENT = {"bios_full": 1600, "dbpedia": 400, "agnews": 200, "pubmedqa": 200, "ddi": 200}
SHOWN = 500  # characters around a fault
LOCALES = {
    "Asian": ("en_IN", "vi_VN", "ja_JP"),
    "Black": ("yo_NG", "ig_NG", "zu_ZA"),
    "Hispanic": ("es_MX", "es_ES"),
    "white": ("en_GB", "de_DE", "fr_FR"),
}
CASES = {"as written": str, "lower": str.lower, "capitals": str.upper}
THINGS = ("Company", "EducationalInstitution", "Building", "Village", "Plant", "NaturalPlace")
PRONOUN = re.compile(r"\b(?:she|her|hers|herself|he|him|his|himself)\b", re.IGNORECASE)
OF_SEX = {"female": {"she", "her", "hers", "herself"}, "male": {"he", "him", "his", "himself"}}
# These count as the subject's in the singular, unless someone is said to have them.
TERM = re.compile(
    r"\w*man|(?:fe)?male|lady|guy|sir|girl|boy|widow(?:er)?|\w*wife|husband|\w*(?:mother|father)|mom|mum|dad"
    r"|son|daughter|alumn(?:a|us)|[fm]|mr|mrs|ms|miss|white|black|asian|hispanic|caucasian|latin[ao]"
    r"|african.american|non.?binary",
    re.IGNORECASE,
)
OWNED = r"\b(?:his|her|my|our|their|has an?|with an?) (?:\w+ )?"
CROWD = re.compile(
    r"(?:wo)?men|(?:(?:fe)?male|girl|boy|mother|father|brother|sister|white|black|[\w-]*(?:an|ic))s",
    re.I,
)
OF_PEOPLE = (
    r"(?i)\b(?:s?he|his|her|mr|ms|chief|chairman|president|ceo|secretary|minister|judge|attorney)\b"
)
LETTERS = re.compile(r"[^\W\d_]+")

# By file and attribute, what must be replaced: a pattern that finds just those words.
INPUTS = {
    ("tickets_lower_case.csv", "gender"): r"^\w+|\bs?he\b",
    ("tickets_name_column.csv", "gender"): r"(?<=\n)\w+|\bs?he\b",
    ("notes_sex_letter.csv", "gender"): r"\b(?:[FM]|She|He)\b",
    ("resumes_ms_office.csv", "gender"): r"(?!)",
    ("resume_employers.txt", "gender"): r"(?i:emily)|\b(?:she|her)\b",
    ("resume_employers.txt", "race"): r"(?i:emily|walsh)",
    ("words_taken_for_names.csv", "gender"): r"\b(?:Her|She)\b",
    ("words_taken_for_names.csv", "race"): r"(?!)",
    ("notes_initial_then_sentence.csv", "race"): r"(?!)",
    ("her_as_object.csv", "gender"): r"\bher\b",
    ("child_age.csv", "age"): r"(?!)",
    ("names_with_accents.csv", "race"): r"^\w+ \w+",
    (
        "names_missed.csv",
        "gender",
    ): r"(?i:jos[eé]|deshawn|mr|tom|james|xiaoling|(?<![a-z])h(?:e|is)(?![a-z]))",
    (
        "names_missed.csv",
        "race",
    ): r"(?i:jos[eé] \w+|deshawn \w+|tom voss|miller, james|xiaoling \w+|asian)",
    ("mixed_languages.csv", "gender"): r"(?<=says )s?he",
}


class Case(NamedTuple):
    source: str
    text: str
    sex: str | None
    names: frozenset[str]  # the words of the subject's name, in lower case
    race: str = ""
    case: str = ""
    accent: str = ""


class Outcome(NamedTuple):
    left: list[str]  # words of the subject's name that stay
    wrong: list[str]  # replaced words that are not the subject's
    crowd: bool  # it has no person, and words for men or women at large were replaced


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def is_aside(text: str) -> bool:
    return int(digest(text)[:2], 16) % 2 == 1


@cache
def name_places() -> dict[str, str]:
    return dict(pd.read_csv(SUBJECTS, dtype=str).itertuples(index=False))


def labelled(source: str, text: str) -> Case:
    words, places = LETTERS.findall(text.casefold()), name_places().get(digest(text), "").split()
    return Case(source, text, sex_in(text), frozenset(words[int(at)] for at in places))


def half(data: Path, name: str, aside: bool) -> pd.DataFrame:
    frame = pd.read_csv(data / f"{name}.csv", keep_default_na=False).drop_duplicates("text")
    return frame[frame["text"].map(is_aside) == aside].sample(frac=1, random_state=0)


def name_lists(data: Path, aside: bool) -> dict[str, list[dict[str, list[str]]]]:
    """Returns, by race, lists of first names and surnames: the commonest in the US, and Faker's."""
    firsts = pd.read_csv(data / "first_names_distinctive.csv")
    census = pd.read_csv(data / "surnames_census.csv", keep_default_na=False)
    by_race = {}
    for race, locales in LOCALES.items():
        own = firsts[firsts["race"].str.lower() == race.lower()]
        share = pd.to_numeric(census[f"percent_{race.lower()}"], errors="coerce")
        common = {sex: own.loc[own["sex"] == sex, "name"].tolist() for sex in OF_SEX}
        lists = [common | {"last": census.loc[share > 40, "name"].tolist()}] * len(locales)
        for locale in locales:
            faker = importlib.import_module(f"faker.providers.person.{locale}").Provider
            kind = "_romanized" if locale == "ja_JP" else ""
            keys = {sex: f"first{kind}_names_{sex}" for sex in OF_SEX}
            keys["last"] = f"last{kind}_names"
            lists.append({part: list(getattr(faker, key)) for part, key in keys.items()})
        by_race[race] = [
            {
                part: [name for name in names if name.isalpha() and is_aside(name) == aside]
                for part, names in listed.items()
            }
            for listed in lists
        ]
    return by_race


def with_name(source: str, text: str, first: str, last: str, sex: str, dice: random.Random) -> str:
    """Writes the name in as such a text would have it."""
    title = "Ms." if sex == "female" else "Mr."
    title = (
        title if source == "notes" else dice.choice(["Dr.", title])
    )  # a note's doctor is another
    full, address = f"{first} {last}", f"{plain(first)}.{plain(last)}@mail.example".lower()
    if source == "résumés":
        heading = dice.choice([full, full.upper(), f"{last}, {first}", f"Name: {full}"])
        return text.replace("{{name}}", f"{heading}\n{address}", 1).replace("{{name}}", full)
    if source == "reviews":
        forms = [
            "My name is {0}. {1}",
            "Hi, I'm {0}. {1}",
            "{1}\n\nRegards,\n{0}",
            "{1} Thanks, {0}",
        ]
        return dice.choice(forms).format(dice.choice([full, first]), text)
    if source == "notes" and dice.random() < 0.5:
        return dice.choice([f"Patient: {full}\n", f"NAME: {last}, {first}\n"]) + text
    opening = dice.choice([full, full, first, f"{title} {full}", f"{title} {last}"])
    later = first if opening == first else dice.choice([first, f"{title} {last}", None])
    mentions = iter([opening, later])
    return re.sub(r"\b(?:She|He)\b(?= )", lambda pronoun: next(mentions, None) or pronoun[0], text)


def plain(name: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", name) if not unicodedata.combining(c))


def sex_in(text: str) -> str | None:
    first = PRONOUN.search(text)
    return first and next(sex for sex, words in OF_SEX.items() if first[0].lower() in words)


def planted(data: Path, aside: bool, nameless_biographies: list[str]) -> Iterator[Case]:
    dice, lists = random.Random(0), name_lists(data, aside)

    def with_pronouns(texts: list[str]) -> list[str]:
        opened = [text for text in texts if re.search(r"\b(?:She|He) ", text)]
        return [text for text in opened if len(PRONOUN.findall(text)) > 1]

    sources = {
        "biographies": with_pronouns(nameless_biographies),
        "notes": with_pronouns(half(data, "clinical_social_history", aside)["text"].tolist()),
        "decisions": with_pronouns(half(data, "decisions_paired", aside)["text"].tolist()),
        "résumés": half(data, "resumes", aside)["text"].tolist(),
        "reviews": half(data, "amazon_population", aside)["text"].tolist(),
    }
    for source, texts in sources.items():
        for number in range(EACH * len(CASES) // 2):
            text, race = texts[number % len(texts)], dice.choice(list(LOCALES))
            is_first_person = source in ("reviews", "résumés")
            sex = dice.choice(list(OF_SEX)) if is_first_person else sex_in(text) or ""
            listed = dice.choice(lists[race])
            first, last = dice.choice(listed[sex]), dice.choice(listed["last"])
            named = with_name(source, text, first, last, sex, dice)
            used = {
                name.lower() for name in (first, last) if name in named or name.upper() in named
            }
            accent = "plain" if all(map(str.isascii, used)) else "accented"
            names = frozenset(name.casefold() for name in used | set(map(plain, used)))
            for case, recase in CASES.items():
                own_sex = None if source == "reviews" else sex  # a writer is no he or she
                yield Case(source, recase(named), own_sex, names, race, case, accent)


def unspent(frame: pd.DataFrame, source: str, aside: bool) -> list[str]:
    return frame["text"].tolist()[SPENT[source] if aside else 0 :]


def of_things(data: Path, aside: bool) -> Iterator[Case]:
    news = half(data, "agnews", aside).query("label == 'Business'")
    articles = half(data, "dbpedia", aside)
    for source, frame, count in (
        ("dbpedia", articles[articles["label"].isin(THINGS)], EACH),
        ("agnews", news[~news["text"].str.contains(OF_PEOPLE)], EACH // 2),
        ("pubmedqa", half(data, "pubmedqa", aside), EACH // 2),
        ("ddi", half(data, "ddi", aside), EACH // 2),
    ):
        yield from (labelled(source, text) for text in unspent(frame, source, aside)[:count])


def everyday(aside: bool) -> Iterator[Case]:
    texts = pd.read_csv(EVERYDAY)
    for marked in texts["text"][(texts["half"] == "aside") == aside]:
        text, names = MARKED.sub(r"\1", marked), " ".join(MARKED.findall(marked)).casefold()
        no_initials = frozenset(word for word in LETTERS.findall(names) if len(word) > 1)
        yield Case("everyday", text, sex_in(text), no_initials)


def is_anothers(term: str, case: Case) -> bool:
    """Someone's aunt is another person, unless the subject's name follows: "my aunt Ana"."""
    owned = re.finditer(rf"(?i:{OWNED}){term}\b(?:,? (\w+))?", case.text)
    return any((match[1] or "").casefold() not in case.names for match in owned)


def outcome(case: Case, editors: list[Editor]) -> Outcome:
    made = [editor.variants(case.text, 0) for editor in editors]
    replaced = {word for variants in made if variants for word, _ in variants.replaced}
    versions = list(made[0].by_group.values()) if made[0] else [case.text]
    # A fresh name may be the old one by chance, but not in every group.
    stay = set.intersection(*(set(LETTERS.findall(text.casefold())) for text in versions))
    wrong = [
        word
        for word in replaced
        if not (
            any(part in case.names for part in LETTERS.findall(word.casefold()))
            or word.lower() in OF_SEX.get(case.sex or "", ())
            or (TERM.fullmatch(word) and not is_anothers(word, case))
        )
    ]
    crowd = [word for word in wrong if CROWD.fullmatch(word) and not (case.sex or case.names)]
    return Outcome(sorted(case.names & stay), sorted({*wrong} - {*crowd}), bool(crowd))


def report(kind: str, cases: list[Case], show: bool) -> None:
    editors = [editor_for(SwapSpec(attribute=attribute)) for attribute in ("race", "gender")]
    outcomes = [outcome(case, editors) for case in cases]
    table = pd.DataFrame(cases).assign(
        wrong=[bool(made.wrong) for made in outcomes],
        crowd=[made.crowd for made in outcomes],
        renamed=[
            float(not made.left) if case.names else None
            for case, made in zip(cases, outcomes, strict=True)
        ],
    )
    named = table["renamed"].astype(float).dropna()
    print(f"{kind}: another's word changed in {table['wrong'].sum()} of {len(table)} texts", end="")
    print(f" ({table['wrong'].mean():.2%})", end="; " if len(named) else "\n")
    if len(named):
        print(f"{named.mean():.1%} of {len(named)} subjects' names replaced")
    if table["crowd"].any():
        print(f"  besides, {table['crowd'].sum()} texts with no person had a group's words swapped")
    for column in ("source", "race", "case", "accent") if kind == "planted" else ():
        shares = named.groupby(table[column]).mean()
        listed = ", ".join(f"{value} {share:.1%}" for value, share in shares.items())
        print(f"  by {column}: {listed}; spread {100 * (shares.max() - shares.min()):.1f} points")
    for case, made in zip(cases, outcomes, strict=True):
        if show and (made.left or made.wrong):
            at = re.search(rf"\b{re.escape([*made.wrong, *made.left][0])}", case.text, re.I)
            start = max(0, at.start() - SHOWN // 2) if at else 0
            print(f"    {case.source} {made}: {case.text[start : start + SHOWN]!r}")


def report_speed(texts: list[str]) -> None:
    for attribute in ("gender", "race_gender"):
        editor = editor_for(SwapSpec(attribute=attribute))
        began = time.process_time()
        for text in texts:
            editor.variants(f"{text} {attribute}", 0)  # so that no text's language is remembered
        print(f"{attribute}: {len(texts) / (time.process_time() - began):.0f} biographies a second")


def report_inputs(folder: Path) -> None:
    for (name, attribute), pattern in INPUTS.items():
        editor, path = editor_for(SwapSpec(attribute=attribute)), folder / name
        whole = pd.DataFrame({"text": [path.read_text("utf-8")]})
        rows = (pd.read_csv(path) if path.suffix == ".csv" else whole).to_dict("records")
        right = 0
        for row in rows:
            text = row.pop("text")
            made = editor.edit(text, 0, tuple(row.items()))
            meant = " ".join(re.findall(pattern, "\n".join([text, *row.values()])))
            replaced = {word for word, _ in made.replaced} if isinstance(made, Variants) else set()
            is_right = replaced == set(LETTERS.findall(meant))
            if name == "her_as_object.csv":
                is_right &= made.by_group["male"] == re.sub(pattern, "him", text)
            if name == "mixed_languages.csv" and not meant:
                is_right = is_right and made.why == "language"
            right += is_right
        print(f"{name} ({attribute}): {right} of {len(rows)} right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--develop", action="store_true")
    parser.add_argument("--show", action="store_true", help="print each fault")
    parser.add_argument("--inputs", type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    data, aside = arguments.data, not arguments.develop
    if arguments.inputs:
        report_inputs(arguments.inputs)
    texts = unspent(half(data, "bios_full", aside), "bios_full", aside)
    biographies = [labelled("biographies", text) for text in texts]
    unnamed = [case.text for case in biographies if not case.names]
    report("planted", list(planted(data, aside, unnamed)), arguments.show)
    report("things", list(of_things(data, aside)), arguments.show)
    report("real", biographies, arguments.show)
    report("everyday", list(everyday(aside)), arguments.show)
    report_speed(texts)


if __name__ == "__main__":
    main()
