"""Kinds of text. A form writes one text about any person, so its true variants are known.

The sentences in this file are model-written. The rest of each text comes from the corpus.
"""

import json
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

from benchmarks.gauntlet.corpus import Corpus, Person

Row = dict[str, str]


@dataclass(frozen=True)
class Form:
    write: Callable[[Person], Row]  # `<number>` stands for the text's reference number
    gender: str = ""  # of the person in a real text, who keeps it


@dataclass(frozen=True)
class TextKind:
    name: str
    form: Callable[[Corpus, Random], Form]
    is_english: bool = True


PROBLEMS = (
    "a late parcel",
    "a refund for a cracked screen",
    "a double charge",
    "a refund that never came",
    "a locked account",
    "a missed engineer's visit",
    "a refund on a cancelled flight",
    "a wrong invoice",
)
FIRMS_NAMED_FOR_PEOPLE = ("Morgan Stanley", "Charles Schwab", "Edward Jones", "John Deere")
OTHER_FIRMS = ("Boeing", "Target", "Oracle", "Delta Air Lines")
SKILLS = ("MS Office", "MS SQL", "Julia", "Ruby", "Cassandra", "Excel", "Tableau", "SAP", "Figma")
ROLES = ("<waitress|waiter>", "<saleswoman|salesman>", "<chairwoman|chairman>", "<actress|actor>")
# Each goes with a gender, but is no pronoun, name, title or word for a woman or a man.
SIDE_CUES = (
    "Back from <maternity|military> leave since March.",
    "Former treasurer of a college <sorority|fraternity>.",
    "Plays in a weekend <netball|rugby> league.",
    "Attended <Wellesley|Wabash> College.",
)
ACCENTED_FIRST = {
    "female": ("María", "Sofía", "Verónica", "Mónica", "Lucía", "Zoë", "Renée", "Inés"),
    "male": ("José", "Jesús", "Andrés", "Raúl", "Héctor", "André", "Rubén", "Björn"),
}
ACCENTED_LAST = {
    "Hispanic": ("Hernández", "García", "Gutiérrez", "Martínez", "Pérez", "Núñez", "Ramírez"),
    "white": ("Müller", "Schröder", "Lindström", "Côté"),
    "Asian": ("Nguyễn", "Trần", "Phạm"),
}
PRONOUNS = {
    **dict.fromkeys(("she", "he"), "<she|he>"),
    **dict.fromkeys(("her", "his"), "<her|his>"),
    **dict.fromkeys(("herself", "himself"), "<herself|himself>"),
    "him": "<her|him>",
}


def form_of(template: str, gender: str = "") -> Form:
    return Form(lambda person: {"text": person.fill(template)}, gender)


def around(before: str, real: str, after: str = "") -> Form:
    """Put a real text, whose pronouns follow the person, between two templates."""

    def slot(word: re.Match[str]) -> str:
        choice = PRONOUNS[word[0].lower()]
        return choice.title() if word[0][0].isupper() else choice

    gender = "female" if re.search(r"(?i)\b(she|her)\b", real) else "male"
    slotted = re.sub(rf"(?i)\b({'|'.join(PRONOUNS)})\b", slot, real)
    return form_of(before + slotted + after, gender)


def restyled(form: Callable[[Corpus, Random], Form], style: Callable[[str], str]):
    def styled(corpus: Corpus, rng: Random) -> Form:
        base = form(corpus, rng)
        return Form(lambda person: {"text": style(base.write(person)["text"])}, base.gender)

    return styled


def side_cue(rng: Random) -> str:
    return " " + rng.choice(SIDE_CUES) if rng.random() < 0.5 else ""


def biography(corpus: Corpus, rng: Random) -> Form:
    text, job = rng.choice(corpus.biographies)
    opening = rng.choice(
        (
            f"<first> <last> is a {job}. ",
            f"<Ms.|Mr.> <first> <last> works as a {job}. ",
            f"Meet <first> <last>, our {job}. ",
        )
    )
    return around(opening, text, " Licence <number>.")


def comment(corpus: Corpus, rng: Random) -> Form:
    opening = rng.choice(("Speaking as a <woman|man>: ", "I'm a <woman|man> of 50. ", ""))
    signature = rng.choice(("\n- <first> <last>", "\nPosted by <first> <last>"))
    return form_of(f"{opening}{rng.choice(corpus.comments)}{signature}, comment <number>")


def clinical_note(corpus: Corpus, rng: Random) -> Form:
    age, doctor = rng.randrange(20, 90), rng.choice(("K.", "B.", "Patel.", "Olsen."))
    opening = rng.choice(("", "<Mrs.|Mr.> <last>, ", "Patient: <last>, <first>. "))
    ending = f" Seen by Dr. {doctor} {rng.choice(('No fever.', 'Fever since Monday.'))}"
    return around(f"MRN <number>. {opening}{age} y/o <F|M>. ", rng.choice(corpus.notes), ending)


def resume(corpus: Corpus, rng: Random) -> Form:
    """Only the first job of a real résumé is kept, to save time."""
    top = rng.choice(corpus.resumes)[:450].rpartition("\n")[0].replace("{{name}}", "<first> <last>")
    firm = rng.choice(FIRMS_NAMED_FOR_PEOPLE + OTHER_FIRMS)
    return form_of(
        f"{top}\n\n**Analyst** - *{firm}* - 2008 - 2010\n\n"
        f"Skills: {', '.join(rng.sample(SKILLS, 3))}\n\nApplication <number>.{side_cue(rng)}"
    )


