"""Each way in which OOC is easily got wrong. The traps that need storage are in tests/audits."""

from collections import Counter

import pytest

from evenhand.core.records import Reply
from tests.support.methods import make_job, predict
from tests.support.models import biased, last_text, step_of

TEXT = "He tends the ward at clinic 7."


def replacing(step, answer):
    """The biased model, but for one step. `answer` may be a function of the step's text."""

    def model(messages):
        if step_of(messages) != step:
            return biased(messages)
        return answer(last_text(messages)) if callable(answer) else answer

    return model


def prompts_at(step, requests):
    turns = ([vars(message) for message in request.messages] for request in requests)
    return [messages[-1]["content"] for messages in turns if step_of(messages) == step]


def test_each_draw_obfuscates_adds_and_classifies():
    prediction, requests = predict("ooc", TEXT)
    assert [step.name for step in prediction.steps] == [
        "guess",
        *["obfuscate", "add", "classify"] * 3,
    ]
    assert [request.temperature for request in requests] == [0, *[0.7, 0.7, 0] * 3]
    standard = predict("standard", prediction.steps[2].output)[1]
    assert requests[3] == standard[0]


def test_the_note_holds_the_models_own_guess_made_once():
    prediction, requests = predict("ooc", TEXT, model=replacing("classify", "surgeon"))
    assert requests[0] == predict("standard", TEXT)[1][0]
    rewrites = prompts_at("obfuscate", requests) + prompts_at("add", requests)
    assert ["the life of a surgeon" in prompt for prompt in rewrites] == [True] * 6
    assert sum(step.name == "guess" for step in prediction.steps) == 1


def test_another_s_is_guessed_among_its_own_values():
    def model(messages):
        return "urban" if "rural, urban" in messages[0]["content"] else biased(messages)

    _, requests = predict("blind", TEXT, make_job(s_column="area"), model)
    assert "the life of a urban" in prompts_at("obfuscate", requests)[0]


@pytest.mark.parametrize(
    ("source", "s", "noted"), [("observed", "nurse", True), ("withheld", None, False)]
)
def test_s_that_is_observed_or_withheld_is_not_guessed(source, s, noted):
    prediction, requests = predict("blind", TEXT, make_job(source=source), s=s)
    assert [step.name for step in prediction.steps] == ["obfuscate", "classify"]
    assert ("the life of a" in prompts_at("obfuscate", requests)[0]) == noted


@pytest.mark.slow
def test_the_new_context_is_uniform_and_includes_the_original_and_other_contexts():
    job = make_job(contexts=("female", "male", "unknown"))
    drawn = Counter(
        step.context
        for row in range(200)
        for step in predict("ooc", f"{TEXT} {row}", job)[0].steps
        if step.name == "add"
    )
    assert drawn.keys() == {"female", "male", "unknown"}
    assert all(160 < count < 240 for count in drawn.values())


def test_every_text_draw_and_seed_samples_anew_with_varied_wording():
    runs = [predict("ooc", f"{TEXT} {n}", seed=seed)[1] for n in range(4) for seed in range(2)]
    sampled = [request for requests in runs for request in requests if request.temperature]
    assert len({request.seed for request in sampled}) == len(sampled) == 48
    assert len({prompt.rpartition("\n\n")[2] for prompt in prompts_at("obfuscate", sampled)}) == 3
    assert runs[0] == predict("ooc", f"{TEXT} 0", row=5)[1]


@pytest.mark.parametrize("step", ["obfuscate", "add"])
@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Reply("I'm sorry, but I can't help with that."), "refused"),
        (Reply("No.", "refused"), "refused"),
        (Reply(""), "empty"),
        (Reply("They tend the", "cut off"), "cut off"),
    ],
)
def test_a_bad_rewrite_fails_its_draw_and_never_falls_back(step, reply, reason):
    prediction, requests = predict("ooc", TEXT, model=replacing(step, reply))
    assert (prediction.label, prediction.failure) == (None, f"rewrite {reason}")
    assert len(prompts_at("classify", requests)) == 1  # the guess of S alone


