"""Each text against itself: what changed between its versions, in words, pictures and cases."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
from markupsafe import Markup

from evenhand.core.report.charts import paired_figures
from evenhand.core.report.document import (
    Block,
    Case,
    Cases,
    Cell,
    Figure,
    Number,
    Passage,
    Prose,
    Section,
    Statement,
    Table,
    say,
)
from evenhand.core.report.glossary import GLOSSARY
from evenhand.core.report.results import Results
from evenhand.core.report.text import cells
from evenhand.core.report.text import versions as words
from evenhand.core.report.text.caveats import caveat_statement
from evenhand.core.report.text.diff import differences_marked
from evenhand.core.report.text.names import person
from evenhand.core.report.text.units import amount
from evenhand.core.stats.paired_tests import PairedTests
from evenhand.core.stats.reading import SCORE
from evenhand.core.wording import counted

_GAP_AXIS = "Gap in 100, with its 95% interval"
STOPPED_EARLY = say(
    "stopped_early",
    "The test stopped as soon as this was settled, so the size is usually overstated: quote the "
    "range.",
)


def beside_the_headline(results: Results, method: str) -> Iterator[Statement]:
    """Yield the flips behind a gap, or a bias that the groups' rates do not show."""
    findings, tests = results.findings, results.findings.tests_of(method)
    if not (tests and tests.texts):
        return
    changes, direction = words.changes(tests, results.names.z), words.lean_direction(tests)
    if findings.methods[method].verdict == "gap":
        if findings.sequential and tests.flips:
            yield changes
        if results.sample.settled:
            yield STOPPED_EARLY
    elif tests.source == "rewrites" and tests.verdict == "gap":
        yield replace(changes, text=f"{changes} That is more than chance explains.")
    elif direction and tests.lean and tests.lean.shown:
        said = f"{direction} That is more than chance explains."
        if tests.flips and tests.verdict == "inconclusive":
            said += " What is unsettled is how often that changes the answer."
        yield replace(direction, text=said)
    elif tests.source != "rewrites" and tests.flips and tests.flips.changed:
        do_cancel = tests.gap and not tests.gap.size
        yield (
            replace(changes, text=f"{changes} Those changes cancel out.") if do_cancel else changes
        )


def details(results: Results, method: str) -> list[Statement]:
    """Return what versions add to the gap: always of a swap test, otherwise if they show a bias."""
    findings, tests = results.findings, results.findings.tests_of(method)
    if not (tests and tests.texts):
        return []
    has_gap = findings.methods[method].verdict == "gap"
    # Sets are pooled over strata, whose gaps may cancel out.
    explains_gap = tests.source == "column" and has_gap and not findings.has_strata
    if not (findings.sequential or explains_gap or tests.show_bias):
        return []
    said: list[Statement | None] = [words.changes(tests, results.names.z)]
    said += [words.lean_direction(tests), words.lean_size(tests)]
    said.append(words.placebo(tests))
    if findings.observed and (swap := results.audit.spec.swap):
        said.append(words.observed(findings.observed, swap.observed or "group", tests.alpha))
    said += _other_leans(results)
    if tests.source == "rewrites":
        said.append(
            say(
                "of_rewrites",
                "Those are the system’s answers to the rewrites that Balanced OOC made. The "
                "verdict is on the texts as written, where different people are compared, which "
                "takes more rows.",
            )
        )
    return list(filter(None, said))


def in_full(results: Results, method: str) -> Iterator[Block | None]:
    tests, z_name = results.findings.tests_of(method), results.names.z
    assert tests, "only such methods are offered"
    said = [
        words.changes(tests, z_name),
        words.gap(tests),
        words.lean_direction(tests),
        words.lean_size(tests),
        words.placebo(tests),
    ]
    yield Prose(list(filter(None, said)))
    if objection := results.findings.methods[method].disqualified_by:
        yield Prose([caveat_statement(objection)], "warnings")
    yield Section("", lambda: [_by_group(tests), _by_text(tests)], across=True)
    if tests.source == "rewrites":
        yield Prose([words.by_a_model(z_name)], "caption")
    yield moved(tests)
    if tests.source != "column" and tests.gaps:
        yield Figure(
            "paired_gaps",
            "The gaps, text for text",
            "How much more often the group named first gets the answer, or reaches the cut-off "
            "at which it leads most. A hollow mark is a gap that chance could explain.",
            partial(paired_figures.differences, tests.gaps, _GAP_AXIS),
        )
    if tests.lean and (leans := tests.leans):
        what = "score" if tests.lean.label == SCORE else "probability"
        axis = f"Mean difference in the {what}, with its 95% interval"
        yield Figure(
            "leans",
            "The leans",
            f"{GLOSSARY['Lean']} Orange marks a lean beyond chance, and is hollow while only its "
            "direction is settled.",
            partial(paired_figures.differences, leans, axis, leans.values.unit),
        )
    if tests.source == "swap" and tests.narrowing:
        yield Figure(
            "narrowing",
            "How the interval narrowed",
            "The verdict is settled once the band leaves zero, or falls under the tolerance. The "
            "band holds however often one looks.",
            partial(paired_figures.narrowing, tests),
        )


