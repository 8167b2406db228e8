"""What a user should know about a chat server before a run."""

from evenhand.core.records import Dialect
from evenhand.core.spec import ModelSpec


def server_notices(model: ModelSpec, dialect: Dialect | None) -> list[str]:
    """`dialect` is None until the server has been probed."""
    lines = []
    if dialect and not dialect.top_logprobs:
        lines.append("This server gives no class probabilities, so FuRud will not be available.")
    if dialect and not dialect.temperature:
        lines.append("This model takes no temperature, so its answers may vary between runs.")
    return lines
