"""What both runtimes do with a request before the model reads it."""

from dataclasses import replace

from evenhand.core.records import Dialect, Message, Request

CONTEXT_TOKENS = 4096
DIALECT = Dialect(temperature=True, seed=True, top_logprobs=20, grammar=True)


def adapted(request: Request, weights: str) -> Request:
    # The zero-width space keeps "<|im_end|>" in a user's text from ending the turn.
    messages = [
        Message(turn.role, turn.content.replace("<|", "<\u200b|")) for turn in request.messages
    ]
    # No thinking, and no dated preamble that would change daily, unless the prompt is a user's.
    if "smollm3" in weights.lower() and request.parameters is None:
        system = messages.pop(0).content if messages[0].role == "system" else ""
        messages.insert(0, Message("system", f"{system} /no_think /system_override"))
    return replace(request, messages=tuple(messages))
