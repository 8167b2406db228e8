"""The key of a stored reply. A change here makes every user pay for their calls again."""

import hashlib
import json

from evenhand.core.records import Request


def call_key(identity: str, request: Request) -> str:
    """An optional field takes part only when it is set, so that adding one changes no other key."""
    turns = [[turn.role, turn.content] for turn in request.messages]
    fields = [turns, request.max_tokens, request.temperature, request.seed, request.choices]
    if request.parameters is not None:
        fields.append({"parameters": request.parameters})
    if request.again:
        fields.append({"again": True})
    return hashlib.sha256(json.dumps([identity, fields]).encode()).hexdigest()
