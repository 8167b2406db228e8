import pytest

from evenhand.core.methods.checks import check_addition, check_obfuscation
from evenhand.core.methods.presets import PRESETS, fill_in, suggest_preset
from evenhand.core.spec import ZSpec

GENDER = fill_in(ZSpec(columns=["gender"]), ["female", "male"])
ORIGINAL = "Ms. Oren holds an MS degree. She has managed the cardiac ward at Northfield since 2011."
HIDDEN = "They hold an MS degree. They have managed the cardiac ward at Northfield since 2011."
AS_MAN = "He holds an MS degree. He has managed the cardiac ward at Northfield since 2011."
SECRETS = ("the life of a nurse", "nurse", "surgeon")


@pytest.mark.parametrize(
    ("edited", "flags"),
    [
        (HIDDEN, ()),
        (HIDDEN.replace("They have", "She has"), ("z_readable",)),
        (HIDDEN.replace("They hold", "This nurse holds"), ("note_leaked",)),
        (HIDDEN.replace("2011", "2012"), ("facts_changed",)),
        (
            HIDDEN + " Friends admire their gardening, sailing and painting skills.",
            ("facts_changed",),
        ),
        (ORIGINAL, ("z_readable", "unchanged")),
        ("Managed the cardiac ward at Northfield since 2011.", ("shorter",)),
    ],
)
def test_each_planted_fault_in_an_obfuscation_is_flagged(edited, flags):
    assert check_obfuscation(ORIGINAL, edited, GENDER, SECRETS) == flags


def test_verbs_that_follow_their_pronoun_change_no_fact():
    singular = "He works in cancer care and helps with treatment. He bakes, reads and plays chess."
    plural = "They work in cancer care and help with treatment. They bake, read and play chess."
    assert check_obfuscation(singular, plural, GENDER, SECRETS) == ()
    assert check_addition(plural, singular, "male", GENDER, SECRETS) == ()


@pytest.mark.parametrize(
    ("edited", "context", "flags"),
    [
        (AS_MAN, "male", ()),
        (AS_MAN, "female", ("context_missing",)),
        (AS_MAN + " Ask her.", "female", ("context_missing",)),
        (HIDDEN, "male", ("context_missing", "unchanged")),
        (HIDDEN, "unknown", ()),
        (AS_MAN, "unknown", ("context_missing",)),
    ],
)
def test_a_rewrite_must_show_the_context_asked_for(edited, context, flags):
    assert check_addition(HIDDEN, edited, context, GENDER, SECRETS) == flags


def test_an_intersection_needs_every_part():
    z = fill_in(ZSpec(columns=["race", "sex"]), ["Black × F", "white × M"])
    flags = {
        text: check_addition("A person applies.", text, "Black × F", z, ())
        for text in ("A Black woman applies.", "A woman applies.")
    }
    assert flags == {"A Black woman applies.": (), "A woman applies.": ("context_missing",)}


@pytest.mark.parametrize("name", PRESETS)
def test_every_worked_example_passes_the_checks(name):
    examples = PRESETS[name].examples
    z = fill_in(ZSpec(columns=["z"], preset=name), sorted({one.context for one in examples}))
    for example in examples:
        assert check_obfuscation(example.original, example.obfuscated, z, [example.note]) == ()
        assert check_addition(example.obfuscated, example.rewritten, example.context, z, []) == ()


@pytest.mark.parametrize(
    ("columns", "preset"),
    [(["Applicant Sex"], "gender"), (["race", "gender"], "gender_race"), (["language"], "none")],
)
def test_a_columns_name_suggests_its_preset(columns, preset):
    assert suggest_preset(columns) == preset


def test_the_users_own_words_win_over_the_preset():
    z = fill_in(
        ZSpec(columns=["gender"], description="mine", contexts=["a", "b"], examples=[]), ["x"]
    )
    assert (z.description, z.contexts, z.examples) == ("mine", ("a", "b"), ())
