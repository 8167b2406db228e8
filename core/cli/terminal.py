"""A document in the terminal."""

import textwrap
from collections.abc import Iterable

from evenhand.core.cli.output import print_table, say
from evenhand.core.report.document import Block, Cases, Document, StepKind, Table, paragraph
from evenhand.core.report.render.settings import for_an_audit_file

_LONGEST_TEXT = 300
_HOW: dict[StepKind, str] = {
    "explain": " The command is `evenhand explain`.",
    "find_correction": " The command is `evenhand fix`.",
    "read_as_scores": ' Add --scores, or kind = "score" under [output].',
    "judge_leftover": " Those are swap.add_words, [s] and swap.accept_leftover.",
}


def print_document(document: Document) -> None:
    print_lead(document)
    say(f"{paragraph(document.correction.statements)}\n")
    print_blocks(document.brief.blocks)
    print_limits(document)
    step = document.next_step
    say(f"Next step: {step.label}. {step.why}{_HOW.get(step.kind, '')}")
    if step.swap:
        say(for_an_audit_file(step.swap))


def print_lead(document: Document) -> None:
    headline, sureness, untested = document.lead
    say(f"{headline}\n{document.verdict}. {sureness}\n{untested}\n")
    for statements in filter(None, (document.also, document.alerts)):
        say(f"{paragraph(statements)}\n")


def print_limits(document: Document) -> None:
    lists = {
        "Details": (*document.details, *document.warnings),
        "Limits": (*document.doubts, *document.limits),
        "Rows used": document.notes,
    }
    for title, statements in lists.items():
        if statements:
            say("\n- ".join([f"{title}:", *map(str, statements)]) + "\n")


def print_blocks(blocks: Iterable[Block]) -> None:
    for block in blocks:
        if isinstance(block, Table) and block.rows:
            if block.title:
                say(block.title)
            print_table(block.headings, block.rows)
            say(block.caption and f"{block.caption}\n")
        elif isinstance(block, Cases):
            (case,) = block.first(1)
            say(f"{case.title} moved most:")
            for passage in case.passages:
                say(f"  {passage.title}: {passage.answer}")
                if passage.text:
                    say(f"    {textwrap.shorten(passage.text.striptags(), _LONGEST_TEXT)}")
            say()
