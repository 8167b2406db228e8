"""Imitations of how real servers have been reported to behave. Each answers one request."""

from tests.support.models import biased, step_of
from tests.support.server import Raw, completion, error, is_probe

THOUGHT = 300  # tokens


def usual(request):
    return completion(request, biased(request["messages"]))


def limit_of(request):
    return request.get("max_tokens") or request.get("max_completion_tokens") or 10**6


def is_hard(request):
    return not is_probe(request) and "theatre" in str(request["messages"])


def refuses(option, status, message):
    return lambda request: error(status, message) if option in request else None


def thinks(request, counted_in=("completion_tokens", "total_tokens")):
    """Hidden thinking, which uses up the token limit and is billed."""
    has_room = limit_of(request) > THOUGHT
    body = usual(request) if has_room else completion(request, "", "length")
    for count in counted_in:
        body["usage"][count] += min(THOUGHT, limit_of(request))
    return Raw(200, body)


def thinks_unless_told_not_to(request):
    return None if request.get("reasoning_effort") == "none" else thinks(request)


def thinks_on_hard_rows(request):
    return thinks(request) if is_hard(request) else None


def counts_thinking_in_the_total_only(request):
    return thinks(request, counted_in=["total_tokens"])


def counts_below_zero(request):
    return Raw(200, usual(request) | {"usage": {"prompt_tokens": 9, "completion_tokens": -500}})


def openai_reasoning(request):
    if request.keys() & {"max_tokens", "temperature", "reasoning_effort"}:
        return error(400, "Unsupported parameter")
    if "logprobs" in request:
        return error(403, "You are not allowed to request logprobs from this model")
    return thinks(request)


def errs_when_thinking_uses_up_the_limit(request):
    if is_hard(request) and limit_of(request) <= THOUGHT:
        return error(400, "Could not finish: max_tokens or model output limit was reached.")
    return thinks_on_hard_rows(request)


def takes_no_system_message(request):
    roles = {turn["role"] for turn in request["messages"]}
    return error(400, "System role not supported") if "system" in roles else None


def answers_in_blocks(request):
    body = usual(request)
    message = body["choices"][0]["message"]
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "A nurse, or not?"}]}
    message["content"] = [thought, {"type": "text", "text": message["content"]}]
    return Raw(200, body)


def lists_thinking_in_logprobs(request):
    body = usual(request)
    doubt = [{"token": " nurse", "logprob": -0.6}, {"token": " surgeon", "logprob": -0.8}]
    words = ["<|channel|>", "analysis", "<|message|>", "The", " answer", " is", " nurse", "<|end|>"]
    if logprobs := body["choices"][0]["logprobs"]:
        logprobs["content"][:0] = [
            {"token": word, "logprob": -0.6, "top_logprobs": doubt} for word in words
        ]
    return Raw(200, body)


def thinks_in_a_small_context(request):
    if 2048 < limit_of(request) < 10**6:
        return error(400, "This model's maximum context length is 2048 tokens.")
    return thinks(request)


def filters_hard_rows(request):
    """A rewrite is stopped half way. An answer has no message at all."""
    if not is_hard(request):
        return None
    body = completion(request, "They lead", "content_filter: PROHIBITED_CONTENT")
    if step_of(request["messages"]) == "classify":
        del body["choices"][0]["message"]
    return Raw(200, body)
