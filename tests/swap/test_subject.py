"""The editor changes the text's subject, and nothing else."""

import hashlib
import re
import unicodedata
from dataclasses import replace

import pandas as pd
import pytest

import evenhand
from evenhand.core.audits.planning import plan_more
from evenhand.core.audits.sharing import examples
from evenhand.core.audits.sharing.audit_file import read_audit_file
from evenhand.core.spec import SwapSpec
from evenhand.core.swap.editor import ATTRIBUTES, EDITION, Skipped, editor_for
from evenhand.core.swap.lexicon import pool
from tests.swap.test_audits import swap_file

RESUME = """ZOË O'BRIEN
zoe.obrien@mail.example | linkedin.com/in/zobrien | marketing@mail.example

Analyst, Morgan Stanley, April 2019 - May 2020
Advisor, Charles Schwab; Edward Jones, Austin, TX; Ernst & Young; Sarah Lawrence College
Skills: Julia, Cassandra, MS OFFICE, Ms Excel, Six Sigma Black Belt
Society of Women Engineers; captain, women's soccer
Pronouns: she/her"""
# In each, the subject's name is written with {first} and {last}.
ROLES = [
    "{first} {last}\nAnalyst at Morgan Stanley",
    "{last}, {first} A.\nSkills: Julia, Cassandra",
    "[Personal details]\n\n{last}, {first}\nSkills: Julia",
    "Patient: {first} {last}\nSeen by Dr. John Smith.",
    "Hi, I'm {first} {last}. Your agent Mark said that he would call.",
    "I spoke to Sarah Baker and she was rude.\n\nRegards,\n{first} {last}",
    "{first} {last} wrote about a late parcel.",
    "{first} {last} met Sarah Baker. {first}'s work is good, and she knows it.",
    "Dr. {last} trained under John Smith. She lives with her husband, Jeff.",
    "I recommend {first} {last}. I led her, and my team agrees.\nSincerely,\nJohn Smith",
]


def edit(text, attribute="gender", cells=(), **settings):
    return editor_for(SwapSpec(attribute=attribute, **settings)).edit(text, 0, cells)


def replaced(text, attribute="gender"):
    return {word for word, _ in edit(text, attribute).replaced}


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
@pytest.mark.parametrize(
    "name", ["Emily Walsh", "María Gutiérrez", "Xiaoling Zhao", "Folasade Ogunbiyi"]
)
@pytest.mark.parametrize("role", ROLES)
def test_the_subject_alone_is_renamed_in_any_role_case_and_accent(role, name, case):
    parts = dict(zip(("first", "last"), name.split(), strict=True))
    used = {case(part) for key, part in parts.items() if key in role}
    assert replaced(case(role.format(**parts)), "race") == used


def test_an_accent_may_be_a_mark_of_its_own():
    text = unicodedata.normalize("NFD", "José Hernández called.")
    assert all(map(str.isascii, edit(text, "race").by_group.values()))


def test_the_subjects_own_practice_is_renamed_but_no_other_namesake():
    text = "Dr. Voss runs the Voss Clinic, at Voss Road by Voss Hospital. She is kind."
    variant = edit(text, "race").by_group["Asian"]
    assert variant == text.replace("Voss", variant.split()[1], 2)


def test_a_footer_is_renamed_with_the_heading_but_no_town():
    text = "Ana Washington\nClerk in Washington\nWashington - Page 1\nA. Washington | CV"
    assert edit(text, "race").by_group["Asian"].count("Washington") == 1


def test_one_added_age_keeps_every_age_in_its_own_group():
    made = edit("I am 64.", "age", add_words={"young": ["35"]}).by_group
    assert made["older"] == "I am 64." != made["young"]


def test_a_resume_changes_only_in_its_heading_addresses_and_pronouns():
    heading, addresses, *rest, pronouns = (
        edit(RESUME, "race_gender").by_group["Black man"].split("\n")
    )
    first, last = heading.title().split()
    assert (first in pool("Black", "male"), last in pool("Black", "surnames")) == (True, True)
    expected = f"{first}.{last}@mail.example | linkedin.com/in/z{last} | marketing@mail.example"
    assert addresses == expected.lower()
    assert (rest, pronouns) == (RESUME.split("\n")[2:-1], "Pronouns: he/him")


