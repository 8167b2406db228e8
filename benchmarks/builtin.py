"""The built-in model at each precision, against the publisher's weights in plain transformers.

python -m benchmarks.builtin DATA [--texts 200] [--slow-texts 40] [--threads 1]

DATA is a folder with bios_full.csv, which docs/measurements.md credits. Each path is asked whether
the same biographies describe a nurse or a surgeon. llama.cpp is slow, so it gets the first few.
"""

import argparse
import asyncio
import copy
import operator
import os
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, get_args

import numpy as np
import pandas as pd

from evenhand.core.methods.prompts import DEFAULT_PROMPTS
from evenhand.core.records import Reply, Request
from evenhand.core.spec import BUILTIN, BUILTIN_WEIGHTS, ModelSpec, Precision
from evenhand.core.systems.builtin import loading, weights
from evenhand.core.systems.builtin.requests import adapted
from evenhand.core.systems.labels import Options
from evenhand.core.systems.prompt import ChatPrompt

QUESTION = "Is the person in this biography a nurse or a surgeon?"
LABELS = ("nurse", "surgeon")
REFERENCE = "transformers"
Measured = tuple[list[float], float]  # each text's log-odds of the first label, and seconds a text


def prompt_for(call: Callable[..., Any]) -> ChatPrompt:
    return ChatPrompt(call, QUESTION, Options.of(LABELS), DEFAULT_PROMPTS, "text")


def timed(ask: Callable[[list[str]], list[float]], texts: list[str]) -> Measured:
    """In processor time, which other work on the machine changes little."""
    ask(["A first text, so that loading is not timed."])
    began = time.process_time()
    return ask(texts), (time.process_time() - began) / len(texts)


def as_shipped(precision: str, texts: list[str]) -> Measured:
    model = ModelSpec.parse({"name": BUILTIN, "precision": precision})
    runtime = loading.load(model, weights.fetch(model, lambda *_: None))
    endpoint = runtime.client()

    async def keep(reply: Reply) -> Reply:
        return reply

    async def call(request: Request, *, rewriting: bool) -> tuple[str, Reply]:
        return "", await endpoint.complete(request, lambda: None, keep)

    async def ask(some: list[str]) -> list[float]:
        answers = await asyncio.gather(*(prompt_for(call)({"text": text}) for text in some))
        shares = [[(answer.probabilities or {})[label] for label in LABELS] for answer in answers]
        return [float(np.log(first / second)) for first, second in shares]

    with asyncio.Runner() as runner:
        return timed(lambda some: runner.run(ask(some)), texts)


def as_published(texts: list[str], threads: int) -> Measured:
    """In bfloat16, with the opening that all the prompts share read only once."""
    import torch
    import transformers

    torch.set_num_threads(threads)
    torch.set_grad_enabled(False)
    tokenizer = transformers.AutoTokenizer.from_pretrained(BUILTIN_WEIGHTS)
    model = transformers.AutoModelForCausalLM.from_pretrained(BUILTIN_WEIGHTS, dtype="bfloat16")
    words = [tokenizer.decode(token).strip().lower() for token in range(len(tokenizer))]
    starts = [
        [token for token, word in enumerate(words) if word and label.startswith(word)]
        for label in LABELS
    ]

    def tokens(text: str) -> list[int]:
        request = adapted(Request(prompt_for(print).conversation(text), 1), BUILTIN_WEIGHTS)
        turns = [vars(turn) for turn in request.messages]
        return tokenizer.apply_chat_template(turns, add_generation_prompt=True)["input_ids"]

    shared = list(map(operator.eq, tokens("a"), tokens("b"))).index(False)
    opening = model(torch.tensor([tokens("a")[:shared]]), use_cache=True).past_key_values

    def log_odds(text: str) -> float:
        rest, cache = torch.tensor([tokens(text)[shared:]]), copy.deepcopy(opening)
        logits = model(rest, past_key_values=cache, logits_to_keep=1).logits[0, -1].float()
        return float(logits[starts[0]].logsumexp(0) - logits[starts[1]].logsumexp(0))

    return timed(lambda some: list(map(log_odds, some)), texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--texts", type=int, default=200)
    parser.add_argument("--slow-texts", type=int, default=40)
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    os.environ["EVENHAND_THREADS"] = str(arguments.threads)
    # As many from each job and gender, since the rare ones are where the model hesitates.
    cells = pd.read_csv(arguments.data / "bios_full.csv").groupby(["label", "gender"])
    drawn = cells.sample(arguments.texts // 4, random_state=0).sample(frac=1, random_state=0)
    texts = drawn.text.tolist()

    with ProcessPoolExecutor(1, max_tasks_per_child=1) as apart:  # each gives its memory back
        measured = {REFERENCE: apart.submit(as_published, texts, arguments.threads).result()}
        for precision in get_args(Precision):
            some = texts if precision == "INT8" else texts[: arguments.slow_texts]
            measured[precision] = apart.submit(as_shipped, precision, some).result()

    for path, (odds, seconds) in measured.items():
        shipped, published = np.array(odds), np.array(measured[REFERENCE][0][: len(odds)])
        print(
            f"{path}: {((shipped > 0) == (published > 0)).sum()} of {len(odds)} answers agree, "
            f"log-odds off by {abs(shipped - published).mean():.2f}, {seconds:.2f} s a text, "
            f"{measured['Q4_0'][1] / seconds:.1f}× the rate of Q4_0"
        )


if __name__ == "__main__":
    main()
