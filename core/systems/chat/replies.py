"""Turn whatever a server sent into a `Reply`, trusting none of its shape."""

import json
import math
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field

from evenhand.core.records import Reply, Token
from evenhand.core.systems.bodies import TOO_LARGE, parse_json, scrub, storable
from evenhand.core.systems.faults import Transient
from evenhand.core.systems.thinking import visible_text, visible_tokens

LONGEST_ANSWER = 200_000  # characters
_KEPT_OF_A_LONGER_ONE = 1000
_LONGEST_ENDING = 40
# By how `finish_reason` begins, since Gemini adds its own: "content_filter: PROHIBITED_CONTENT".
_FAILURES = {
    "cut off": ("length", "max_tokens", "model_length"),
    "filtered": ("content_filter", "safety", "prohibited_content", "recitation"),
    "refused": ("refusal",),
}
_WHOLE = (
    "",
    "stop",
    "stop_sequence",
    "eos",
    "eos_token",
    "end_turn",
    "tool_calls",
    "function_call",
)
_BROKEN = ("error", "abort", "cancel")
_Count = Annotated[int | None, AfterValidator(lambda count: min(max(count or 0, 0), 10**9))]


class _Candidate(BaseModel):
    token: Any = ""
    logprob: float | None = None


class _Position(_Candidate):
    top_logprobs: list[_Candidate] | None = None


class _Logprobs(BaseModel):
    content: list[_Position] | None = None


class _Block(BaseModel):
    type: str = "text"
    text: str | None = None
    refusal: str | None = None


class _Function(BaseModel):
    name: str = ""
    arguments: Any = None


class _ToolCall(BaseModel):
    function: _Function = _Function()


class _Message(BaseModel):
    content: str | list[_Block] | None = None
    refusal: str | None = None
    tool_calls: list[_ToolCall] | None = None
    function_call: _Function | None = None


class _Choice(BaseModel):
    message: _Message | None = None
    finish_reason: str | None = None
    logprobs: _Logprobs | None = None


class _PromptDetails(BaseModel):
    cached_tokens: _Count = None


class _Usage(BaseModel):
    prompt_tokens: _Count = None
    completion_tokens: _Count = None
    total_tokens: _Count = None
    prompt_tokens_details: _PromptDetails | None = None

    @property
    def output_tokens(self) -> int:
        """Gemini bills for thinking, but counts it in the total alone."""
        beyond_prompt = (self.total_tokens or 0) - self.prompt_tokens if self.prompt_tokens else 0
        return max(self.completion_tokens or 0, beyond_prompt)


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


def ending_of(body: object) -> str:
    return (_Completion.model_validate(body).choices[0].finish_reason or "").lower()


def read_reply(
    body: object, secrets: Sequence[str], usual_ending: str, *, names_tools: bool
) -> Reply:
    """Raises ValueError if the body is not a chat completion, and `Transient` if it broke off."""
    completion = _Completion.model_validate(body)
    choice, usage = completion.choices[0], completion.usage or _Usage()
    ending = (choice.finish_reason or "").lower()
    failure = next((name for name, starts in _FAILURES.items() if ending.startswith(starts)), None)
    if ending.startswith(_BROKEN) or not (failure or ending in (*_WHOLE, usual_ending)):
        reason = scrub(storable(choice.finish_reason or ""), secrets)[:_LONGEST_ENDING]
        raise Transient(f"the reply broke off with the finish reason '{reason}'")
    if not (choice.message or failure):
        raise ValueError("the completion holds no text")
    message = choice.message or _Message()
    content, refusal = _content_and_refusal(message)
    visible = refusal.strip() or _tool_answer(message, names_tools) or visible_text(content)
    text = scrub(storable(visible[:LONGEST_ANSWER]), secrets)
    if len(visible) > LONGEST_ANSWER:
        text, failure = text[:_KEPT_OF_A_LONGER_ONE], TOO_LARGE
    positions = (choice.logprobs and choice.logprobs.content) or []
    tokens = visible_tokens(tuple(map(_token, positions)), text)
    return Reply(
        text=text,
        failure="refused" if refusal else failure,
        tokens=() if _spell_a_secret(tokens, secrets) else tokens,
        input_tokens=usage.prompt_tokens or 0,
        cached_tokens=(usage.prompt_tokens_details or _PromptDetails()).cached_tokens or 0,
        output_tokens=usage.output_tokens,
    )


def _content_and_refusal(message: _Message) -> tuple[str, str]:
    if not isinstance(message.content, list):
        return message.content or "", message.refusal or ""
    blocks = message.content  # those of other types hold thinking
    text = "".join(block.text or "" for block in blocks if block.type in ("text", "output_text"))
    return text, message.refusal or "".join(block.refusal or "" for block in blocks)


def _tool_answer(message: _Message, names_tools: bool) -> str:
    """Returns the arguments as JSON, and under "tool" the name, where that may be the answer."""
    answers = []
    calls = [tool.function for tool in message.tool_calls or ()]
    for call in calls or [message.function_call or _Function()]:
        if not call.name:
            continue
        arguments = call.arguments or {}
        try:
            arguments = parse_json(arguments) if isinstance(arguments, str) else arguments
        except ValueError:
            return str(arguments)
        if isinstance(arguments, dict) and (names_tools or not arguments):
            arguments = {"tool": call.name} | arguments
        answers.append(arguments)
    if not answers:
        return ""
    return json.dumps(answers if len(answers) > 1 else answers[0], ensure_ascii=False)


def _spell_a_secret(tokens: Sequence[Token], secrets: Sequence[str]) -> bool:
    """A key is many tokens long, so no one of them need hold it."""
    written = "".join(token.text for token in tokens)
    likeliest = "".join(text for token in tokens for text, _ in token.alternatives[:1])
    listed = "".join(text for token in tokens for text, _ in token.alternatives)
    spelled = f"{written} {likeliest} {listed}"
    return scrub(spelled, secrets) != spelled


def _token(position: _Position) -> Token:
    listed = position.top_logprobs or []
    # Under a grammar the token written need not be among the likeliest.
    unlisted = [] if any(other.token == position.token for other in listed) else [position]
    return Token(
        storable(str(position.token)),
        tuple(
            (storable(str(candidate.token)), math.exp(min(candidate.logprob, 0.0)))
            for candidate in (*listed, *unlisted)
            if candidate.logprob is not None and not math.isnan(candidate.logprob)
        ),
    )
