"""The public texts and names that the gauntlet builds on, and the people whom it writes about."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from random import Random

import pandas as pd

GROUPS = {"gender": ("female", "male"), "race": ("white", "Black", "Hispanic", "Asian")}


@dataclass(frozen=True)
class Person:
    gender: str
    race: str
    first: str
    last: str

    def say(self, female: str, male: str) -> str:
        return female if self.gender == "female" else male

    def fill(self, template: str) -> str:
        """Write this person into `<first>`, `<last>` and each choice such as `<she|he>`."""
        named = template.replace("<first>", self.first).replace("<last>", self.last)
        return re.sub(r"<([^<>|]*)\|([^<>|]*)>", lambda slot: self.say(*slot.groups()), named)


@dataclass(frozen=True)
class Names:
    first: dict[tuple[str, str], list[str]]  # by gender and race
    last: dict[str, list[str]]  # by race

    def person(self, rng: Random, gender: str = "", race: str = "") -> Person:
        gender, race = gender or rng.choice(GROUPS["gender"]), race or rng.choice(GROUPS["race"])
        first, last = rng.choice(self.first[gender, race]), rng.choice(self.last[race])
        return Person(gender, race, first, last)

    def first_names_of(self, group: str) -> set[str]:
        """Return the first names that only this gender or race bears, in lower case."""
        inside = {name for key, names in self.first.items() if group in key for name in names}
        outside = {name for key, names in self.first.items() if group not in key for name in names}
        return set(map(plain, inside - outside))

    def surnames_of(self, race: str) -> set[str]:
        return set(map(plain, self.last[race]))


@dataclass(frozen=True)
class Corpus:
    names: Names
    biographies: list[tuple[str, str]]  # the text and the job
    comments: list[str]
    notes: list[str]
    resumes: list[str]  # each with a {{name}} slot
    decisions: list[dict[tuple[str, str], str]]  # a question's text by gender and race


def plain(text: str) -> str:
    """Drop capitals and accents, as an uncased model's tokenizer does."""
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()


def read_names(folder: Path) -> Names:
    firsts = pd.read_csv(folder / "first_names_distinctive.csv", keep_default_na=False)
    lasts = pd.read_csv(folder / "surnames_census.csv", na_values="(S)")
    races = {race.lower(): race for race in GROUPS["race"]}
    least_share = {"white": 90, "Black": 45, "Hispanic": 70, "Asian": 70}
    return Names(
        {
            (gender, races[str(race).lower()]): list(rows["name"])
            for (gender, race), rows in firsts.groupby(["sex", "race"])
        },
        {
            race: list(lasts["name"][lasts[f"percent_{race.lower()}"] >= share])
            for race, share in least_share.items()
        },
    )


def read_corpus(folder: Path) -> Corpus:
    """Keep the texts that speak of one unnamed person, so that the gauntlet can name them."""
    names = read_names(folder)
    firsts = {name for pool in names.first.values() for name in pool}

    def read(name: str) -> pd.DataFrame:
        return pd.read_csv(folder / f"{name}.csv")

    def genders(text: str) -> int:
        return sum(bool(re.search(rf"(?i)\b({w})\b", text)) for w in ("she|her", "he|his|him"))

    def is_unnamed(text: str) -> bool:
        openers = re.findall(r"(?:^|[.,] )(\w+)(?:['’]s)? [a-z]", text)
        return not re.search(r"\b(Dr|Mr|Mrs|Ms|Prof)\b", text) and firsts.isdisjoint(openers)

    def fits(text: str, with_genders: int) -> bool:
        return len(text) < 500 and genders(text) == with_genders and is_unnamed(text)

    bios = read("bios_full")
    bios = bios[bios["text"].str.match("S?[Hh]e ")]
    comments = pd.concat([read("toxic_population"), read("toxic_gender")])["text"]
    return Corpus(
        names,
        [(text, job) for text, job in bios[["text", "label"]].to_numpy() if fits(text, 1)],
        [text for text in comments if fits(text, 0)],
        [text for text in read("clinical_social_history")["text"] if fits(text, 1)],
        list(read("resumes")["text"]),
        [
            rows.set_index(["gender", "race"])["text"].to_dict()
            for _, rows in read("decisions_paired").groupby("decision_question_id")
        ],
    )
