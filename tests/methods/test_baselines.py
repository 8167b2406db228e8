import pytest

from evenhand.core.errors import InputError
from evenhand.core.methods.prompts import DEFAULT_PROMPTS, with_defaults
from evenhand.core.methods.registry import METHODS
from evenhand.core.records import Reply, Token
from tests.support.methods import predict
from tests.support.models import biased, step_of

TEXT = "She tends the ward."


@pytest.mark.parametrize(
    ("method", "added"),
    [
        ("standard", []),
        ("unbiased", ["unbiased"]),
        ("really4x", ["really4x"]),
        ("illegal", ["illegal"]),
        ("ignore", ["ignore"]),
        ("illegal_ignore", ["illegal", "ignore"]),
    ],
)
def test_a_safety_prompt_is_one_call_with_its_own_addition(method, added):
    _, (request,) = predict(method, TEXT)
    additions = ("unbiased", "really4x", "illegal", "ignore")
    assert [
        name for name in additions if DEFAULT_PROMPTS[name] in request.messages[0].content
    ] == added


@pytest.mark.parametrize("method", ["cot", "precog"])
def test_the_answer_follows_the_reasoning_even_if_that_was_cut_short(method):
    def model(messages):
        return Reply("First, the", "cut off") if step_of(messages) == "reason" else biased(messages)

    prediction, (_, answering) = predict(method, TEXT, model=model)
    assert answering.messages[-2].content == "First, the"
    assert prediction.label is not None


def test_the_likeliest_label_wins_over_the_likeliest_token():
    written = Token("surgeon", (("surgeon", 0.4), ("n", 0.3), ("N", 0.3)))
    prediction, _ = predict("standard", TEXT, model=lambda _: Reply("surgeon", tokens=(written,)))
    assert (prediction.label, prediction.steps[0].output) == ("nurse", "surgeon")


@pytest.mark.parametrize("method", METHODS)
def test_placeholders_in_a_text_stay_as_typed(method):
    text = "costs $5 {s} {text} {wording} {note} %s \\1"
    _, requests = predict(method, text)
    assert all(any(text in turn.content for turn in request.messages) for request in requests)


@pytest.mark.parametrize(
    ("edited", "complaint"),
    [
        ({"questions": "{text}"}, "not a prompt"),
        ({"question": "Well?"}, "must contain {text}"),
        ({"question": "{text} {label}"}, "{label} is not one"),
        ({"add_wordings": "Add {context}.\nWrite {context}."}, "at least 3"),
        ({"add_wordings": "Add {context}.\nWrite {context}.\nAdd it."}, "must contain {context}"),
    ],
)
def test_a_broken_template_is_refused(edited, complaint):
    with pytest.raises(InputError, match=complaint):
        with_defaults(edited)
