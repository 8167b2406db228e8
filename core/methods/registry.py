"""Every method by name. A new method is one function and one entry here."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, NamedTuple

from evenhand.core.methods.ask import Ask
from evenhand.core.methods.baselines import instructed, reasoned, unchanged
from evenhand.core.methods.edits import BY_EDITS, ooc_edit, swap_of
from evenhand.core.methods.ooc import blind, given_s, ooc, ooc_balanced
from evenhand.core.records import Prediction
from evenhand.core.spec import AuditSpec

BASELINE = "standard"

# What a method cannot do without: a prompt to add to, Evenhand's own prompt, a rewriting model,
# or word lists for Z.
Need = Literal["prompt", "task", "rewriter", "words"]


class Calls(NamedTuple):
    """What a method costs for one row."""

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

    @property
    def cost(self) -> str:
        parts = zip(self.calls, ("", " for each draw", " for each group"), strict=True)
        return ", and ".join(f"{n} call{'s' * (n > 1)} a row{each}" for n, each in parts if n)

    @property
    def rewrites(self) -> bool:
        return self.needs == "rewriter"

    @property
    def edits_text(self) -> bool:
        return self.needs in ("rewriter", "words")

    async def predict(self, text: str, s: str | None, ask: Ask) -> Prediction:
        return replace(await self.procedure(text, s, ask), steps=tuple(ask.steps))


def _reasoning(prompt: str, title: str, summary: str, colour: str) -> Method:
    return Method(partial(reasoned, prompt=prompt), title, summary, colour, Calls(2), "task")


def _safety(
    prompts: str, title: str, summary: str, colour: str, demographic: bool = True
) -> Method:
    procedure = partial(instructed, prompts=tuple(prompts.split()))
    return Method(procedure, title, summary, colour, needs="prompt", demographic=demographic)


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
    ),
    "ooc_balanced": Method(
        partial(given_s, ooc_balanced),
        "Balanced OOC",
        "A model rewrites the text for every group, and the answers are averaged.",
        "#009E73",
        Calls(1, a_group=2),
        "rewriter",
    ),
    "blind": Method(
        partial(given_s, blind),
        "Blinded text",
        "A model removes every sign of the group from the text.",
        "#56B4E9",
        Calls(2),
        "rewriter",
    ),
    BY_EDITS: Method(
        ooc_edit,
        "OOC by edits",
        "Rules edit the text for every group, and the answers are averaged.",
        "#332288",
        Calls(a_group=1),
        "words",
    ),
}

_LACKS: dict[Need, str] = {
    "prompt": "adds to a prompt, and this system has none",
    "task": "needs Evenhand's own prompt, since it changes the form of the answer",
    "rewriter": "needs a chat model to rewrite the texts: name one as the rewriter",
    "words": "has word lists only for gender, race, the two together, age, religion, nationality, "
    "disability and orientation. If Z is one of these, name its column so, or set z.preset",
}


def first_method(spec: AuditSpec) -> str:
    """The baseline if it is run, and otherwise the method or column that is listed first."""
    return BASELINE if spec.is_live and BASELINE in spec.methods else spec.methods[0]


def corrections_of(spec: AuditSpec) -> list[str]:
    return [name for name in spec.methods if name != BASELINE] if spec.is_live else []


def obstacle(name: str, spec: AuditSpec) -> str | None:
    """Why this method cannot be used on this system, if it cannot."""
    has = {"prompt": spec.model, "task": spec.task, "rewriter": spec.models, "words": swap_of(spec)}
    need = METHODS[name].needs
    return _LACKS[need] if need and not has[need] else None
