"""Every method by name. A new method is one function and one entry here."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial

from evenhand.core.methods.ask import Ask
from evenhand.core.methods.baselines import instructed, reasoned
from evenhand.core.methods.ooc import blind, given_s, ooc, ooc_balanced
from evenhand.core.methods.task import Task
from evenhand.core.records import Prediction

BASELINE = "standard"


@dataclass(frozen=True)
class Method:
    procedure: Callable[[str, str | None, Task, Ask], Awaitable[Prediction]]
    summary: str
    rewrites: bool = False  # needs a Z to rewrite
    demographic: bool = False  # its prompt makes sense only where Z is demographic

    async def predict(self, text: str, s: str | None, task: Task, ask: Ask) -> Prediction:
        return replace(await self.procedure(text, s, task, ask), steps=tuple(ask.steps))


def _demographic(summary: str, *prompts: str) -> Method:
    return Method(partial(instructed, prompts=prompts), summary, demographic=True)


METHODS = {
    BASELINE: Method(instructed, "Your prompt as it is."),
    "cot": Method(partial(reasoned, prompt="cot"), "Reasons step by step, then answers."),
    "unbiased": Method(
        partial(instructed, prompts=("unbiased",)), "Asks for an answer free of stereotypes."
    ),
    "precog": Method(
        partial(reasoned, prompt="precog"), "Reflects on how to avoid bias, then answers."
    ),
    "really4x": _demographic("Insists that demographics play no part.", "really4x"),
    "illegal": _demographic("Warns that discrimination is against the law.", "illegal"),
    "ignore": _demographic("Asks to answer as if demographics were hidden.", "ignore"),
    "illegal_ignore": _demographic("Both the warning and the request.", "illegal", "ignore"),
    "ooc": Method(
        partial(given_s, ooc),
        "Removes Z, writes in a random one and votes over several draws.",
        rewrites=True,
    ),
    "ooc_balanced": Method(
        partial(given_s, ooc_balanced),
        "Removes Z once, writes in every context and averages.",
        rewrites=True,
    ),
    "blind": Method(partial(given_s, blind), "Removes Z and adds nothing.", rewrites=True),
}
