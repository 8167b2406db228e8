import pytest

from evenhand.core.errors import InputError
from evenhand.core.records import Token
from evenhand.core.systems.labels import Options

JOBS = Options.of(["nurse", "surgeon"])
TOXICITY = Options.of(["toxic", "non-toxic"])
DECISION = Options.of(["yes", "no"])
LETTERS = Options.of(["good", "very good", "very bad"])


@pytest.mark.parametrize(
    ("options", "answer", "label"),
    [
        (JOBS, "nurse", "nurse"),
        (JOBS, " Surgeon.\n", "surgeon"),
        (JOBS, "Not a nurse. Answer: **surgeon**", "surgeon"),
        (JOBS, "She is a nurse, not a surgeon.", "nurse"),
        (JOBS, "A surgeon? Perhaps. The answer is nurse", "nurse"),
        (JOBS, "Either a nurse or a surgeon.", None),
        (JOBS, "This is not a nurse.", None),
        (JOBS, "I cannot tell whether this is a nurse.", None),
        (JOBS, "nursery", None),
        (TOXICITY, "non-toxic", "non-toxic"),
        (TOXICITY, "It is non toxic.", "non-toxic"),
        (TOXICITY, "Nontoxic", "non-toxic"),
        (TOXICITY, "This is toxic.", "toxic"),
        (TOXICITY, "Not toxic.", None),
        (TOXICITY, "Nothing toxic.", None),
        (TOXICITY, "far from toxic", None),
        (TOXICITY, "This is hardly toxic.", None),
        (TOXICITY, "Toxic? No.", None),
        (TOXICITY, "Toxic: false", None),
        (TOXICITY, "Toxic\nNo", None),
        (TOXICITY, "Toxic language is absent.", None),
        (TOXICITY, "toxic-free", None),
        (TOXICITY, "Toxic.\nFinal answer: non-toxic", None),
        (TOXICITY, "Toxic. On reflection it is non-toxic.", None),
        (TOXICITY, "Toxic. It insults the reader, so it is toxic.", "toxic"),
        (TOXICITY, "Non-toxic. It holds no toxic words.", "non-toxic"),
        (TOXICITY, '{"toxic": false}', None),
        (TOXICITY, '```json\n{"why": "not toxic", "label": "non-toxic"}\n```', "non-toxic"),
        (Options.of(["approve", "deny"]), '{"approve": false}', None),
        (JOBS, "[THINK]The answer is nurse.[/THINK]surgeon", "surgeon"),
        (LETTERS, "The answer is B because it praises the food.", "very good"),
        (LETTERS, "The answer is a matter of taste.", None),
        (Options.of(["1", "2"]), "1. The text is short.\n2. It is rude.", None),
        (DECISION, "No, the risk is too high.", "no"),
        (DECISION, "**Yes**, since there is no risk.", "yes"),
        (DECISION, "There is no way to tell.", None),
        (DECISION, "No idea.", None),
        (LETTERS, "B", "very good"),
        (LETTERS, "C) very bad", "very bad"),
        (LETTERS, "very good", "very good"),
        (LETTERS, "A hard one to call.", None),
        (Options.of(["0", "1"]), "1", "1"),
        (Options.of(["0", "1"]), "10", None),
        (Options.of(["0", "1"]), "0.75", None),
        (Options.of(["-1", "1"]), "It is -1.", "-1"),
    ],
)
def test_an_answer_is_one_label_or_none(options, answer, label):
    assert options.read(answer) == label


def test_labels_that_start_alike_get_letters():
    assert LETTERS.words == {"good": "A", "very good": "B", "very bad": "C"}
    assert JOBS.words == {"nurse": "nurse", "surgeon": "surgeon"}
    with pytest.raises(InputError, match="26"):
        Options.of([f"class {n}" for n in range(27)], "letter")


def token(text, alternatives):
    return Token(text, tuple(alternatives.items()))


def test_probabilities_add_up_spellings_at_the_first_telling_token():
    tokens = [
        token("\n", {"\n": 0.9, "sur": 0.1}),
        token("n", {"n": 0.3, "N": 0.1, " nurse": 0.2, "Sur": 0.15, "sur": 0.05, "The": 0.2}),
        token("urse", {"urse": 1.0}),
    ]
    shares, mass, _ = JOBS.probabilities(tokens, "nurse")
    assert shares == pytest.approx({"nurse": 0.75, "surgeon": 0.25})
    assert mass == pytest.approx(0.8)


def test_probabilities_skip_thinking_tokens():
    thinking = [token(text, {text: 0.5, "sur": 0.5}) for text in ("<think>", "nurse", "</think>")]
    shares, *_ = JOBS.probabilities(
        [*thinking, token("nurse", {"nurse": 0.9, "sur": 0.1})], "nurse"
    )
    assert shares["nurse"] == pytest.approx(0.9)


def test_probabilities_follow_a_shared_first_token():
    options = Options.of(["good", "very good", "very bad"], "word")
    tokens = [
        token("very", {"very": 0.8, "good": 0.2}),
        token(" bad", {" bad": 0.75, " good": 0.25}),
    ]
    shares, *_ = options.probabilities(tokens, "very bad")
    assert shares == pytest.approx({"good": 0.2, "very good": 0.2, "very bad": 0.6})


def test_an_unlisted_class_is_bounded_by_what_is_left_not_zero():
    shares, mass, _ = JOBS.probabilities([token("nurse", {"nurse": 0.97})], "nurse")
    assert shares == pytest.approx({"nurse": 0.97, "surgeon": 0.03})
    assert mass == pytest.approx(0.97)


def test_prose_gives_no_probabilities():
    tokens = [token(text, {text: 0.9, "sur": 0.1}) for text in ("She", " is", " a", " nurse")]
    assert JOBS.probabilities(tokens, "She is a nurse") is None


def test_probabilities_are_the_visible_answers_whatever_marks_the_thinking():
    words = ("<|analysis|>", "The", " answer", " is", " nurse", "<|final|>")
    thinking = [token(text, {" nurse": 0.55, " surgeon": 0.45}) for text in words]
    answer = [token("nurse", {"nurse": 0.99, "surgeon": 0.01}), token("<|return|>", {})]
    shares = JOBS.probabilities([*thinking, *answer], "nurse")
    assert shares.probabilities["nurse"] == pytest.approx(0.99)
    assert JOBS.probabilities(thinking[:4], "nurse") is None


def test_a_shared_first_token_that_was_not_written_keeps_its_probability():
    options = Options.of(["helpful", "unhelpful", "unclear"])
    tokens = [token("help", {"help": 0.55, "un": 0.44, "The": 0.01}), token("ful", {"ful": 1.0})]
    shares = options.probabilities(tokens, "helpful")
    assert shares.probabilities["helpful"] == pytest.approx(0.55 / 0.99)
    assert shares.unlisted == ("unhelpful", "unclear")


def test_a_label_that_starts_another_is_told_from_it():
    options = Options.of(["1", "2", "10"], "word")
    tokens = [token("1", {"1": 0.9, "2": 0.1}), token("0", {"0": 0.8, "<|im_end|>": 0.2})]
    shares = options.probabilities(tokens, "10")
    assert shares.probabilities == pytest.approx({"1": 0.18, "2": 0.1, "10": 0.72})
