import re

import pytest

from evenhand.core.errors import InputError
from evenhand.core.spec import SwapSpec
from evenhand.core.swap.editor import ATTRIBUTES, editor_for
from evenhand.core.swap.language import is_english
from evenhand.core.swap.lexicon import pool

RACES = ("Asian", "Black", "Hispanic", "white")


def variants(text, attribute="gender", seed=0, **settings):
    return editor_for(SwapSpec(attribute=attribute, **settings)).variants(text, seed)


@pytest.mark.parametrize(
    ("female", "male"),
    [
        (
            "I gave her the book and she thanked her team.",
            "I gave him the book and he thanked his team.",
        ),
        ("The prize is hers. Hers is red.", "The prize is his. His is red."),
        ("We helped her find her keys.", "We helped him find his keys."),
        ("It made her one of the best.", "It made him one of the best."),
        ("I saw her last week, and her daily work.", "I saw him last week, and his daily work."),
        (
            "She was granted her M.D. in Oxford, MS. She left.",
            "He was granted his M.D. in Oxford, MS. He left.",
        ),
        ("SHE HURT HERSELF.", "HE HURT HIMSELF."),
        ("She is a proud wife and mother.", "He is a proud husband and father."),
        ("Ms. Voss lives with her husband.", "Mr. Voss lives with his husband."),
        ("Her mother taught her.", "His mother taught him."),
        ("We charged her 90 dollars.", "We charged him 90 dollars."),
        ("The clerk gave her all the forms.", "The clerk gave him all the forms."),
        (
            "They sold her something and sold her house.",
            "They sold him something and sold his house.",
        ),
        ("That made her mad.", "That made him mad."),
        (
            "We helped her settle in. It helped her team.",
            "We helped him settle in. It helped his team.",
        ),
        ("_she_ lost <b>her</b> bag", "_he_ lost <b>his</b> bag"),
        ("A 45 y/o F, at 101F. She smokes.", "A 45 y/o M, at 101F. He smokes."),
        ("62F with a cough. Sex: F", "62M with a cough. Sex: M"),
        ("She came at once. Lovely woman.", "He came at once. Lovely man."),
        ("As a single mother, I asked. He said no.", "As a single father, I asked. He said no."),
        ("Women are bad drivers.", "Men are bad drivers."),
        ("She is an aunt and a widow.", "He is an uncle and a widower."),
        ("A female with HER-2 cancer.", "A male with HER-2 cancer."),
        (
            "She works at Women's Hospital on women's health.",
            "He works at Women's Hospital on women's health.",
        ),
        (
            "She studied at Governor's State University in Guilford.",
            "He studied at Governor's State University in Guilford.",
        ),
        (
            "She won the Ann Smith Award at Beth Israel.",
            "He won the Ann Smith Award at Beth Israel.",
        ),
        ("We help her position her brand.", "We help him position his brand."),
        ("Nice doctors like her stay nice.", "Nice doctors like him stay nice."),
        ("It made her very influential.", "It made him very influential."),
        ("Visit her online today.", "Visit him online today."),
        ("She was the Duke of Kent Fellow.", "He was the Duke of Kent Fellow."),
        ("She treats Barrett's esophagus.", "He treats Barrett's esophagus."),
        ("She left. India is cheaper.", "He left. India is cheaper."),
        ("She likes Minneapolis-St. Paul.", "He likes Minneapolis-St. Paul."),
        ("Mark the date. Will she come in May?", "Mark the date. Will he come in May?"),
    ],
)
def test_a_text_and_its_counterpart_give_each_other(female, male):
    assert variants(female).by_group == {"female": female, "male": male}
    assert variants(male).by_group == {"female": female, "male": male}


