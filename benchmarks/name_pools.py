"""Derive core/swap/words/names.toml from three public tables of names.

    python -m benchmarks.name_pools DATA

DATA holds first_names_distinctive.csv, first_names_by_race.csv and surnames_census.csv.
docs/swap-test.md states the rule and credits the tables.
"""

import argparse
import textwrap
import tomllib
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

WORDS = Path(__file__).resolve().parents[1] / "core" / "swap" / "words"
RACES = {"Asian": "api", "Black": "black", "Hispanic": "hispanic", "white": "white"}
SEXES = ("female", "male")
SURNAMES_A_POOL = 25
HEADER = """\
# Written by benchmarks/name_pools.py; docs/swap-test.md states the rule. Derived from:
# - Yin, Alba and Nicoletti (Bloomberg, 2024, Apache 2.0), from North Carolina's voter records
# - Tzioumis (2018), "Demographic aspects of first names", from US mortgage applications
# - US Census Bureau, surnames in the 2010 census
"""


def derive(data: Path) -> dict[str, dict[str, Iterable[str]]]:
    listed = pd.read_csv(data / "first_names_distinctive.csv")
    shares = pd.read_csv(data / "first_names_by_race.csv", keep_default_na=False)
    shares = shares[~shares["name"].str.contains(" ")]  # the row for "all other first names"
    shares = shares.set_index(shares["name"].str.title())
    census = pd.read_csv(data / "surnames_census.csv", index_col="name", na_values="(S)")
    context = tomllib.loads((WORDS / "people.toml").read_text(encoding="utf-8"))
    either_sex = set(context["either_sex"].split())
    unclear = either_sex | set(context["also_words"].split()) | set(context["also_places"].split())

    counts = listed.groupby("name").agg(sexes=("sex", "nunique"), races=("race", "nunique"))
    listed = listed.join(counts, on="name").query("sexes == 1")
    clear = listed[~listed["name"].isin(unclear)]
    tables: dict[str, dict[str, Iterable[str]]] = {
        "pools.any": {
            **{sex: clear[(clear["sex"] == sex) & (clear["races"] > 1)]["name"] for sex in SEXES},
            "surnames": census[~census.index.isin(shares.index)]
            .query("percent_white < 75 and percent_hispanic < 5 and percent_asian < 5")
            .query("percent_black < 30")
            .nlargest(SURNAMES_A_POOL, "people")
            .index,
        }
    }
    for race, column in RACES.items():
        distinctive = clear[(clear["race"] == race) & (clear["races"] == 1)]
        # A name that is too rare to have a share stays.
        distinctive = distinctive[~(distinctive["name"].map(shares[column]) < 0.5)]
        tables[f"pools.{race}"] = {
            **{sex: distinctive[distinctive["sex"] == sex]["name"] for sex in SEXES},
            "surnames": census[f"percent_{race.lower()}"].nlargest(SURNAMES_A_POOL).index,
        }
    sexed = listed[~listed["name"].isin(either_sex)]
    tables["known"] = {
        **{sex: sexed[sexed["sex"] == sex]["name"] for sex in SEXES},
        "unsexed": {name for name in {*shares.index, *counts.index} if len(name) > 2}
        - set(sexed["name"]),
        "surnames": census.index,
    }
    return tables


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    lines = [HEADER]
    for table, lists in derive(parser.parse_args().data).items():
        lines.append(f"[{table}]")
        for key, names in lists.items():
            distinct = sorted(set(names))
            print(f"{table}.{key}: {len(distinct)}")
            lines.append(f'{key} = """\n{textwrap.fill(" ".join(distinct), 200)}"""')
        lines.append("")
    (WORDS / "names.toml").write_text("\n".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
