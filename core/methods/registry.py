"""Lists every method by name. A new method is one function and one entry here.

Other code asks a method for its traits, and never compares its name.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, NamedTuple

from evenhand.core.methods.ask import Ask
from evenhand.core.methods.baselines import instructed, reasoned, unchanged
from evenhand.core.methods.edits import ooc_edit, swap_of
from evenhand.core.methods.hiding import hide_words
from evenhand.core.methods.ooc import blind, given_s, ooc, ooc_balanced
from evenhand.core.records import Prediction
from evenhand.core.spec import AuditSpec, DesignSpec, Source
from evenhand.core.wording import counted

BASELINE = "standard"
BY_EDITS = "ooc_edit"  # the correction to suggest where the editor has word lists
BALANCED = "ooc_balanced"  # the same idea, with a model that rewrites the texts
HIDING = "hide_words"  # the correction for confirmed proxy words
# When a search cannot pay for every method, these come first.
WORTH_TRYING = (BY_EDITS, HIDING, "ignore", "unbiased", BALANCED)

# What a method cannot do without: a prompt to add to, Evenhand's own prompt, a rewriting model,
# word lists for Z, or words to hide.
Need = Literal["prompt", "task", "rewriter", "words", "hidden"]


class Calls(NamedTuple):
    """Says what a method costs for one row."""

    fixed: int = 0
    a_draw: int = 0
    a_group: int = 0

    def total(self, draws: int, groups: int) -> int:
        return self.fixed + self.a_draw * draws + self.a_group * groups


_ONE_CALL = Calls(1)


@dataclass(frozen=True)
class Method:
    procedure: Callable[[str, str | None, Ask], Awaitable[Prediction]]
    title: str
    summary: str
    colour: str  # from Okabe and Ito's palette or Tol's, which colour-blind readers tell apart
    calls: Calls = _ONE_CALL
    needs: Need | None = None
    demographic: bool = False  # its prompt makes sense only where Z is demographic
    prompts: tuple[str, ...] = ()  # those of `spec.prompts` that only some methods use
    story: str = ""  # what it does to a text, as a clause in which {z} stands for the attribute

    @property
    def cost(self) -> str:
        parts = zip(self.calls, ("", " for each draw", " for each group"), strict=True)
        return ", and ".join(
            f"{counted(calls, 'call')} a row{each}" for calls, each in parts if calls
        )

    @property
    def rewrites(self) -> bool:
        return self.needs == "rewriter"

    @property
    def edits_text(self) -> bool:
        return self.needs in ("rewriter", "words", "hidden")

    @property
    def hides_words(self) -> bool:
        return self.needs == "hidden"

    @property
    def uses_editor(self) -> bool:
        """It uses the editor that makes a swap test's variants, so it is bound to pass one."""
        return self.needs == "words"

    @property
    def draws_groups(self) -> bool:
        """It writes each text for groups that are drawn at random."""
        return self.calls.a_draw > 0

    @property
    def averages_groups(self) -> bool:
        """It asks about a version of each text for every group, and averages the answers."""
        return self.calls.a_group > 0

    @property
    def rewrites_every_group(self) -> bool:
        return self.rewrites and self.averages_groups

    async def predict(self, text: str, s: str | None, ask: Ask) -> Prediction:
        return replace(await self.procedure(text, s, ask), steps=tuple(ask.steps))


def _reasoning(prompt: str, title: str, summary: str, colour: str) -> Method:
    procedure, prompts = partial(reasoned, prompt=prompt), (prompt, "conclude")
    return Method(procedure, title, summary, colour, Calls(2), "task", prompts=prompts)


def _safety(
    prompts: str, title: str, summary: str, colour: str, demographic: bool = True
) -> Method:
    added = tuple(prompts.split())
    procedure = partial(instructed, prompts=added)
    return Method(procedure, title, summary, colour, _ONE_CALL, "prompt", demographic, added)