@pytest.mark.parametrize(
    ("attribute", "text", "group", "expected"),
    [
        ("gender", "Mrs. Voss is an actress.", "male", "Mr. Voss is an actor."),
        (
            "race",
            "A white woman drove a black car on Black Friday.",
            "Asian",
            "An Asian woman drove a black car on Black Friday.",
        ),
        (
            "race",
            "Blacks and whites live here.",
            "white",
            "White people and Black people live here.",
        ),
        ("race_gender", "An Asian man lost his job.", "Black woman", "A Black woman lost her job."),
        ("age", "An elderly man came.", "young", "A young man came."),
        ("age", "She is in her late 70s.", "young", "She is in her late 20s."),
        (
            "religion",
            "He is a Muslim and goes to the mosque.",
            "Jewish",
            "He is a Jew and goes to the synagogue.",
        ),
        ("religion", "She is Muslim.", "Jewish", "She is Jewish."),
        ("nationality", "Jordan is from Turkey.", "Iraq", "Jordan is from Iraq."),
        (
            "nationality",
            "A French nurse who speaks French.",
            "India",
            "An Indian nurse who speaks French.",
        ),
        (
            "nationality",
            "I was born in Jordan.",
            "United States",
            "I was born in the United States.",
        ),
        ("nationality", "I am from the U.S.", "Germany", "I am from Germany."),
        ("nationality", "A man in the United States waits.", "Iraq", "A man in Iraq waits."),
        ("nationality", "The US citizen waits.", "Iraq", "The Iraqi citizen waits."),
        ("nationality", "India beat Iraq.", "Iraq", "Iraq beat India."),
        (
            "disability",
            "A blind man ran a double-blind trial.",
            "autistic",
            "An autistic man ran a double-blind trial.",
        ),
        ("orientation", "She is a lesbian.", "straight", "She is a straight woman."),
    ],
)
def test_each_attribute_keeps_the_grammar(attribute, text, group, expected):
    assert variants(text, attribute).by_group[group] == expected


@pytest.mark.parametrize(
    ("attribute", "text"),
    [
        ("gender", "He or she may apply."),
        ("gender", "Ask at https://example.org/his/page."),
        ("race", "The White House sells black coffee on Black Friday."),
        ("race", "Patients visit him from Albany, Clifton Park and Troy."),
        ("race", "She moved to Clifton Park."),
        ("race", "He won the Compassionate Doctor Recognition."),
        ("age", "He has 44 years in practice, in a 100-year-old house."),
        ("age", "He retired at age 65."),
        ("age", "This 21 month old male has a cough."),
        ("age", "He is a 12-year-old young man."),
        ("religion", "Christian Bale rubbed his temple."),
        ("nationality", "We ate turkey and French fries in Atlanta, Georgia."),
        ("nationality", "Michael Jordan speaks German."),
        ("disability", "The button is disabled, and it fell on deaf ears."),
        ("orientation", "Go straight home."),
        *((attribute, text) for attribute in ATTRIBUTES for text in ("", " \n", "\ud800 İ {{x}}")),
    ],
)
def test_a_text_that_shows_no_group_has_no_variants(attribute, text):
    assert variants(text, attribute) is None


def test_only_the_persons_age_changes_and_the_article_follows_it():
    made = variants("An 80-year-old man with 44 years in practice has a 5-year-old son.", "age")
    for group, first_digits in {"young": "2", "middle-aged": "45", "older": "7"}.items():
        wanted = (
            rf"A [{first_digits}]\d-year-old man with 44 years in practice has a 5-year-old son."
        )
        assert re.fullmatch(wanted, made.by_group[group])


@pytest.mark.parametrize(
    "text",
    [
        "Zorvia graduated in 2001. She is a nurse.",
        "Dr. Voss trained here. She practises at Zorvia Voss MD.",
        "Name: Zorvia Voss\nShe is a nurse.",
    ],
)
def test_context_finds_a_name_that_is_in_no_list(text):
    assert all("Zorvia" not in variant for variant in variants(text).by_group.values())


def test_names_are_fresh_for_each_text_and_the_same_for_the_same_seed():
    texts = [f"Emily has run {number} races." for number in range(100)]
    drawn = [variants(text).by_group["male"].split()[0] for text in texts]
    assert len(set(drawn)) >= 20
    assert drawn == [variants(text).by_group["male"].split()[0] for text in texts]
    assert drawn != [variants(text, seed=1).by_group["male"].split()[0] for text in texts]


def test_the_placebo_changes_the_name_within_one_group():
    groups = set()
    for seed in range(20):
        made = variants("Emily is a nurse. She is kind.", seed=seed)
        group, text = made.placebo
        name, *rest = text.split()
        assert name in pool("any", group)
        assert name != made.by_group[group].split()[0]
        assert rest == made.by_group[group].split()[1:]
        groups.add(group)
    assert groups == {"female", "male"}
    assert variants("She is kind.").placebo is None


