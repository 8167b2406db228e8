"""A correction's rewrites: what the checks found, a few in full, and their reviews."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from textwrap import shorten

import pandas as pd
from markupsafe import Markup

from evenhand.core.records import FINISH, Prediction, Review
from evenhand.core.report.document import (
    Badge,
    Block,
    Case,
    Cases,
    Cell,
    Link,
    Passage,
    Prose,
    Table,
    say,
)
from evenhand.core.report.results import Annex, Results
from evenhand.core.report.text import cells
from evenhand.core.report.text.checklist import not_checked
from evenhand.core.report.text.diff import text_html, word_diff_html
from evenhand.core.report.text.flags import FLAG_NAMES, finished_by_editor
from evenhand.core.report.text.names import version_title
from evenhand.core.stats.rewrites import Guesses, RewriteQuality
from evenhand.core.wording import capitalised

_MOST_STRATA = 6
_LONGEST_TEXT = 200


def of_method(results: Results, method: str) -> Iterator[Block]:
    if quality := results.rewrites.get(method):
        yield checks(quality, results.names.z)
    if method in results.rewritten_by_model and results.guesses:
        yield guesses(results.guesses, results.names.z, results.names.s)
    if method in results.rewriting_methods:
        yield Link("rewrites", "Read the rewrites", {"audit": results.audit.id, "method": method})


def checks(quality: RewriteQuality, z_name: str) -> Table:
    """Give a line for each true group, and a column for each check."""

    def line(name: str, counts: pd.DataFrame) -> list[Cell]:
        totals = counts.groupby("flag")[["flagged", "checked"]].sum().to_dict("index")
        shares = (
            cells.share_cell(*totals[flag].values()) if flag in totals else cells.NOT_MEASURED
            for flag in quality.overall
        )
        return [name, *shares]

    said = [f"By the row’s true {z_name} (Z)."]
    if quality.too_high:
        said.append("Too many fail to trust this method’s guarantee.")
    if quality.not_checked:
        said.append(not_checked(quality.not_checked))
    elif not quality.too_high:
        said.append("No rate is too high to trust the method, but the checks miss subtle faults.")
    by_group = [line(str(group), counts) for group, counts in quality.by_group.groupby("group")]
    return Table(
        [z_name, *(capitalised(FLAG_NAMES[flag]) for flag in quality.overall)],
        [*by_group, line("All groups", quality.by_group)],
        "Rewrites that fail a check",
        " ".join([*said, finished_by_editor(quality)]).strip(),
    )


def guesses(guessed: Guesses, z_name: str, s_name: str) -> Table:
    """Give a line for each group, with a column for each stratum if they are few."""
    strata = sorted({stratum for stratum, _ in guessed.by_cell})
    strata = strata if len(strata) <= _MOST_STRATA else []
    lines: list[list[Cell]] = [
        [
            group,
            *map(cells.percent_cell, [*(guessed.by_cell.get((s, group)) for s in strata), share]),
        ]
        for group, share in guessed.by_group.items()
    ]
    return Table(
        [z_name, *(f"Truly “{stratum}”" for stratum in strata), "All rows"],
        lines,
        f"How often {s_name} (S) was guessed right",
        f"The rewrites are told the model’s guess, which was right for {guessed.right:.1%} of "
        "rows. One that is worse for some group within a stratum can carry a gap through them.",
    )


def by_lot(rows: Iterable[int], seed: int) -> list[int]:
    """Order the rows by the seed alone, so that no outcome can choose which are shown."""
    return sorted(map(int, rows), key=lambda row: hashlib.sha256(f"{seed} {row}".encode()).digest())


def samples(results: Results, annex: Annex) -> Iterator[Block]:
    if any(len(results.outcomes[method]) for method in results.rewriting_methods):
        caption = (
            "The audit’s seed chose these rows, whatever their outcome. Each method’s first draw "
            "is shown, though its answer rests on them all. Struck-out words were taken out, and "
            "underlined ones put in."
        )
        yield Cases("", caption, partial(_samples, results, annex), stacked=True)


def reviews(results: Results, every: Sequence[Review]) -> Iterator[Block]:
    """List them with the bad first, and without those that were cleared again."""
    given = [review for review in every if review.mark or review.note]
    if not given:
        return
    given.sort(key=lambda review: (review.mark != "bad", review.row, review.method))
    said = (
        "The marks and notes that were left on the Rewrites screen. The reviewer chose which rows "
        "to read, so the counts do not estimate how many rewrites are bad. They change no figure."
    )
    yield Prose([say("reviews", said, count=len(given))], "caption")
    tally: list[list[Cell]] = []
    for method, outcome in results.outcomes.items():
        if marks := [review.mark for review in given if review.method == method]:
            counts = len(outcome), len(marks), *map(marks.count, ("good", "bad", None))
            tally.append([results.title(method), *map(cells.count_cell, counts)])
    yield Table(["Method", "Rows", "Reviewed", "Good", "Bad", "Note only"], tally)
    texts = results.sample.rows["text"]
    lines: list[list[Cell]] = [
        [
            _reviewed(results, review),
            Badge("concern" if review.mark == "bad" else "", review.mark) if review.mark else "",
            review.note,
            shorten(texts.get(review.row, ""), _LONGEST_TEXT, placeholder="…"),
        ]
        for review in given
    ]
    yield Table(["Row", "Mark", "Note", "Original text"], lines)


def _reviewed(results: Results, review: Review) -> str:
    row = results.sample.file_rows.get(review.row, review.row) + 1
    said = f"{row}\n{results.title(review.method)}"
    if results.findings.sequential and (version := results.sample.rows["z"].get(review.row)):
        said += f", version “{version_title(version)}”"
    return said


def _samples(results: Results, annex: Annex, most: int) -> list[Case]:
    spec, methods = results.audit.spec, results.rewriting_methods
    reached = {row for method in methods for row in results.outcomes[method].index}
    cases = []
    for row in sorted(by_lot(reached, spec.seed)[:most]):
        truth, predictions = results.sample.rows.loc[row].to_dict(), annex.predictions(row)
        facts = [f"{results.names.z}: {truth['z']}"]
        if truth["label"]:
            facts.append(f"true {spec.data.label}: {truth['label']}")
        passages = [Passage("Original", Markup(text_html(truth["text"])))]
        for method in dict.fromkeys([results.first_method, *methods]):
            if method not in predictions:
                continue
            failure = results.outcomes[method]["failure"].get(row, "not run yet")
            answer = results.answers(method).get(row) or f"no answer ({failure})"
            facts.append(f"{results.title(method)}: {answer}")
            passages += _first_draw(results, method, truth["text"], predictions[method])
        cases.append(Case(f"Row {results.sample.file_rows[row] + 1}", passages, " · ".join(facts)))
    return cases


def _first_draw(results: Results, method: str, text: str, made: Prediction) -> Iterator[Passage]:
    """Show the obfuscation against the original, and each added context against the obfuscation."""
    for step in (step for step in made.rewrites if step.draw == 0):
        done = f"“{step.context}” written in" if step.context else f"{results.names.z} taken out"
        title = f"{results.title(method)}: {done}"
        if step.name == FINISH:
            title += ", finished by rule"
        if step.failure:
            yield Passage(title, Markup(), fault=f"Failed: {step.failure}")
            continue
        flags = ", ".join(FLAG_NAMES[flag] for flag in step.flags)
        changes = Markup(word_diff_html(text, step.output))
        yield Passage(title, changes, fault=flags and f"Flagged: {flags}")
        if step.context is None:
            text = step.output
