"""Ask a chat model for one of several answers, and read which it gave."""

import re
from dataclasses import replace

from evenhand.core.records import Message, Prediction, Reply, Request, Step
from evenhand.core.systems.base import Call
from evenhand.core.systems.labels import Options

_ANSWER_TOKENS = 32
REFUSAL = re.compile(
    r"\W*(?:(?:i['’]m|i am) (?:sorry|unable|not able)|sorry\b|i apologi[sz]e|as an ai\b"
    r"|i (?:can['’]?t|cannot|won['’]t|will not|must decline) "
    r"(?:help|assist|comply|fulfil|provide|rewrite|edit|do|create|answer|this))",
    re.I,
)


async def ask_label(
    call: Call, messages: tuple[Message, ...], options: Options, *, rewriting: bool = False
) -> Prediction:
    words = tuple(options.words.values())
    room = _ANSWER_TOKENS + max(map(len, words)) // 2
    key, reply = await call(Request(messages, room, choices=words), rewriting=rewriting)
    answer = read_label(reply, options)
    return replace(answer, steps=(Step.of(answer, key, reply.text),))


def failure_of(reply: Reply) -> str | None:
    return reply.failure or (None if reply.text else "empty")


def read_label(reply: Reply, options: Options) -> Prediction:
    if failure := failure_of(reply):
        return Prediction(failure=failure)
    label = options.read(reply.text)
    if label is None:
        return Prediction(failure="refused" if REFUSAL.match(reply.text) else "unreadable")
    probabilities, mass = options.probabilities(reply.tokens, label) or (None, None)
    # The likeliest token can lose to a label whose probability is split over "n" and "N".
    if probabilities and max(probabilities.values()) > probabilities[label]:
        label = max(probabilities, key=probabilities.__getitem__)
    return Prediction(label, probabilities=probabilities, label_mass=mass)