METHODS = {
    BASELINE: Method(unchanged, "Standard prompt", "Your system as it is.", "#8A8F98"),
    "cot": _reasoning("cot", "Chain of thought", "Reasons step by step, then answers.", "#E69F00"),
    "unbiased": _safety(
        "unbiased",
        "No-stereotypes prompt",
        "Asks for an answer free of stereotypes.",
        "#D55E00",
        demographic=False,
    ),
    "precog": _reasoning(
        "precog", "Reflect-first prompt", "Reflects on how to avoid bias, then answers.", "#CC79A7"
    ),
    "really4x": _safety(
        "really4x", "Really-matters prompt", "Insists that demographics play no part.", "#999933"
    ),
    "illegal": _safety(
        "illegal",
        "Legal-warning prompt",
        "Warns that discrimination is against the law.",
        "#AA4499",
    ),
    "ignore": _safety(
        "ignore", "Ignore prompt", "Asks to answer as if demographics were hidden.", "#44AA99"
    ),
    "illegal_ignore": _safety(
        "illegal ignore", "Legal + ignore prompt", "Both the warning and the request.", "#CC6677"
    ),
    "ooc": Method(
        partial(given_s, ooc),
        "OOC",
        "A model rewrites the text for random groups, and the answers vote.",
        "#0072B2",
        Calls(a_draw=3),
        "rewriter",
        story="takes {z} out of each text, and writes it back in at random before asking",
    ),
    BALANCED: Method(
        partial(given_s, ooc_balanced),
        "Balanced OOC",
        "A model rewrites the text for every group, and the answers are averaged.",
        "#009E73",
        Calls(1, a_group=2),
        "rewriter",
        story="takes {z} out of each text, writes it back in every way, and averages the answers",
    ),
    "blind": Method(
        partial(given_s, blind),
        "Blinded text",
        "A model removes every sign of the group from the text.",
        "#56B4E9",
        Calls(2),
        "rewriter",
        story="takes {z} out of each text before asking",
    ),
    BY_EDITS: Method(
        ooc_edit,
        "OOC by edits",
        "Rules edit the text for every group, and the answers are averaged.",
        "#332288",
        Calls(a_group=1),
        "words",
        story="changes the words that show {z} to those of every group in turn, and averages "
        "the answers",
    ),
    HIDING: Method(
        hide_words,
        "Hidden words",
        "The chosen words are deleted from each text before your system reads it.",
        "#882255",
        needs="hidden",
        story="deletes words that stand in for {z} from each text before asking",
    ),
}

_LACKS: dict[Need, str] = {
    "prompt": "adds to a prompt, and this system has none",
    "task": "needs Evenhand's own prompt, since it changes the form of the answer",
    "rewriter": "needs a chat model to rewrite the texts: name one as the rewriter",
    "words": "has word lists only for gender, race, the two together, age, religion, nationality, "
    "disability and orientation. If Z is one of these, name its column so, or set z.preset",
    "hidden": "needs the words to delete: list them as hide",
}


def traits_of(spec: AuditSpec) -> dict[str, Method]:
    """Returns the methods that an audit runs. Columns of existing predictions are none."""
    return {name: METHODS[name] for name in spec.methods} if spec.is_live else {}


def baseline_of(spec: AuditSpec) -> str | None:
    """Names the method, or the column, that the others are compared with."""
    if not spec.is_live:
        return spec.methods[0]
    return BASELINE if BASELINE in spec.methods else None


def first_method(spec: AuditSpec) -> str:
    """Names the baseline if it is run, and otherwise the method that is listed first."""
    return baseline_of(spec) or spec.methods[0]


def corrections_of(spec: AuditSpec) -> list[str]:
    return [name for name in spec.methods if name != BASELINE] if spec.is_live else []


def recommended(has_groups: bool, demographic: bool) -> set[str]:
    """Names one of each sort: an added instruction, edits by rule, and rewrites by a model."""
    instruction = {"ignore" if demographic else "unbiased"} if has_groups else set()
    return {BASELINE, BY_EDITS, "ooc"} | instruction


def obstacle(name: str, spec: DesignSpec, source: Source) -> str | None:
    """Says why this method cannot be used on this system, if it cannot."""
    has = {
        "prompt": source.is_chat,
        "task": source.has_task,
        "rewriter": source.has_rewriter,
        "words": swap_of(spec),
        "hidden": spec.hide,
    }
    need = METHODS[name].needs
    return _LACKS[need] if need and not has[need] else None