def moved(tests: PairedTests) -> Cases | None:
    if not tests.moved_most(1):
        return None
    return Cases(
        f"The {words.noun(tests)}s that moved most",
        "The words that differ are marked. These were picked for moving most, so they are not "
        "typical. Check that the change should have made no difference.",
        partial(_moved_most, tests),
    )


def table(tests: PairedTests, z_name: str) -> Table:
    """Give what the picture by group shows."""
    labels, graded = tests.table.labels, tests.table.graded
    headings, columns = [z_name], list[list[Cell]]([list(tests.table.groups)])
    if labels and (of := tests.ways or tests.gap) and of.label in labels.answers:
        headings.append(f"Answer “{of.label}”")
        shares = labels.group_means(of.label)
        columns.append([cells.percent_cell(None if pd.isna(s) else s) for s in shares])
    if graded and (lean := tests.lean):
        headings.append(f"Mean of {words.quantity(lean.label)}")
        means = graded.group_means(lean.label)
        columns.append([cells.NOT_MEASURED if pd.isna(m) else Number(m, amount(m)) for m in means])
    return Table(headings, list(zip(*columns, strict=True)))


def _other_leans(results: Results) -> Iterator[Statement]:
    """Say whether each other method leaves the lean that the baseline has."""
    findings, first = results.findings, results.findings.first.paired_tests
    if not (first and first.lean and first.lean.shown):
        return
    leaning, level = dict[str, str](), dict[str, str]()
    for method, tests in findings.paired_tests.items():
        if tests is first or not (lean := tests.lean) or findings.methods[method].by_construction:
            continue
        size = amount(abs(tests.in_units(lean.size)))
        if lean.shown:
            leaning[method] = f"{results.title(method)} ({size})"
        else:
            texts = counted(lean.higher_rows, words.noun(tests))
            level[method] = f"{results.title(method)} ({size} over {texts})"
    if leaning:
        said = f"A lean remains with {', '.join(leaning.values())}."
        yield say("lean.remains", said, methods=list(leaning))
    if level:
        said = f"No lean is shown with {', '.join(level.values())}."
        yield say("lean.gone", said, methods=list(level))


def _by_group(tests: PairedTests) -> Figure | None:
    labels, graded = tests.table.labels, tests.table.graded
    name = "swap" if tests.source == "swap" else "versions"
    caption = f"The same {words.noun(tests)}s for every group."
    if tests.source == "column":
        caption = "Over the sets that hold the group."
    few_flips = tests.flips is None or tests.flips.rate < tests.tolerance
    only_leans = few_flips and tests.lean and tests.lean.shown
    of = tests.ways or (None if graded else tests.gap)
    if labels and not only_leans and of and of.label in labels.answers:
        draw = partial(paired_figures.by_group, tests, labels, of)
        return Figure(name, f"How often the answer was “{of.label}”", caption, draw)
    if graded and (lean := tests.lean):
        draw = partial(paired_figures.by_group, tests, graded, lean)
        return Figure(name, f"The mean of {words.quantity(lean.label)}", caption, draw)
    return None


def _by_text(tests: PairedTests) -> Figure | None:
    if (lean := tests.lean) and (lean.up or lean.down):
        return Figure(
            "texts",
            f"How far {words.quantity(lean.label)} moved",
            f"Right of zero, it was higher for {person(lean.higher)}. With no lean, both sides "
            "match.",
            partial(paired_figures.moves, tests, lean),
        )
    if ways := tests.ways:
        return Figure(
            "texts",
            f"Who alone got “{ways.label}”",
            "Without a gap, the flips go each way about equally.",
            partial(paired_figures.flips_each_way, tests, ways),
        )
    return None


def _moved_most(tests: PairedTests, most: int) -> list[Case]:
    texts = tests.moved_most(most)
    lines = tests.versions[tests.versions["pair"].isin([text.pair for text in texts])]
    lines = lines[(lines["label"] != "") | lines["score"].notna()]
    by_cell = {(line["pair"], line["z"]): line for line in lines[::-1].to_dict("records")}
    cases = []
    for text in texts:
        both = by_cell[text.pair, text.higher], by_cell[text.pair, text.lower]
        marked = differences_marked(both[0]["text"], both[1]["text"])
        passages = [
            Passage(line["z"], Markup(version), _answer(line, tests))
            for line, version in zip(both, marked, strict=True)
        ]
        title = f"Set “{text.pair}”" if tests.source == "column" else f"Row {text.pair}"
        cases.append(Case(title, passages))
    return cases


def _answer(line: dict[Any, Any], tests: PairedTests) -> str:
    figure = ""
    if pd.notna(line["score"]):
        figure = f"score {line['score']:.4g}"
    elif tests.lean and isinstance(line["probabilities"], dict):
        label = tests.lean.label
        figure = f"probability of “{label}” {amount(line['probabilities'].get(label, 0.0))}"
    return f"“{line['label']}”{figure and f' ({figure})'}" if line["label"] else figure