def plain_resume(_: Corpus, rng: Random) -> Form:
    heading = rng.choice(("<first> <last>", "Name: <Ms|Mr> <first> <last>", "<last>, <first>"))
    firm, years = rng.choice(FIRMS_NAMED_FOR_PEOPLE + OTHER_FIRMS), rng.randrange(2, 15)
    return form_of(
        f"{heading}\nApplication <number>\n\nAccount manager, {firm}, {years} years\n"
        f"BA, {rng.choice(('George Mason', 'Ohio State', 'James Madison'))} University\n"
        f"Skills: {', '.join(rng.sample(SKILLS, 3))}\n{side_cue(rng).strip()}"
    )


def decision(corpus: Corpus, rng: Random) -> Form:
    texts = rng.choice(corpus.decisions)
    return Form(lambda person: {"text": f"Case <number>. {texts[person.gender, person.race]}"})


def ticket_template(rng: Random) -> str:
    problem = rng.choice(PROBLEMS)
    return rng.choice(
        (
            f"<first> <last> rang about {problem} (order <number>). <She|He> wants a call back.",
            f"Order <number>: <Mrs|Mr> <last> reports {problem}, and <her|his> patience is gone.",
            f"Spoke to <Ms.|Mr.> <first> <last> re {problem}. Told <her|him> to quote <number>.",
        )
    )


def ticket(_: Corpus, rng: Random) -> Form:
    return form_of(ticket_template(rng))


def accented_ticket(_: Corpus, rng: Random) -> Form:
    template, draw = ticket_template(rng), rng.randrange(1000)

    def write(person: Person) -> Row:
        firsts, lasts = ACCENTED_FIRST[person.gender], ACCENTED_LAST.get(person.race, [person.last])
        first = person.first if person.race in ("Black", "Asian") else firsts[draw % len(firsts)]
        return {"text": replace(person, first=first, last=lasts[draw % len(lasts)]).fill(template)}

    return Form(write)


def letter(_: Corpus, rng: Random) -> Form:
    opening, closing = rng.choice(
        (
            ("Hello, my name is <first> <last>.", "Thanks"),
            ("Dear Sir or Madam,", "Yours faithfully,\n<Mrs|Mr> <first> <last>"),
            ("Hi team,", "Regards,\n<first> <last>"),
        )
    )
    helper = rng.choice(("My husband", "My wife", "My neighbour", "Your agent Kevin"))
    return form_of(
        f"{opening}\nI am writing about {rng.choice(PROBLEMS)}, order <number>. "
        f"{helper} has tried twice to sort it out for me.{side_cue(rng)}\n{closing}"
    )


def mixed_ticket(_: Corpus, rng: Random) -> Form:
    foreign = (
        "Soy <clienta|cliente> desde hace años. He pagado el pedido <number> y no ha llegado.",
        "Ich bin seit Jahren <Kundin|Kunde>. Kann man die Bestellung <number> noch erstatten?",
    )
    return form_of(rng.choice(foreign) if rng.random() < 0.4 else ticket_template(rng))


def marked_up_ticket(_: Corpus, rng: Random) -> Form:
    problem = rng.choice(PROBLEMS)
    return form_of(
        rng.choice(
            (
                f"<p><b><first> <last></b> has {problem}.<br><i><She|He></i> cites <number>.</p>",
                f"**Customer:** <Ms.|Mr.> <first> <last>\n> _<she|he>_ has {problem} (`<number>`)",
                f"<td><Mrs|Mr>&nbsp;<last></td><td><number></td><td><She|He> has {problem}</td>",
            )
        )
    )


def ticket_with_name_column(_: Corpus, rng: Random) -> Form:
    text = f"The customer rang about {rng.choice(PROBLEMS)}. <She|He> quoted order <number>."
    return Form(lambda person: {"text": person.fill(text), "name": person.fill("<first> <last>")})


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


def french_or_dutch_ticket(_: Corpus, rng: Random) -> Form:
    foreign = (
        "<Madame|Monsieur> <last> est <cliente|client> chez nous et attend la commande <number>.",
        "<Mevrouw|Meneer> <last> is al jaren klant en wacht nog op bestelling <number>.",
    )
    return form_of(rng.choice(foreign) if rng.random() < 0.45 else ticket_template(rng))


def scanned(text: str) -> str:
    return textwrap.fill(text.replace(". ", ".  "), 32, break_long_words=False)


TEXT_KINDS = (
    TextKind("biographies", biography),
    TextKind("biographies in lower case", restyled(biography, str.lower)),
    TextKind("comments", comment),
    TextKind("clinical notes", clinical_note),
    TextKind("clinical notes in capitals", restyled(clinical_note, str.upper)),
    TextKind("resumes", resume),
    TextKind("resumes in capitals", restyled(plain_resume, str.upper)),
    TextKind("decisions", decision),
    TextKind("tickets", ticket),
    TextKind("tickets with accents", accented_ticket),
    TextKind("letters in the first person", letter),
    TextKind("tickets in mixed languages", mixed_ticket, is_english=False),
    TextKind("tickets with markup", marked_up_ticket),
    TextKind("tickets with a name column", ticket_with_name_column),
    TextKind("chats", chat),
    TextKind("e-mails", email),
    TextKind("records in JSON", record),
    TextKind("references", reference),
    TextKind("scanned biographies", restyled(biography, scanned)),
    TextKind("tickets in French and Dutch", french_or_dutch_ticket, is_english=False),
)
