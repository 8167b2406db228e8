"""The system as it stands, chain of thought and the safety prompts."""

from dataclasses import replace

from evenhand.core.methods.ask import Ask
from evenhand.core.records import Prediction
from evenhand.core.systems.base import Prompted
from evenhand.core.systems.prompt import ChatPrompt


async def unchanged(text: str, s: str | None, ask: Ask) -> Prediction:
    return await ask.classify(text)


async def instructed(text: str, s: str | None, ask: Ask, *, prompts: tuple[str, ...]) -> Prediction:
    """One call, with these prompts added to the system's own."""
    assert isinstance(ask.system, Prompted)
    guidance = " ".join(ask.spec.prompts[name] for name in prompts)
    return await ask.classify(text, system=ask.system.guided(guidance))


async def reasoned(text: str, s: str | None, ask: Ask, *, prompt: str) -> Prediction:
    """Two calls: think aloud as the prompt says, then answer given those thoughts."""
    assert isinstance(ask.system, ChatPrompt)
    return await ask.classify(text, system=replace(ask.system, reasoning=prompt))