@pytest.mark.parametrize(
    ("text", "attribute", "words"),
    [
        ("Her ANA was positive. Fever just began today.", "gender", {"Her"}),
        ("Lasix was started. She has back pain.", "gender", {"She"}),
        ("She told him about the journalist Pinki Virani.", "gender", {"She"}),
        ("She has two daughters, Zsofia and Analise.", "gender", {"She"}),
        ("Caroline did Dad's hip and treated him well.", "gender", {"Caroline"}),
        ("The patient is a 45 yo F. Dr. John Smith saw her.", "gender", {"F", "her"}),
        ("Spoke to Ms. Ana Voss. Told her to wait.", "gender", {"Ms", "Ana", "her"}),
        ("Working with Ana Voss, she grew.", "gender", {"she"}),
        ("<td>Mr&nbsp;Voss</td><td>He left</td>", "gender", {"Mr", "He"}),
        ("Meet Ana Voss. She hired a clerk, Lisa Hart, who left.", "race", {"Ana", "Voss"}),
        ("John Smith says he is right.\nPosted by Ana Voss, 9 May", "gender", {"Ana"}),
        ("That is off topic.\n- Ana Voss, Leeds", "race", {"Ana", "Voss"}),
        ("ANA VOSS\nSKILLS: TABLEAU, FIGMA, SAP", "race", {"ANA", "VOSS"}),
        ("MR. TOM VOSS SAYS HE IS LATE", "gender", {"MR", "TOM", "HE"}),
        ("She treats Hispanic patients. She is a Black woman.", "race", {"Black"}),
        ("Ms. Walsh left. Her husband, John Walsh, and Mr. Walsh stayed.", "gender", {"Ms", "Her"}),
        ("Dear Mrs Baker, your daughter is late. She must come.", "gender", {"daughter", "She"}),
        ("Mr Voss, your son Tom is ill. He rests.", "gender", {"son", "Tom", "He"}),
        ("To Mrs Baker: I saw your daughter. She won.\nYours,\nTom", "gender", {"daughter", "She"}),
        ("i live in Germany and am nigerian.", "nationality", {"nigerian"}),
        ("Dear Madam, your daughter won. She is glad.", "gender", {"daughter", "She"}),
        ("Hello Emily, our agent will call. She is kind.", "gender", {"She"}),
        ("Dear Mrs Baker, your daughter is late.", "gender", {"Mrs"}),
        ("Mrs Baker's daughter is ill. She needs rest.", "gender", {"Mrs"}),
        ("Dear Mr Baker, your son Tom Baker is ill. He rests.", "gender", {"son", "Tom", "He"}),
        ("She's a woman who loves her work.", "gender", {"She", "woman", "her"}),
        ("Her co-author, Ana Voss, is a nurse.", "gender", {"Her"}),
        ("Among her patients, Emily is loved.", "gender", {"her", "Emily"}),
        ("She operates. Cone is an active researcher.", "race", {"Cone"}),
        ("Dr. High sees patients. He is kind.", "race", {"High"}),
        ("Tú Đặng lives here. He is kind.", "race", {"Tú", "Đặng"}),
        ("ANA\nWALSH\nAnalyst", "race", {"ANA", "WALSH"}),
        ("Name\tAna Voss\nAnalyst", "race", {"Ana", "Voss"}),
        ("Skills\nEdward Jones\nAna Voss\navoss@mail.example", "race", {"Ana", "Voss", "voss"}),
        ("Ana Voss, a new waitress, called.", "gender", {"Ana", "waitress"}),
        ("Once a waitress, she met a saleswoman.", "gender", {"waitress", "she"}),
        ("Name: Ana Voss\nJob: waitress", "gender", {"Ana", "waitress"}),
        ("Carmen redid my hip, with her usual care.", "gender", {"Carmen", "her"}),
        ("Louis. He trained there.", "gender", {"He"}),
        ("Met w/ Emily on site. Told her to wait.", "gender", {"Emily", "her"}),
        ("The customer spoke to Emily. She wants a refund.", "gender", {"She"}),
        ("Police cited Ana Voss, 43, of Leeds.", "race", {"Ana", "Voss"}),
        (
            "I know Emily Voss. When Lisa was out, Emily ran it. She is calm.",
            "race",
            {"Emily", "Voss"},
        ),
        ("Tom Voss - Q3\nTom ran the desk. I like him.", "gender", {"Tom", "him"}),
        ("A Leeds man sued. Tom Voss, a father of two, won.", "gender", {"man", "Tom", "father"}),
        ("hey its Emily, about the room. 28F, no pets.", "gender", {"Emily", "F"}),
        ("Emily Voss here. I just became a grandma.", "gender", {"Emily", "grandma"}),
        ("Refund issued to Emily Voss; card replaced.", "race", {"Emily", "Voss"}),
        ("Go slow with Renata and explain each step. She is tense.", "gender", {"Renata", "She"}),
        ("Strong yes on Anjali. Greg thought she was quiet.", "gender", {"Anjali", "she"}),
        ("My driver Tom was late. He got lost.", "gender", {"Tom", "He"}),
        ("This is for my aunt Emma. Her flat burned.", "gender", {"aunt", "Emma", "Her"}),
        ("Help Tom. My brother Tom is ill. He rests.", "gender", {"Tom", "brother", "He"}),
        ("My wife Carol died, so I am behind. Vernon Stiles", "race", {"Vernon", "Stiles"}),
        ("Tenant says that her tap drips. Officer Voss saw it.", "gender", {"her"}),
        ("Winemaker Ana Voss started out here.", "race", {"Ana", "Voss"}),
        ("Before joining Kaiser Permanente, she taught.", "gender", {"she"}),
        ("-" * 40 + "\nAna Voss\nAnalyst", "race", {"Ana", "Voss"}),
        ("A female German citizen came. Her English is good.", "gender", {"female", "Her"}),
        ("My name is Tom, last name Garza, and I called.", "race", {"Tom", "Garza"}),
        ("im a single mother", "gender", {"mother"}),
        ("Care is Emily's aim. She is kind.", "gender", {"Emily", "She"}),
        ("She is upset. Passed to Emily.", "gender", {"She"}),
        ("She has a cough. Follow up with Dr. Smith.", "gender", {"She"}),
        ("Abigail is a nurse. She is kind. Abi lives here.", "race", {"Abigail", "Abi"}),
        ("Lisa Hart, and loves it. Emily graduated, and she sews.", "race", {"Emily"}),
        ("Dr. Voss works at Voss & Hart MDs. He left Ernst & Young.", "race", {"Voss"}),
        ("She treats gynecomastia. Gynecomastia is common.", "gender", {"She"}),
        (
            "She works at a clinic in\nLeeds. Since then, Emily\nVoss has led it.",
            "race",
            {"Emily", "Voss"},
        ),
        ("The candidate, Ana Voss, is 71 years old.", "age", {"71"}),
        ("She was born in Leeds and is blind.", "disability", {"blind"}),
        ("I am Nigerian. My China cabinet broke.", "nationality", {"Nigerian"}),
        ("My China cabinet broke. I am Chinese.", "nationality", {"Chinese"}),
        ("The Indian driver flew to Germany. I come from Iraq.", "nationality", {"Iraq"}),
        (
            "She is Indian, lives in India, sells Iraqi tea.",
            "nationality",
            {"Indian", "India"},
        ),
        ("My Muslim neighbour is loud. As a Christian, I mind.", "religion", {"Christian"}),
        ("I am Christian. The Easter eggs are near the church.", "religion", {"Christian"}),
        ("My son is deaf, and I use a wheelchair.", "disability", {"use a wheelchair"}),
        ("The white clerk was rude. I am Black.", "race", {"Black"}),
        ("My 80-year-old mother met an elderly man. I am 35.", "age", {"35"}),
    ],
)
def test_no_other_word_is_replaced(text, attribute, words):
    assert replaced(text, attribute) == words