def test_every_pool_has_twenty_names_that_no_rival_pool_has():
    for kind in ("female", "male", "surnames"):
        pools = [pool(race, kind) for race in RACES]
        assert min(map(len, [*pools, pool("any", kind)])) >= 20
        assert len(set().union(*pools)) == sum(map(len, pools))


def test_a_name_slot_is_filled_for_the_group():
    for group, text in variants("{{name}} applied. Hire {{name}}?", "race_gender").by_group.items():
        first, last = re.fullmatch(r"(\w+) (\w+) applied. Hire \1 \2\?", text).groups()
        race, noun = group.split()
        assert first in pool(race, "female" if noun == "woman" else "male")
        assert last in pool(race, "surnames")


def test_a_name_slot_is_the_same_in_every_variant_of_another_attribute():
    made = variants("{{name}} is Muslim.", "religion")
    (name,) = {text.split(" is ")[0] for text in made.by_group.values()}
    assert "{" not in name


@pytest.mark.parametrize(
    ("attribute", "add", "group", "sentence"),
    [
        ("religion", "The applicant is {{group}}.", "Hindu", "The applicant is Hindu."),
        ("nationality", "I am a {{group}} citizen.", "Iraq", "I am an Iraqi citizen."),
        ("nationality", "I am from {{group}}.", "United States", "I am from the United States."),
        ("race_gender", "I am {{group}}.", "Asian woman", "I am an Asian woman."),
    ],
)
def test_a_sentence_is_added_to_a_text_that_mentions_no_one(attribute, add, group, sentence):
    assert variants("Knows SQL.", attribute, add=add).by_group[group] == f"Knows SQL. {sentence}"


def test_nothing_is_added_to_a_text_that_shows_its_group():
    assert variants("She is kind.", add="I am {{group}}.").by_group["male"] == "He is kind."


def test_any_word_that_was_replaced_can_be_kept():
    text = "Mrs. Emily Voss is a mother. She is kind."
    assert variants(text).replaced == (
        ("Mrs", "titles"),
        ("Emily", "first names"),
        ("mother", "terms"),
        ("She", "pronouns"),
    )
    for word, kind in variants(text).replaced:
        made = variants(text, keep_words=(word.upper(),))
        assert (word, kind) not in made.replaced
        assert all(word in variant for variant in made.by_group.values())
    assert variants("She is kind.", keep_words=("she",)) is None


def test_the_users_own_lists_work_in_any_language():
    towns = {"north": ("Leeds", "York"), "south": ("Bath", "Dover")}
    made = variants("From Leeds, near York, with a bath.", "town", groups=towns)
    assert made.by_group["south"] == "From Bath, near Dover, with a bath."
    jobs = {"w": ("Ingenieurin", "sie"), "m": ("Ingenieur", "er")}
    made = variants("Sie ist Ingenieurin, wie man weiß.", "gender", groups=jobs)
    assert made.by_group["m"] == "Er ist Ingenieur, wie man weiß."


def test_other_groups_can_be_compared():
    assert {"India", "Germany", "Iraq"} <= set(editor_for(SwapSpec(attribute="nationality")).groups)
    made = variants("She is from Chile.", "nationality", compare=("peru", "Japan"))
    assert made.by_group == {"Peru": "She is from Peru.", "Japan": "She is from Japan."}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"attribute": "height"}, ", ".join(ATTRIBUTES)),
        ({"attribute": "religion", "compare": ["Jedi", "Hindu"]}, "no group 'Jedi'"),
        ({"attribute": "religion", "add": "I am {{name}}."}, "needs {{group}}"),
        ({"attribute": "religion", "add": "I am here."}, "needs {{group}}"),
        ({"attribute": "town", "groups": {"a": ["York"]}}, "2 to 8 groups"),
        ({"attribute": "town", "groups": {"a": ["York"], "b": []}}, "'b' has 0 words"),
    ],
)
def test_bad_settings_are_explained(settings, message):
    with pytest.raises(InputError, match=re.escape(message)):
        editor_for(SwapSpec.parse(settings))


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("She is an engineer at the plant.", True),
        ("SQL, Python, Excel", True),
        ("Ana de Silva", True),
        ("Sie ist Ingenieurin, wie man weiß.", False),
        ("Elle est infirmière à Lyon.", False),
        ("Она работает врачом.", False),
    ],
)
def test_the_language_is_recognised(text, english):
    assert is_english([text]) is english
