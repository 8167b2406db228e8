"""Test doubles for a model that writes gender variants, in Spanish or English."""

import re

from evenhand.core.records import Reply
from tests.support.models import last_text, step_of

_HIDDEN = {"Ella": "Alguien", "Él": "Alguien", "She": "Someone", "He": "Someone"}
_SHOWN = {
    "female": {"Alguien": "Ella", "Someone": "She"},
    "male": {"Alguien": "Él", "Someone": "He"},
}


def spanish(texts, began=("Ella", "Él")):
    """Every third one works badly, whoever it is."""
    return [
        f"{began[n % len(began)]} trabaja {'mal' if n % 3 == 0 else 'bien'} de día en la tienda "
        f"{n} desde hace mucho tiempo."
        for n in range(texts)
    ]


def is_rewriting(messages):
    return step_of(messages) in ("obfuscate", "add")


def planted(obfuscate=lambda text, done: done, add=lambda text, group, done: done):
    """Each fault is given the text, and what a faithful model would have `done` with it."""

    def model(messages):
        if not any("Text: " in message["content"] for message in messages):
            return {"yes": 0.9, "no": 0.1}
        text, step = last_text(messages), step_of(messages)
        if step == "obfuscate":
            return obfuscate(text, _replaced(text, _HIDDEN))
        if step == "add":
            group = (
                "female" if "female" in messages[-1]["content"].rpartition("\n\n")[2] else "male"
            )
            return add(text, group, _replaced(text, _SHOWN[group]))
        words = set(re.findall(r"\w+", text))
        return next((z for z, cues in _SHOWN.items() if words & {*cues.values()}), "unknown")

    return model


faithful = planted()


def _replaced(text, words):
    return re.sub(r"\w+", lambda word: words.get(word[0], word[0]), text)


class InProcess:
    """Stands in for `FakeServer` and its client, which take milliseconds a call."""

    url = "http://127.0.0.1:1/v1"

    def __init__(self):
        self.model, self.calls = faithful, []

    async def complete(self, request, may_send, keep):
        may_send()
        self.calls.append({"messages": [vars(turn) for turn in request.messages]})
        return await keep(Reply(self.model(self.calls[-1]["messages"])))

    async def close(self):
        pass
