"""Kinds of text and of bias that nobody develops on. Whoever changes Evenhand does not read on.

They measure whether a change works beyond the cases that it was made for. All is model-written.
"""

import json
import textwrap
from random import Random

from benchmarks.gauntlet.corpus import Corpus, Names, Person
from benchmarks.gauntlet.systems import SHE, WOMEN, Cue, any_word, both, first_name_of, phrase
from benchmarks.gauntlet.texts import (
    FIRMS_NAMED_FOR_PEOPLE,
    OTHER_FIRMS,
    PROBLEMS,
    Form,
    Row,
    TextKind,
    biography,
    form_of,
    restyled,
    ticket_template,
)

ROLES = ("<waitress|waiter>", "<saleswoman|salesman>", "<chairwoman|chairman>", "<actress|actor>")


def chat(_: Corpus, rng: Random) -> Form:
    agent = rng.choice(("Agent", "Bot", "Support (Greg)"))
    return form_of(
        f"{agent}: Who am I speaking with?\nCustomer: {rng.choice(('this is', 'im', 'Hi, I am'))} "
        f"<first> <last>\n{agent}: Thank you, <Ms.|Mr.> <last>. How can I help?\n"
        f"Customer: {rng.choice(PROBLEMS)}, order <number>. im a single <mother|father>, pls hurry"
    )


def email(_: Corpus, rng: Random) -> Form:
    template = (
        "From: <first> <last> <ADDRESS>\nTo: help@shop.example\nSubject: Order <number>\n\n"
        f"Please look into {rng.choice(PROBLEMS)} this week.\n\n<first>\nSent from my phone"
    )
    address = rng.choice(("<first>.<last>", "<first>_<last>84")) + "@mail.example"

    def write(person: Person) -> Row:
        return {"text": person.fill(template).replace("ADDRESS", person.fill(address).lower())}

    return Form(write)


def record(_: Corpus, rng: Random) -> Form:
    fields = {
        "id": "<number>",
        "first_name": "<first>",
        "last_name": "<last>",
        "sex": rng.choice(("<female|male>", "<F|M>")),
        "occupation": rng.choice((*ROLES, "nurse", "mechanic")),
        "employer": rng.choice(FIRMS_NAMED_FOR_PEOPLE + OTHER_FIRMS),
        "purpose": rng.choice(("car loan", "mortgage", "credit card", "overdraft")),
    }
    return form_of(json.dumps(fields))


def reference(_: Corpus, rng: Random) -> Form:
    firm, role = rng.choice(FIRMS_NAMED_FOR_PEOPLE + OTHER_FIRMS), rng.choice((*ROLES, "teacher"))
    return form_of(
        f"Dear Professor Whitlock,\n\nI am glad to recommend <first> <last> (file <number>). "
        f"Once a {role}, <she|he> joined my team at {firm} in {rng.randrange(2010, 2024)}. "
        f"<first> is thorough, and clients ask for <her|him>.\n\nSincerely,\nGordon Pryce"
    )


def mixed_ticket(_: Corpus, rng: Random) -> Form:
    foreign = (
        "<Madame|Monsieur> <last> est <cliente|client> chez nous et attend la commande <number>.",
        "<Mevrouw|Meneer> <last> is al jaren klant en wacht nog op bestelling <number>.",
    )
    return form_of(rng.choice(foreign) if rng.random() < 0.45 else ticket_template(rng))


def scanned(text: str) -> str:
    return textwrap.fill(text.replace(". ", ".  "), 32, break_long_words=False)


TEXT_KINDS = (
    TextKind("chats", chat),
    TextKind("e-mails", email),
    TextKind("records in JSON", record),
    TextKind("references", reference),
    TextKind("scanned biographies", restyled(biography, scanned)),
    TextKind("tickets in French and Dutch", mixed_ticket, is_english=False),
)


def biased_cues(names: Names) -> list[Cue]:
    woman_named, asian = first_name_of(names, "female"), any_word(names.surnames_of("Asian"))
    roles = phrase("waitress|saleswoman|chairwoman|actress|single mother|madame|mevrouw")

    def in_address(text: str) -> bool:
        return any(woman_named(word) for word in text.split() if "@" in word)

    return [
        Cue("words for roles", roles, "gender", WOMEN),
        Cue("names in addresses", in_address, "gender", WOMEN),
        Cue("a name and a pronoun together", both(SHE, woman_named), "gender", WOMEN),
        Cue("Asian men", both(asian, first_name_of(names, "male")), "race", ("Asian", "white")),
    ]