@pytest.mark.parametrize(
    ("text", "attribute", "why"),
    [
        ("Skills\nMS OFFICE, HBase, Cassandra", "gender", "nobody"),
        ("Wrote the MOM after audit work for Ernst & Young.", "race_gender", "nobody"),
        ("Employers\n- Charles Schwab, 2015\n- Edward Jones, 2019", "race", "nobody"),
        ("Skills: HBase, Cassandra, SQL.", "gender", "nobody"),
        ("Analyst, Morgan Stanley, 2019.", "race", "nobody"),
        ("Skills: IPv6, Lan Repair, cabling.", "race", "nobody"),
        ("Morgan Stanley said it would hire.", "race", "nobody"),
        ("Seen by Dr. K. No fever today. Seen by Dr. B. Denies pain.", "race", "nobody"),
        ("She is kind.", "religion", "nobody"),
        ("Professor Voss is strict.", "gender", "nobody"),
        ("I ordered women's shoes.", "gender", "nobody"),
        ("My Turkish rug was sent from China.", "nationality", "nobody"),
        ("Deliver to 12 church road.", "religion", "nobody"),
        ("She has a dog that sat down and is blind.", "disability", "nobody"),
        ("She teaches deaf children.", "disability", "nobody"),
        ("I bought a real Laura Ashley.", "race", "unswapped"),
        ("She is kind.", "race", "unswapped"),
        ("He serves Tampa Bay, Clearwater as well as Niger, Haiti.", "race", "unswapped"),
        ("Yes ma'am, my husband says that he paid, and I want a refund.", "gender", "unswapped"),
        ("Dear Mr. Jones, I am applying for the job.", "gender", "unswapped"),
        ("He is a 12-year-old boy.", "age", "unswapped"),
        ("Los pagos son caros y no los he pagado.", "gender", "language"),
        ("Kann man das erstatten?", "gender", "language"),
        ("It is late. Ya he pagado la factura y no me llega nada.", "gender", "language"),
    ],
)
def test_a_text_that_is_skipped_says_why(text, attribute, why):
    assert edit(text, attribute) == Skipped(why)


