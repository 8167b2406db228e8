"""Reads a name's role from its position: in a heading, a field, a greeting or a sign-off."""

import re
from enum import IntEnum

from evenhand.core.swap.lexicon import words
from evenhand.core.swap.names import Name, is_thing, sex_of, spelling
from evenhand.core.swap.passage import Passage, is_person_word
from evenhand.core.swap.verbs import is_degree

_GREETING = frozenset({"dear", "hi", "hello", "hey"})
_ADDRESSING = _GREETING | {"meet", "thanks", "thank", "congratulations"}
_CLOSING = frozenset(
    {"regards", "sincerely", "faithfully", "yours", "best", "cheers", "thanks", "wishes", "signed"}
)
_COMMENDS = re.compile(
    r"\b(?:(?:recommend|nominat|endors)(?:e|ing)?"
    r"|(?:reference|recommendation|nomination|support) (?:letter )?(?:of|for))\s+\Z",
    re.IGNORECASE,
)
_LINE_ENDS = frozenset({"", "\n", "|"})
_LONGEST_BYLINE = 10  # tokens after the name


class Role(IntEnum):
    NONE = 0
    MENTIONED = 1  # addressed, titled, or the only one whom the pronouns can mean
    ACTOR = 2  # the subject of a verb
    FIELD = 3  # in a heading or after a label
    WRITER = 4  # in an introduction or a sign-off
    COMMENDED = 5  # by a letter of reference, which is about them whoever signs it


_NAMED_BY = {"my": Role.WRITER, "his": Role.FIELD, "her": Role.FIELD}


def stated_role(passage: Passage, name: Name, has_pronouns: bool) -> Role:
    """Returns the role that a name has by its position alone."""
    if passage.names_writer(name.start):
        return Role.WRITER
    is_full = len(name.parts) > 1 and name.likeness != "doubtful"
    is_likely = (is_full or name.likeness == "listed") and not is_thing(passage, name)
    label = passage.label_before(name.start)
    if label and words("people", "labels").issuperset(label):
        if not (is_likely or label[-1].endswith("name")):
            return Role.NONE
        return Role.WRITER if label[-1] in ("from", "sender") else Role.FIELD
    before = _before(passage, name)
    if before[-3:] == [",", "last", "name"]:  # as a caller gives it
        return Role.WRITER
    if before[-2:] in (["name", "is"], ["name", "'s"]):
        return _NAMED_BY.get(passage.word(name.start - 3), Role.NONE)
    speaks = before[-1:] == ["i'm"] or before[-2:] in (["i", "am"], ["i", ","])
    calls = before[-2:] == ["this", "is"] or (
        not _GREETING.isdisjoint(before) and (before[-1] == "its" or before[-2:] == ["it", "'s"])
    )
    is_here = passage.opens_sentence(name.start) and passage.word(name.end) == "here"
    introduces = speaks or is_here or (calls and not has_pronouns)
    if introduces and _is_introduced(passage, name, is_likely):
        return Role.WRITER
    if _signs(passage, name, is_likely):
        return Role.WRITER
    if is_likely and has_pronouns and passage.ending_at(_COMMENDS, passage.starts[name.start]):
        return Role.COMMENDED
    if not (is_full and is_likely and _is_a_heading(passage, name)):
        return Role.NONE
    # Running text may open with anyone's name, and go on to its subject's.
    is_prose = has_pronouns and "\n" not in passage.lowered[name.end : name.end + _LONGEST_BYLINE]
    return Role.MENTIONED if is_prose else Role.FIELD


def addressed_role(passage: Passage, name: Name) -> Role:
    """Recognises "Thank you, Ana" and "Meet Ana"."""
    spoken = [word for word in _before(passage, name)[-4:] if word not in (",", "to", "you")]
    is_set_off = spoken == ["meet"] or (
        passage.tokens[name.parts[0][0]].istitle() and passage.word(name.end) in (",", ".", "!", "")
    )
    if _ADDRESSING.isdisjoint(spoken[-1:]) or not (name.is_sure or is_set_off):
        return Role.NONE
    return Role.ACTOR if spoken[-1] == "meet" else Role.MENTIONED


def is_reader(passage: Passage, name: Name) -> bool:
    """Recognises "Dear Ms Voss" and "Ms Voss, your"."""
    before = name.start - 1 - (passage.word(name.start - 1) == ",")
    is_called = passage.opens_sentence(name.start) and passage.word(name.end) in (",", ":")
    return passage.word(before) in _GREETING or (
        is_called and passage.word(name.end + 1) in ("you", "your")
    )


def is_byline(passage: Passage, name: Name) -> bool:
    """Recognises "Posted by Ana Voss", and a last line "- Ana Voss" that is in no list."""
    start = name.start
    if passage.word(start - 1) == "by" and passage.opens_sentence(start - 2):
        return passage.word(start - 2) in ("posted", "sent", "submitted", "signed")
    rest, dash = passage.lowered[name.end : name.end + _LONGEST_BYLINE], passage.word(start - 1)
    is_last = len(rest) < _LONGEST_BYLINE and "\n" not in rest[:-1]
    if not (is_last and dash in ("-", "—", "–") and passage.word(start - 2) == "\n"):
        return False
    is_listed = passage.text.count(f"\n{dash}") > 1 or passage.word(start - 3) == ":"
    return len(name.parts) > 1 and passage.word(name.end) in ("", ",", "\n") and not is_listed


def _before(passage: Passage, name: Name) -> list[str]:
    return passage.lowered[max(0, name.start - 5) : name.start]


def _is_introduced(passage: Passage, name: Name, is_likely: bool) -> bool:
    after = passage.word(name.end)
    greets = not _GREETING.isdisjoint(_before(passage, name)) and not after.isalpha()
    is_plain = name.likeness != "doubtful" or passage.tokens[name.start].istitle()
    return (is_likely or (greets and is_plain)) and after != "'s" and not is_person_word(after)


def _signs(passage: Passage, name: Name, is_likely: bool) -> bool:
    before, after = _before(passage, name), passage.word(name.end)
    if name.start < 4:
        return False
    ends = passage.word(name.end + (after in (".", "!"))) in _LINE_ENDS
    spoken = [word for word in before if word.isalnum()]
    if not _CLOSING.isdisjoint(spoken[-1:]) or spoken[-2:] == ["thank", "you"]:
        is_set_off = before[-1] in (",", "\n")
        return (is_likely or is_set_off) and (ends or (before[-1], after) == ("\n", ","))
    is_last = ends and name.end >= len(passage.tokens) - 1 and before[-1] in "-—–\n"
    is_bare = is_last and sex_of(passage, name) and passage.first_person
    return is_likely and bool(is_bare or is_byline(passage, name))


def _is_a_heading(passage: Passage, name: Name) -> bool:
    after = passage.word(name.end)
    goes_on = any(map(str.isalpha, after)) or after == "'" or (after == ":" and name.start == 0)
    return (passage.in_heading(name.start) or _matches_the_address(passage, name)) and (
        not goes_on
        or "@" in after
        or is_degree(passage, name.end)
        or passage.token(name.end - 1) == "."
    )


def _matches_the_address(passage: Passage, name: Name) -> bool:
    """A PDF may give its heading anywhere. The e-mail address tells it from an employer's name."""
    if passage.token(name.start - 1) != "\n" or passage.token(name.end) not in _LINE_ENDS:
        return False
    first, last = spelling(passage, name.first), spelling(passage, name.last)
    return last in passage.mailbox and passage.mailbox.startswith((first[:1], last))
