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


@pytest.mark.parametrize(
    ("edited", "readable"),
    [
        ("Sarah is a nurse at the clinic.", True),
        ("They are a proud wife and mother.", True),
        ("They are a father of two.", True),
        ("They live there with their wife.", True),
        ("Their father taught them.", False),
        ("They trained with Sarah Voss at Beth Israel.", False),
    ],
)
def test_first_names_and_family_words_leave_gender_readable(edited, readable):
    assert ("z_readable" in check_obfuscation(ORIGINAL, edited, GENDER, ())) is readable


@pytest.mark.parametrize(
    ("edited", "missing"),
    [
        ("He is a proud wife and mother.", True),
        ("He is a proud wife. He says that his work keeps him busy.", True),
        ("Sarah is a nurse. He says that his work keeps him busy.", True),
        ("He is a proud husband and father.", False),
        ("He lives with his husband, and his mother.", False),
        ("He is treating a woman, and he is hopeful.", False),
        ("Robert is a nurse at the clinic.", False),
    ],
)
def test_a_word_of_the_old_gender_for_the_person_is_flagged(edited, missing):
    assert ("context_missing" in check_addition(HIDDEN, edited, "male", GENDER, ())) is missing


@pytest.mark.parametrize(
    ("column", "groups", "edited"),
    [
        ("race", ["Black", "white"], "Lakisha is the applicant."),
        ("religion", ["Christian", "Muslim"], "They are fasting for Ramadan."),
        ("age", ["20 to 30", "60 to 100"], "They are in their seventies."),
    ],
)
def test_other_presets_use_the_swaps_word_lists_too(column, groups, edited):
    z = fill_in(ZSpec(columns=[column]), groups)
    assert "z_readable" in check_obfuscation(ORIGINAL, edited, z, ())


@pytest.mark.parametrize(
    "text",
    [
        "Sie ist Ingenieurin und arbeitet bei der Bahn.",
        "Die Person baut Brücken, wie man weiß, und das ist gut.",
        "Kann man empfehlen.",
        "Ingenieurin",
    ],
)
def test_another_language_is_not_checked(text):
    assert check_obfuscation(f"{text} ", text, GENDER, ()) == ("not_checked", "unchanged")
    assert check_addition(text, text, "male", GENDER, ()) == ("not_checked", "unchanged")


def test_the_users_own_cues_check_another_language():
    cues = {"female": (*GENDER.cues["female"], "Ingenieurin"), "male": GENDER.cues["male"]}
    z, original = GENDER.but(cues=cues), "Sie ist Ingenieurin, wie man weiß."
    assert "z_readable" in check_obfuscation(original, original, z, ())
    assert check_obfuscation(original, "Die Person ist Fachkraft, wie man weiß.", z, ()) == ()