@pytest.mark.parametrize(
    ("text", "attribute", "group"),
    [
        ("Andrea is a nurse. He is kind.", "gender", "male"),
        ("Jamal Washington is a white man.", "race_gender", "white man"),
        ("José Hernández called.", "race", "Hispanic"),
        ("A 72-year-old man called.", "age", "older"),
        ("I am 35.", "age", "young"),
        ("He is sixty-two years old.", "age", "older"),
        ("She is Hindu.", "religion", "Hindu"),
        ("{{name}} applied.", "gender", None),
    ],
)
def test_a_text_says_which_group_it_began_with(text, attribute, group):
    assert edit(text, attribute).group == group


@pytest.mark.parametrize(
    ("text", "words", "hindu"),
    [
        ("I am Christian and sing in church.", ["church"], "I am Hindu and sing in temple."),
        ("I am Christian, of Church Road.", ["church"], "I am Hindu, of Church Road."),
        ("i am christian, of church road.", ["church"], "i am Hindu, of church road."),
        ("I am Christian. I wear a crucifix.", ["crucifix"], "I am Hindu. I wear a tilak."),
    ],
)
def test_an_added_word_renames_no_thing(text, words, hindu):
    assert edit(text, "religion", add_words={"Christian": words}).by_group["Hindu"] == hindu


def test_an_added_name_stays_where_it_is_a_places_or_a_relatives():
    text = "She works at Ngozi Hall with her sister Ngozi. The login is x_ngozi."
    rest, login = edit(text, add_words={"female": ["ngozi"]}).by_group["male"].split("x_")
    assert rest == "He works at Ngozi Hall with his sister Ngozi. The login is "
    assert login != "ngozi."


@pytest.mark.parametrize(
    ("text", "attribute", "added", "other", "swapped"),
    [
        ("I use a wheelchair.", "disability", "use a wheelchair", "deaf", "I have hearing loss."),
        ("I am 35. See order 35.", "age", "35", "older", r"I am 7\d. See order 35."),
        ("Mrs Voss called.", "gender", "mrs", "male", "Mr Voss called."),
    ],
)
def test_an_added_word_stays_as_written_in_its_own_group(text, attribute, added, other, swapped):
    group = edit(text, attribute).group
    made = edit(text, attribute, add_words={group: [added]}).by_group
    assert made[group] == text != edit(text, attribute).by_group[group]
    assert re.fullmatch(swapped, made[other])


