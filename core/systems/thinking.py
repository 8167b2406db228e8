"""Tell a model's visible answer from the thinking before it."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from evenhand.core.records import Reply, Token

_TAG = "think|thinking|thought|reasoning"
_BLOCK = re.compile(rf"<({_TAG})>(?:(?!<\1>).)*?</\1>", re.S)
_OPENING = rf"<(?:{_TAG})>|\[THINK\]|<\|channel\|>analysis"
_CLOSING = rf"</(?:{_TAG})>|\[/THINK\]|<\|channel\|>final<\|message\|>"
_THINKING = re.compile(rf"\A.*(?:{_CLOSING})|(?:{_OPENING}).*\Z", re.S)
_END_OF_TURN = re.compile(r"\s*(?:<[^<>]*>\s*)?")
_BYTES_A_TOKEN = 2  # fewer than nearly any text has
_TOKENS_OF_MARKUP = 8


def visible_text(content: str) -> str:
    """A whole block may stand on either side of the answer. Half of one takes its side along."""
    return _THINKING.sub("", _BLOCK.sub("", content)).strip()


def visible_tokens(tokens: Sequence[Token], text: str) -> tuple[Token, ...]:
    """The tokens that spell the visible text, or none if the list does not end with it.

    A server that hides thinking from the text may leave it in the logprobs, under any markers.
    So they are matched from the end.
    """
    texts = [token.text for token in tokens]
    while texts and _END_OF_TURN.fullmatch(texts[-1]):
        texts.pop()
    written = "".join(texts).rstrip()
    if not (text and written.endswith(text)):
        return ()
    ends = list(accumulate(map(len, texts)))
    return tuple(tokens[bisect_right(ends, len(written) - len(text)) :])


def hidden_tokens(reply: Reply) -> int:
    """Output tokens that went on something other than the visible answer, at the least."""
    return max(0, reply.output_tokens - len(reply.text.encode()) // _BYTES_A_TOKEN)


def thought_first(reply: Reply) -> bool:
    if not reply.text:
        return reply.failure == "cut off"
    return hidden_tokens(reply) > _TOKENS_OF_MARKUP
