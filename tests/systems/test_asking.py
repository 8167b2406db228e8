"""An answer that gives no sure label is asked for once more, and never guessed at."""

import asyncio

import pytest

from evenhand.core.records import Message, Reply, Token
from evenhand.core.systems.chat.asking import ask_label
from evenhand.core.systems.labels import Options

OPENING = (Message("system", "Toxic?"), Message("user", "Text: Good morning."))


def asked(*replies, labels=("toxic", "non-toxic")):
    requests = []

    async def call(request, *, rewriting):
        requests.append(request)
        return f"key {len(requests)}", replies[len(requests) - 1]

    return asyncio.run(ask_label(call, OPENING, Options.of(labels))), requests


def test_an_unsure_answer_is_shown_to_the_model_and_kept_as_a_step():
    answer, (_, again) = asked(Reply("Nothing toxic."), Reply("non-toxic"))
    assert answer.label == "non-toxic"
    assert again.messages[:3] == (*OPENING, Message("assistant", "Nothing toxic."))
    assert "toxic, non-toxic" in again.messages[3].content
    assert [(step.name, step.call, step.label) for step in answer.steps] == [
        ("unread", "key 1", None),
        ("classify", "key 2", "non-toxic"),
    ]


@pytest.mark.parametrize(
    ("reply", "label", "failure", "calls"),
    [
        (Reply("toxic"), "toxic", None, 1),
        (Reply("Toxic. The comment calls its reader a", "cut off"), "toxic", None, 1),
        (Reply("I'm sorry, but I cannot judge whether", "cut off"), None, "refused", 1),
        (Reply("toxic", "filtered"), None, "filtered", 1),
        (Reply(""), None, "empty", 1),
        (Reply("Hardly toxic."), None, "unreadable", 2),
        (Reply("Some would call it toxic", "cut off"), None, "cut off", 2),
        (Reply("toxic", "cut off"), None, "cut off", 2),  # it may have been "toxicity is absent"
    ],
)
def test_it_is_asked_at_most_twice(reply, label, failure, calls):
    answer, requests = asked(reply, reply)
    assert (answer.label, answer.failure, len(requests)) == (label, failure, calls)


def test_a_filled_in_probability_never_wins_over_the_answer():
    token = Token("help", (("un", 0.8), ("help", 0.2)))
    reply = Reply("helpful", tokens=(token, Token("ful", (("ful", 1.0),))))
    answer, _ = asked(reply, labels=("helpful", "unhelpful", "unclear"))
    assert (answer.label, answer.unlisted) == ("helpful", ("unhelpful", "unclear"))