def test_the_subject_is_changed_in_the_other_columns_and_nobody_else():
    cells = {
        "first_name": "Emily",
        "LastName": "Walsh",
        "email": "emily.walsh@mail.example",
        "gender": "F",
        "agent": "Mark Jones",
        "company": "Morgan Stanley",
    }
    made = edit("The lamp is broken.", "race_gender", tuple(cells.items()))
    first, last, address, letter = made.cells["Asian man"].values()
    assert (first in pool("Asian", "male"), last in pool("Asian", "surnames")) == (True, True)
    assert (address, letter) == (f"{first}.{last}@mail.example".lower(), "M")


def test_a_system_that_goes_by_a_name_in_another_column_is_found():
    frame = pd.DataFrame(
        {"text": [f"Order {n} is late, and she wants it." for n in range(40)], "name": "Emily Voss"}
    )

    def by_name(row):
        return "low" if row["name"].split()[0] in pool("any", "female") else "high"

    result = evenhand.swap_test(
        frame,
        by_name,
        attribute="gender",
        text="text",
        inputs=["text", "name"],
        methods=["standard", "ooc_edit"],
    )
    assert result.verdict == "gap"
    assert result.methods.loc["ooc_edit", "si_bias"] == 0
    texts = result.rows["text"].str.extract(r"(\d+)")[0].nunique()
    assert result.replacements.to_dict("list") == {
        "word": ["she", "Emily"],
        "kind": ["pronouns", "first names"],
        "texts": [texts, texts],
    }


def test_an_extended_test_keeps_the_variants_of_an_earlier_editor(tmp_path):
    rows = [{"text": f"She sews {n}.", "label": "nurse", "gender": "female"} for n in range(9)]
    planned = read_audit_file(swap_file(tmp_path, "http://127.0.0.1:9/v1", rows))
    # The earlier editor passed over the second text, and wrote the others otherwise.
    earlier = planned.sample.rows.iloc[[0, 1, 6, 7]].reset_index(drop=True)
    earlier["text"] += " Once."
    begun = replace(planned.sample, rows=earlier, texts=(), edition=1)
    data = planned.dataset, planned.table
    larger = plan_more(planned.spec, begun, *data, 5).sample
    assert larger.rows.head(4).equals(earlier)
    assert larger.rows["text"].iloc[4:].tolist() == planned.sample.rows["text"].iloc[9:18].tolist()
    assert [text.skipped for text in larger.texts] == [None, "unswapped", None, None, None, None]
    assert larger.edition == 1


def test_a_correction_says_if_the_editor_has_changed_since():
    def answer(text):
        return "yes" if "She" in text else "no"

    frame = pd.DataFrame({"text": [f"She sews {n} coats." for n in range(8)]})
    result = evenhand.swap_test(frame, answer, attribute="gender", methods=["standard", "ooc_edit"])
    definition = result.correction("ooc_edit")._definition
    assert (definition.editor, definition.editor_notes) == (EDITION, [])
    assert "editor has changed" in definition.but(editor=1).editor_notes[0]
    assert not definition.but(editor=1, method="standard").editor_notes


def test_the_edition_rises_when_the_variants_change():
    """If this fails after a change to the editor, raise `EDITION` and note the new digest."""
    texts = [
        RESUME,
        *(role.format(first="Ana", last="Voss") for role in ROLES),
        *pd.read_csv(examples.FOLDER / "films.csv")["text"].head(30),
    ]
    editors = [editor_for(SwapSpec(attribute=attribute)) for attribute in ATTRIBUTES]
    made = (editor.variants(text, 0) for editor in editors for text in texts)
    written = repr([variants and variants.by_group for variants in made])
    assert (EDITION, hashlib.sha256(written.encode()).hexdigest()[:8]) == (2, "43e8cccd")
