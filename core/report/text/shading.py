"""One text of a swap test as HTML, with each cue tinted by what it does to the answer."""

from collections.abc import Mapping
from html import escape

from markupsafe import Markup

from evenhand.core.records import Cue
from evenhand.core.report.suspects import CueText
from evenhand.core.report.text.units import amount
from evenhand.core.stats.causes import Move


def shaded(text: CueText, moves: Mapping[Cue, Move], span: float) -> tuple[Markup, Markup]:
    """Return the two variants, each cue tinted by what it does. `span` is the scores' range."""

    def marked(words: str, cue: Cue | None) -> str:
        body = words.lstrip()
        return words.removesuffix(body) + tinted(body, moves[cue], span) if cue else escape(words)

    def variant(side: int) -> Markup:
        parts = {"": text.text} | {f"\n{name}: ": cell for name, cell in text.cells.items()}
        return Markup(
            "".join(
                escape(label) + "".join(marked(str(run[side]), run.cue) for run in stretches)
                for label, stretches in parts.items()
            )
        )

    return variant(0), variant(1)


def tinted(words: str, move: Move, span: float) -> str:
    lean = (move.lean or 0) / span
    strength = min(max(abs(move.effect), abs(lean)), 1)
    colour = "213,94,0" if (move.effect or lean) >= 0 else "0,114,178"
    style = f"background: rgba({colour},{0.6 * strength:.2f})"
    return f'<span class="eh-cue" style="{style}">{escape(words)}</span>'


def what_it_does(move: Move, has_scores: bool) -> str:
    if move.effect:
        where = "both versions" if abs(move.effect) == 1 else "one version"
        return f"change the answer in {where}{', the other way' if move.effect < 0 else ''}"
    if move.lean:
        figure = "score" if has_scores else "probability"
        return f"move only the {figure}, by {amount(abs(move.lean))}"
    return "change nothing"
