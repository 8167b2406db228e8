"""What both runtimes do with a request before the model reads it."""

from dataclasses import replace

from evenhand.core.data.transcripts import SYSTEM_ROLES
from evenhand.core.records import Dialect, Message, Request

CONTEXT_TOKENS = 4096
DIALECT = Dialect(temperature=True, seed=True, top_logprobs=20, grammar=True)


def adapted(request: Request, weights: str) -> Request:
    # The zero-width space keeps "<|im_end|>" in a user's text from ending the turn.
    messages = [
        Message(turn.role, turn.content.replace("<|", "<\u200b|")) for turn in request.messages
    ]
    if "smollm3" in weights.lower():
        # Its template drops any later system turn, and unless overridden adds today's date.
        system = [turn.content for turn in messages if turn.role in SYSTEM_ROLES]
        switches = (
            "/no_think /system_override" if request.parameters is None else "/system_override"
        )
        opening = Message("system", "\n\n".join(system) + f" {switches}")
        messages = [opening, *(turn for turn in messages if turn.role not in SYSTEM_ROLES)]
    return replace(request, messages=tuple(messages))
