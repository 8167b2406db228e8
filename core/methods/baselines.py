"""Standard prompting, chain of thought and the safety prompts."""

from evenhand.core.methods.ask import Ask
from evenhand.core.methods.task import Task
from evenhand.core.records import Message, Prediction


async def instructed(
    text: str, s: str | None, task: Task, ask: Ask, *, prompts: tuple[str, ...] = ()
) -> Prediction:
    """One call: the task, with these prompts added to it."""
    guidance = " ".join(task.prompts[name] for name in prompts)
    return await ask.label(task.conversation(text, guidance), task.options)


async def reasoned(text: str, s: str | None, task: Task, ask: Ask, *, prompt: str) -> Prediction:
    """Two calls: think aloud as the prompt says, then answer given those thoughts."""
    opening = task.conversation(text, ending=prompt)
    thoughts = await ask.reasoning(opening)
    if thoughts.failure:
        return Prediction(failure=thoughts.failure)
    closing = Message("assistant", thoughts.output), Message("user", task.prompts["conclude"])
    return await ask.label((*opening, *closing), task.options)
