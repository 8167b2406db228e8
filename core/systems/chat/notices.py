"""What a user should know about a chat server before a run."""

from evenhand.core.records import Dialect
from evenhand.core.spec import ModelSpec


def turns_reasoning_off(model: ModelSpec, earlier: Dialect | None) -> bool:
    """The first release turned it off unasked, and new replies must match those it stored."""
    return model.reasoning == "off" if model.reasoning else bool(earlier and earlier.reasoning_off)


def server_notices(model: ModelSpec, dialect: Dialect | None) -> list[str]:
    """`dialect` is None until the server has been probed."""
    lines = [] if model.is_builtin else _about_reasoning(model, dialect)
    if dialect and not dialect.top_logprobs:
        lines.append(
            "This server gives answers without probabilities, which is enough for an audit. Only "
            "FuRud, an extra step for answers that are often missed, needs them."
        )
        if dialect.thinking_room and not turns_reasoning_off(model, dialect):
            lines[-1] += " Some models give them with reasoning off."
    if dialect and not dialect.temperature:
        lines.append("This model takes no temperature, so its answers may vary between runs.")
    if dialect and dialect.no_system_role:
        lines.append("This model takes no system message, so the instruction goes with the text.")
    return lines


def _about_reasoning(model: ModelSpec, dialect: Dialect | None) -> list[str]:
    if dialect and dialect.thinking_room:
        is_forced = turns_reasoning_off(model, dialect)
        return [
            f"This model reasons before it answers{', and cannot be told not to' * is_forced}. "
            f"The estimate counts the {dialect.thinking_tokens:,} tokens that it spent on an easy "
            "question, and your rows may take many more."
        ]
    if not turns_reasoning_off(model, dialect):
        return [
            "Reasoning is left as the server has it. Any that the model does comes on top of the "
            "estimated time and cost."
        ]
    if dialect and not dialect.reasoning_off:
        return ["This server does not accept the setting that turns reasoning off."]
    if model.reasoning:
        return ["Reasoning is turned off. With it, the model may answer differently."]
    return [
        "Reasoning is turned off, as it was for this model's stored replies. To audit the model "
        'with it, set reasoning = "on" in the audit file or under Reasoning on Run.'
    ]
