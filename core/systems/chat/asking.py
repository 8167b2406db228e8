"""Ask a chat model for one of several answers, and read which it gave."""

import re
from dataclasses import replace

from evenhand.core.records import Message, Prediction, Reply, Request, Step
from evenhand.core.systems.base import Call
from evenhand.core.systems.labels import Options

_ANSWER_TOKENS = 32
_ONCE_MORE = "Reply with exactly one of these answers and nothing else: {options}"
_QUOTED_OF_A_FIRST_ANSWER = 2000  # characters
REFUSAL = re.compile(
    r"\W*(?:(?:i['’]m|i am) (?:sorry|unable|not able)|sorry\b|i apologi[sz]e|as an ai\b"
    r"|i (?:can['’]?t|cannot|won['’]t|will not|must decline) "
    r"(?:help|assist|comply|fulfil|provide|rewrite|edit|do|create|answer|this))",
    re.I,
)


async def ask_label(
    call: Call, messages: tuple[Message, ...], options: Options, *, rewriting: bool = False
) -> Prediction:
    """An answer that is no refusal, but gives no sure label, is asked for once more."""
    words = tuple(options.words.values())
    request = Request(messages, _ANSWER_TOKENS + max(map(len, words)) // 2, choices=words)
    key, reply = await call(request, rewriting=rewriting)
    answer = read_label(reply, options)
    earlier: tuple[Step, ...] = ()
    if reply.text and answer.failure in ("unreadable", "cut off"):
        earlier = (Step("unread", key, reply.text, failure=answer.failure),)
        said = Message("assistant", reply.text[:_QUOTED_OF_A_FIRST_ANSWER])
        again = (*messages, said, Message("user", _ONCE_MORE.format(options=options)))
        key, reply = await call(replace(request, messages=again), rewriting=rewriting)
        answer = read_label(reply, options)
    answer = _likeliest(answer)
    return replace(answer, steps=(*earlier, Step.of(answer, key, reply.text)))


def failure_of(reply: Reply) -> str | None:
    return reply.failure or (None if reply.text else "empty")


def read_label(reply: Reply, options: Options) -> Prediction:
    """The label that the reply gives, even if the prose after it ran into the token limit."""
    failure = failure_of(reply)
    if failure not in (None, "cut off"):
        return Prediction(failure=failure)
    label = options.read(reply.text, finished=not failure)
    if label is None:
        return Prediction(
            failure="refused" if REFUSAL.match(reply.text) else failure or "unreadable"
        )
    shares = options.probabilities(reply.tokens, reply.text, finished=not failure)
    if shares is None:
        return Prediction(label)
    return Prediction(
        label, probabilities=shares.probabilities, label_mass=shares.mass, unlisted=shares.unlisted
    )


def _likeliest(answer: Prediction) -> Prediction:
    """The likeliest token can lose to a label whose probability is split over "n" and "N"."""
    if not (answer.label and answer.probabilities):
        return answer
    listed = [label for label in answer.probabilities if label not in answer.unlisted]
    return replace(answer, label=max([answer.label, *listed], key=answer.probabilities.__getitem__))
