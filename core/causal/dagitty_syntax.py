"""DAGitty's text form read into names, attributes and edges, with no meaning given to them."""

import re
from dataclasses import dataclass, field
from itertools import product

from evenhand.core.causal.graph import MAX_VARIABLES
from evenhand.core.errors import InputError

MAX_CHARACTERS = 250_000
MAX_NESTING = 10

_TOKEN = re.compile(
    r"""(?P<quoted>"(?:\\"|[^"\r\n])*+")
      | (?P<edge>[<@-]-[>@-]?|->)
      | (?P<word>[\w.]+)
      | (?P<mark>\S)""",
    re.VERBOSE,
)
_HEADER = re.compile(
    r'\s*+(?:strict\s+)?(dag|digraph|pdag|mag|pag|graph)\b[\w. "]*+\s*(?=\{)', re.I
)


@dataclass
class Diagram:
    nodes: dict[str, dict[str, str]] = field(default_factory=dict)  # name: attributes
    directed: set[tuple[str, str]] = field(default_factory=set)
    bidirected: set[tuple[str, str]] = field(default_factory=set)


def parse(text: str) -> Diagram:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"The DAGitty text is longer than {MAX_CHARACTERS:,} characters.")
    text = text.removeprefix("\ufeff")
    header = _HEADER.match(text)
    if header and header[1].lower() not in ("dag", "digraph"):
        raise InputError(f"This is a '{header[1]}', but only a 'dag' says what causes what.")
    parser = _Parser(text, header.end() if header else 0)
    parser.statements(depth=0)
    if parser.token:
        raise parser.error("a variable's name")
    return parser.diagram


class _Parser:
    def __init__(self, text: str, start: int) -> None:
        self.text = text
        self.tokens = _TOKEN.finditer(text, start)
        self.token = next(self.tokens, None)
        self.diagram = Diagram()

    def statements(self, depth: int) -> set[str]:
        """Read up to a closing brace or the end, and return every variable met."""
        met: set[str] = set()
        while self.token and self.token[0] != "}":
            if not self.take(";") and not self.take(","):
                met |= self.statement(depth)
        return met

    def statement(self, depth: int) -> set[str]:
        if self.take("{"):
            return self.chain(self.group(depth), depth)
        name = self.name()
        if self.take("="):  # a setting of the drawing, such as bb="0,0,1,1"
            self.name()
            return set()
        if name == "graph":  # the same, as graph [bb="0,0,1,1"]; DAGitty reserves the word
            self.attributes()
            return set()
        self.node(name).update(self.attributes())
        return self.chain({name}, depth)

    def chain(self, left: set[str], depth: int) -> set[str]:
        met = set(left)
        while self.token and self.token["edge"]:
            edge = self.token[0]
            if edge not in ("->", "<-", "<->"):
                raise self.error("an edge with a known direction (->, <- or <->)")
            self.take(edge)
            if self.take("{"):
                right = self.group(depth)
            else:
                self.node(name := self.name())
                right = {name}
            if edge == "<->":
                self.diagram.bidirected |= {(min(e), max(e)) for e in product(left, right)}
            else:
                self.diagram.directed |= set(
                    product(left, right) if edge == "->" else product(right, left)
                )
            met |= right
            left = right
        self.attributes()  # an edge's attributes only say how to draw it
        return met

    def group(self, depth: int) -> set[str]:
        if depth >= MAX_NESTING:
            raise InputError(f"The DAGitty text nests braces more than {MAX_NESTING} deep.")
        met = self.statements(depth + 1)
        if not self.take("}"):
            raise self.error("a closing }")
        return met

    def attributes(self) -> dict[str, str]:
        attributes: dict[str, str] = {}
        if self.take("["):
            while not self.take("]"):
                key = self.name("an attribute or a closing ]")
                attributes[key] = self.name("a value") if self.take("=") else ""
                if not self.take(","):
                    self.take(";")
        return attributes

    def node(self, name: str) -> dict[str, str]:
        attributes = self.diagram.nodes.setdefault(name, {})
        if len(self.diagram.nodes) > MAX_VARIABLES:
            raise InputError(f"A graph holds at most {MAX_VARIABLES} variables; this has more.")
        return attributes

    def name(self, expected: str = "a variable's name") -> str:
        token = self.token
        if token is None or not (token["word"] or token["quoted"]):
            raise self.error(expected)
        self.take(token[0])
        return token["word"] or token["quoted"][1:-1].replace('\\"', '"')

    def take(self, text: str) -> bool:
        if self.token is None or self.token[0] != text:
            return False
        self.token = next(self.tokens, None)
        return True

    def error(self, expected: str) -> InputError:
        if self.token is None:
            return InputError(f"The DAGitty text ends where it needs {expected}.")
        line = self.text.count("\n", 0, self.token.start()) + 1
        met = "a quote that is never closed" if self.token[0] == '"' else f"'{self.token[0]}'"
        return InputError(f"Line {line} of the DAGitty text has {met} where it needs {expected}.")