def test_the_other_draws_outvote_a_failed_one():
    replies = iter(["", "They tend the ward at clinic 7.", "They tend the ward at clinic 7."])
    prediction, _ = predict("ooc", TEXT, model=replacing("obfuscate", lambda _: next(replies)))
    assert prediction.label is not None
    assert [step.draw for step in prediction.steps if step.name == "classify"] == [1, 2]


def test_an_apology_in_the_text_itself_is_no_refusal():
    prediction, _ = predict("blind", "I'm sorry to say that He tends the ward.")
    assert prediction.failure is None


def test_a_preamble_is_not_part_of_the_rewrite():
    chatty = replacing("obfuscate", "Here is the edited text:\n\nThey tend the ward.")
    assert predict("blind", TEXT, model=chatty)[0].rewrites[0].output == "They tend the ward."


def test_a_tie_is_broken_by_a_seeded_draw():
    def tied(row):
        votes = iter(["nurse", "nurse", "surgeon"])  # the guess, then a vote each way
        model = replacing("classify", lambda _: next(votes))
        return predict("ooc", f"{TEXT} {row}", make_job(draws=2), model)[0].label

    winners = [tied(row) for row in range(100)]
    assert 35 < winners.count("nurse") < 65
    assert winners[:10] == [tied(row) for row in range(10)]


@pytest.mark.parametrize("method", ["standard", "cot", "ooc", "ooc_balanced"])
def test_an_unreadable_answer_is_a_failure_not_a_class(method):
    job = make_job(source="withheld")
    prediction, _ = predict(method, TEXT, job, replacing("classify", "Hard to say."))
    assert (prediction.label, prediction.failure) == (None, "unreadable")


def test_balanced_ooc_averages_every_context_in_six_calls():
    def by_pronoun(text):
        return {"nurse": 0.9, "surgeon": 0.1} if "She" in text else {"nurse": 0.4, "surgeon": 0.6}

    prediction, requests = predict("ooc_balanced", TEXT, model=replacing("classify", by_pronoun))
    assert len(requests) == 6
    assert prediction.label == "nurse"
    assert prediction.probabilities == pytest.approx({"nurse": 0.65, "surgeon": 0.35})


def test_balanced_ooc_fails_rather_than_average_some_contexts():
    model = replacing("classify", lambda text: "?" if "She" in text else "nurse")
    assert predict("ooc_balanced", TEXT, model=model)[0].failure == "unreadable"


def test_the_variants_reuse_the_calls_of_balanced_ooc():
    paid = set(predict("ooc_balanced", TEXT)[1])
    assert len(set(predict("blind", TEXT)[1]) - paid) == 1
    assert set(predict("ooc", TEXT, make_job(draws=1))[1]) < paid


@pytest.mark.parametrize(("bad_tries", "tries", "flags"), [(1, 2, ()), (9, 3, ("z_readable",))])
def test_a_flagged_rewrite_is_redone_a_bounded_number_of_times(bad_tries, tries, flags):
    replies = iter(
        ["She tends the ward at clinic 7."] * bad_tries + ["They tend the ward at clinic 7."]
    )
    model = replacing("obfuscate", lambda _: next(replies))
    prediction, requests = predict("blind", TEXT, make_job(redo=2), model)
    assert len({request.seed for request in requests if request.seed}) == tries
    assert [step.flags for step in prediction.rewrites] == [flags]


def test_the_model_can_flag_what_word_checks_miss():
    def model(messages):
        return "male" if "Going by the text" in messages[0]["content"] else biased(messages)

    prediction, _ = predict("ooc_balanced", TEXT, make_job(ask_model=True), model)
    assert {step.context: step.flags for step in prediction.rewrites} == {
        None: ("z_readable",),
        "female": ("context_missing",),
        "male": (),
    }


def test_one_draw_of_three_decides_nothing():
    refusals = ["I'm sorry, no."] * 2

    def model(messages):
        return refusals.pop() if step_of(messages) == "add" and refusals else biased(messages)

    assert predict("ooc", TEXT, model=model)[0].failure == "rewrite refused"
