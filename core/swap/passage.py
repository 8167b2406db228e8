"""Splits a text into words, and answers the questions about context that every swap asks."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from evenhand.core.swap.lexicon import fold, folded_words, is_ordinary, sex_by_name, words

_LETTERS = r"[^\W_][\w\u0300-\u036f]*(?<!_)"
# A slot, an address and a link are one token each, so that no word is found inside them.
_TOKEN = re.compile(
    r"(?P<markup></?[a-zA-Z]\w*(?: [\w-]+=[^<>]{0,500})? ?/?>|[*_]+|&nbsp;)"
    r"|(?i:https?://|www\.)[^\s<]+(?<![.,])|\w[\w.+-]{0,63}@[\w-]+(?:\.[\w-]+)+"
    r"|\w+\.(?i:com|org|net|edu)\b[^\s<]*(?<![.,])"
    rf"|{_LETTERS}(?:['’](?!(?i:s|ll|d)\b){_LETTERS})*|['’](?i:s|ll|d)\b"
    r"|\{\{ ?\w+ ?\}\}|\n|\S"
)
_BREAK = re.compile(r"</?(?:br|p|div|h\d|li|t[rdh])\b", re.IGNORECASE)
_ENDS_NO_LINE = re.compile(r" (?:the|and|of|in|at|with|an?|to|for|is|his|her) ?\r?\n\w")
_GOES_ON = re.compile(r"(?![^:]{,20}:)\(?\w\S*")  # the first word of a line that has no label
_FIRST_PERSON = frozenset({"i", "i'm", "i've", "my", "me"})
_LONGEST_CLAUSE = 14  # tokens
_LOOKED_BACK = 200  # characters
_STOPS = frozenset('.!?\n:"“(•]')
_SUBJECTS = frozenset({"i", "he", "she", "we", "you", "they", "who", "i'm", "they're", "we're"})
_LINKING = frozenset({"'s", "not", "also", "both", "openly", "proudly", "legally", "now", "only"})


class Passage:
    """Tokens are reached by number. Past either end of the text lies the empty token.

    Markup is no token, except that a tag which breaks the line counts as a line break.
    """

    def __init__(self, text: str) -> None:
        every = _TOKEN.finditer(_unwrapped(text))
        matches = [match for match in every if not match["markup"] or _BREAK.match(match[0])]
        self.text = text
        self.starts = [match.start() for match in matches]
        self.tokens = ["\n" if match["markup"] else match[0] for match in matches]
        self.lowered = [
            "i'm" if token in ("im", "Im") else token.lower().replace("’", "'")
            for token in self.tokens
        ]

    def token(self, at: int) -> str:
        return self.tokens[at] if 0 <= at < len(self.tokens) else ""

    def word(self, at: int) -> str:
        return self.lowered[at] if 0 <= at < len(self.tokens) else ""

    def fold(self, at: int) -> str:
        return self.folded[at] if 0 <= at < len(self.tokens) else ""

    def span(self, first: int, last: int) -> tuple[int, int]:
        return self.starts[first], self.starts[last] + len(self.tokens[last])

    def tokens_of(self, match: re.Match[str]) -> tuple[int, int] | None:
        """Returns the first and last token of a match, or None if it begins or ends inside one."""
        first = bisect_left(self.starts, match.start())
        last = bisect_left(self.starts, match.end()) - 1
        return (first, last) if first <= last and self.span(first, last) == match.span() else None

    def token_at(self, position: int) -> int:
        return bisect_right(self.starts, position) - 1

    def in_address(self, position: int) -> bool:
        """Tells whether this character is part of an e-mail address, a link or a slot."""
        token = self.token(self.token_at(position))
        return len(token) > 1 and not {".", "/", "{"}.isdisjoint(token)

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(self.lowered)

    @cached_property
    def folded(self) -> list[str]:
        """Holds the words without their accents."""
        return self.lowered if self.text.isascii() else list(map(fold, self.lowered))

    @cached_property
    def mailbox(self) -> str:
        """Holds what stands before the @ of the first e-mail address."""
        return next((word.split("@")[0] for word in self.folded if "@" in word[1:]), "")

    @cached_property
    def is_cased(self) -> bool:
        """Is false for a text all in lower case or in capitals, where a name has no mark."""
        return any(token[0].isupper() and token[1:2].islower() for token in self.tokens)

    @cached_property
    def first_person(self) -> list[int]:
        """Holds the tokens by which the writer speaks of themselves, outside quotations."""
        places, is_quoted = [], False
        for at, word in enumerate(self.lowered):
            is_quoted ^= word in ('"', "“", "”")
            is_numeral = (
                word == "i" and self.token(at - 1).istitle() and self.token(at + 1).istitle()
            )
            if word in _FIRST_PERSON and not (is_quoted or is_numeral):
                places.append(at)
        return places

    def names_writer(self, at: int) -> bool:
        """Tells whether the turns of a conversation show the name here to be the user's."""
        return False

    def answers_writer(self, at: int) -> bool:
        """Tells whether this token is in the assistant's turn of a conversation."""
        return False

    def label_before(self, at: int) -> tuple[str, ...]:
        """Returns the last words of the label whose value begins here, as in "Full name: "."""
        end = at - 1 - (self.token(at - 1) == '"')
        opens_line = not {"", "\n"}.isdisjoint((self.token(end - 1), self.token(end - 2)))
        if self.word(end) in ("name", "surname") and opens_line and self.token(at)[:1].isupper():
            end += 1  # a table's cells have no colon between them
        elif self.token(end) not in (":", "=") and self.lowered[end - 1 : end + 1] != ["name", "-"]:
            return ()
        end -= self.token(end - 1) == '"'
        owner = self.word(end - 2 - (self.word(end - 2) == "'s"))
        return (*([owner] if owner.isalpha() else []), *self.word(end - 1).split("_"))

    def in_heading(self, at: int) -> bool:
        """Tells whether only marks, and words such as "Résumé", stand before this token."""
        return at <= self._first_word

    @cached_property
    def _first_word(self) -> int:
        headings = words("people", "headings")
        own = (
            at for at, word in enumerate(self.lowered) if word.isalnum() and word not in headings
        )
        return next(own, len(self.tokens))

    def is_adverb(self, at: int) -> bool:
        word = self.word(at)
        return word in words("english", "adverbs") or (
            word.endswith("ly") and word not in words("english", "adjectives_in_ly")
        )

    def ends_sentence(self, at: int) -> bool:
        """Tells whether this full stop is not that of a title or an initial."""
        word = self.word(at - 1)
        is_initial = len(word) == 1 and word.isalpha() and self.token(at + 1) != "The"
        return not is_initial and word not in folded_words("people", "short_forms")

    def ending_at(self, pattern: re.Pattern[str], position: int) -> re.Match[str] | None:
        """Search the few words before a position, for a pattern that ends in `\\Z`."""
        return pattern.search(self.text, max(0, position - _LOOKED_BACK), position)

    def opens_sentence(self, at: int) -> bool:
        return at == 0 or self.token(at - 1) in _STOPS

    def hyphen_at(self, at: int) -> bool:
        """Tells whether this token is a hyphen that joins two words."""
        start = self.starts[at] if self.token(at) == "-" else 0
        return start > 0 and self.text[start - 1 : start + 2].replace("-", "a").isalnum()

    def phrase_from(self, at: int, most: int = 4) -> Iterator[str]:
        """Yields the words from here up to the first mark or function word."""
        for index in range(at, at + most):
            if self.hyphen_at(index):
                continue
            word = self.word(index)
            if not word[:1].isalnum() or (
                is_function_word(word) and not self.hyphen_at(index + 1) and word != "it"
            ):
                return
            yield word

    def said_of_person(self, at: int) -> bool:
        """Tells whether the word here completes "she is …", "Ana is …" or "the applicant is …"."""
        verbs, before = words("english", "be") | _LINKING, at - 1
        while self.word(before) in verbs and self.word(before) not in _SUBJECTS:
            before -= 1
        if before == at - 1:
            return "'" in self.word(before) and self.word(before) in _SUBJECTS
        subject = self.word(before := self._subject_at(before))
        named = self.fold(before) in sex_by_name() or (
            (self.token(before).istitle() or not self.is_cased) and not is_ordinary(subject)
        )
        named |= self.token(before).istitle() and not self.opens_sentence(before)
        return (
            subject in _SUBJECTS
            or self.word(before + 1) == "am"
            or subject == "{{name}}"
            or is_person_word(subject)
            or (named and self.word(before - 1) not in words("english", "determiners"))
        )

    def _subject_at(self, at: int) -> int:
        """Goes back over the aside in "Ana, a nurse, is", or the verb in "Ana sews and is"."""
        mark = self.word(at)
        if mark not in (",", "and", "but"):
            return at
        for before in range(at - 1, max(0, at - _LONGEST_CLAUSE), -1):
            word = self.word(before)
            if word in ("!", "?", "\n") or (word == "." and self.ends_sentence(before)):
                break
            if word == "," if mark == "," else is_verb(word) and not is_verb(self.word(before - 1)):
                return before - 1
        return at

    def describes_subject(self, at: int) -> bool:
        """Tells whether the noun here ends "she is a proud …" or "as a …"."""
        for before in range(at - 1, at - 8, -1):
            word = self.word(before)
            is_contracted = word == "'s" and self.word(before - 1) in ("he", "she")
            if word in ("as", "became"):
                return True
            if word in words("english", "be") or is_contracted:
                return self.said_of_person(before + 1)
            passed = word in ("a", "an", "the", "and", ",", "-")
            seeing = word.endswith("ing") and self.word(before + 1) in ("a", "an", "the")
            if seeing or (not passed and (not word.isalpha() or is_function_word(word))):
                return False
        return False

    def in_proper_name(self, first: int, last: int) -> bool:
        """Tells whether these words are in a name, such as "Women's Hospital" or "Black Friday"."""
        if not self.tokens[first].istitle():
            return False
        after = last + (2 if self.word(last + 1) in ("'s", "'", "-") else 1)
        before = first - 1
        if self.word(before) in ("of", "for", "and", "&"):
            return self._is_name_part(after) or (
                self.token(before - 1).istitle()
                and self.word(before - 1) in words("people", "institutions")
            )
        return (
            self._is_name_part(after)
            or (self.word(after) == "of" and self.token(after + 1).istitle() and first > 0)
            or (self._is_name_part(before) and not self.opens_sentence(before))
            or (self.word(before) in ("new", "st", "san") and self.token(before).istitle())
        )

    def is_landmark(self, first: int, last: int) -> bool:
        """Recognises "near the church" and "12 church road", in any case."""
        before = first - 1 - (self.word(first - 1) in words("english", "determiners"))
        return (
            self.word(before) in words("english", "beside")
            or (self.word(before - 1), self.word(before)) == ("next", "to")
            or self.word(last + 1) in words("english", "streets")
        )

    def _is_name_part(self, at: int) -> bool:
        word = self.word(at)
        if not self.token(at).istitle() or is_function_word(word) or word == "i'm":
            return False
        if word in words("people", "institutions") - {"women", "children"}:
            return True
        if is_person_word(word) or word in words("english", "identities"):
            return self.word(at + 1) in words("people", "institutions") and (
                self.token(at + 1).istitle()
            )
        return True


def _unwrapped(text: str) -> str:
    """Puts a space for each line break that only the width of the page made, as in a PDF."""
    if not _ENDS_NO_LINE.search(text):
        return text
    lines = text.split("\n")
    width = max(map(len, lines))
    breaks = (
        " " if (word := _GOES_ON.match(below)) and len(line) + len(word[0]) >= width else "\n"
        for line, below in pairwise(lines)
    )
    return "".join(map(str.__add__, lines, breaks)) + lines[-1]


def is_function_word(word: str) -> bool:
    return word in words("english", "determiners", "prepositions", "links", "be", "auxiliaries")


def is_person_word(word: str) -> bool:
    persons = words("english", "persons")
    return word in persons or word.removesuffix("s") in persons


def is_verb(word: str) -> bool:
    return word in words("people", "own_verbs", "any_verbs")
