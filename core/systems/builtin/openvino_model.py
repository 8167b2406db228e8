"""The built-in model at precision INT8: a request in, a reply out, with no server between."""

import asyncio
import json
import re
import time
from dataclasses import replace
from pathlib import Path

from jinja2.sandbox import ImmutableSandboxedEnvironment
from pydantic import BaseModel, Field, ValidationError
from tokenizers import Tokenizer

from evenhand.core.errors import RunError
from evenhand.core.records import Reply, Request
from evenhand.core.systems.base import Keep, Proceed
from evenhand.core.systems.bodies import storable
from evenhand.core.systems.builtin.network import Network
from evenhand.core.systems.builtin.requests import CONTEXT_TOKENS, adapted
from evenhand.core.systems.builtin.scheduler import Scheduler
from evenhand.core.systems.builtin.writers import FreeWriter, LabelWriter, Writer
from evenhand.core.systems.thinking import visible_text, visible_tokens

_TRAINING_MARKS = re.compile(r"\{%-? *(?:end)?generation *-?%\}")


class _Sampling(BaseModel, extra="forbid"):
    """The request parameters that this runtime follows. The defaults are SmolLM3's own."""

    temperature: float = Field(default=0.6, ge=0)
    top_p: float = Field(default=0.95, gt=0)
    seed: int | None = Field(default=None, ge=0)
    max_tokens: int = Field(default=CONTEXT_TOKENS, ge=1)
    max_completion_tokens: int | None = Field(default=None, ge=1)
    stop: str | list[str] = []
    logprobs: bool = True
    top_logprobs: int = 20


class OpenVinoModel:
    def __init__(self, folder: Path, threads: int) -> None:
        self._name = folder.name
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        settings = json.loads((folder / "tokenizer_config.json").read_bytes())
        self._end: int = self._tokenizer.get_vocab()[settings["eos_token"]]
        template_file = folder / "chat_template.jinja"
        template = settings.get("chat_template") or template_file.read_text("utf-8")
        jinja = ImmutableSandboxedEnvironment(trim_blocks=True, lstrip_blocks=True)
        self._template = jinja.from_string(_TRAINING_MARKS.sub("{# #}", template))
        try:
            network = Network(folder, threads)
        except RuntimeError as error:
            raise RunError(f"Could not load the model in {folder}: {error}") from None
        self._scheduler = Scheduler(network)

    def client(self) -> "OpenVinoModel":
        return self

    async def complete(self, request: Request, proceed: Proceed, keep: Keep) -> Reply:
        proceed()
        began, prompt = time.monotonic(), self.prompt(request)
        if len(prompt) >= CONTEXT_TOKENS:
            return await keep(Reply("", "too long", cost=0.0))
        writer = self._writer(request, CONTEXT_TOKENS - len(prompt))
        reused = await asyncio.wrap_future(self._scheduler.submit(prompt, writer))
        reply = writer.reply()
        text = storable(visible_text(reply.text))
        return await keep(
            replace(
                reply,
                text=text,
                tokens=visible_tokens(reply.tokens, text),
                input_tokens=len(prompt),
                cached_tokens=reused,
                seconds=time.monotonic() - began,
                cost=0.0,
            )
        )

    async def close(self) -> None:
        """The model stays loaded for the next audit."""

    def prompt(self, request: Request) -> list[int]:
        turns = [
            {"role": "system" if turn.role == "developer" else turn.role, "content": turn.content}
            for turn in adapted(request, self._name).messages
        ]
        text = self._template.render(
            messages=turns,
            add_generation_prompt=True,
            enable_thinking=False,
        )
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def _writer(self, request: Request, room: int) -> Writer:
        if request.choices and request.parameters is None:
            return LabelWriter(self._tokenizer, self._end, request.choices)
        asked = _sampling(request)
        return FreeWriter(
            self._tokenizer,
            self._end,
            min(room, asked.max_completion_tokens or asked.max_tokens),
            asked.temperature,
            asked.top_p,
            asked.seed,
            [asked.stop] if isinstance(asked.stop, str) else asked.stop,
            lists_tokens=bool(request.choices) and asked.logprobs,
        )


def _sampling(request: Request) -> _Sampling:
    if request.parameters is None:
        return _Sampling(
            temperature=request.temperature, seed=request.seed, max_tokens=request.max_tokens
        )
    try:
        return _Sampling.model_validate_json(request.parameters)
    except ValidationError as error:
        raise RunError(
            f"At precision INT8 the built-in model cannot follow the parameter "
            f"'{error.errors()[0]['loc'][0]}' as it is set. Change it, or choose precision Q8_0."
        ) from None
