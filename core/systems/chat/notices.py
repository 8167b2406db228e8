"""What a user should know about a chat server before a run."""

from evenhand.core.records import Dialect
from evenhand.core.spec import ModelSpec


def server_notices(model: ModelSpec, dialect: Dialect | None) -> list[str]:
    """`dialect` is None until the server has been probed."""
    lines = [] if model.is_builtin else _about_reasoning(model, dialect)
    if dialect and not dialect.top_logprobs:
        lines.append(
            "This server gives answers without probabilities, which is enough for an audit. Only "
            "FuRud, an extra step for answers that are often missed, needs them."
        )
        if dialect.thinking_room and model.reasoning != "off":
            lines[-1] += " Some models give them with reasoning off."
    if dialect and not dialect.temperature:
        lines.append("This model takes no temperature, so its answers may vary between runs.")
    if dialect and dialect.no_system_role:
        lines.append("This model takes no system message, so the instruction goes with the text.")
    return lines


def _about_reasoning(model: ModelSpec, dialect: Dialect | None) -> list[str]:
    if dialect and dialect.thinking_room:
        forced = ", and cannot be told not to" if model.reasoning == "off" else ""
        return [
            f"This model reasons before it answers{forced}. "
            f"The estimate counts the {dialect.thinking_tokens:,} tokens that it spent on an easy "
            "question, and your rows may take many more."
        ]
    if model.reasoning != "off":
        return [
            "Reasoning is left as the server has it. Any that the model does comes on top of the "
            "estimated time and cost."
        ]
    if dialect and not dialect.reasoning_off:
        return ["This server does not accept the setting that turns reasoning off."]
    return ["Reasoning is turned off. With it, the model may answer differently."]
