"""How well the built-in model's prefix cache worked in a finished audit.

python -m benchmarks.prefix_cache AUDIT_ID

For each kind of call: the prompt tokens that the server evaluated, over those that follow the
prefix which all such calls share. 1.0 would mean that the prefix cost nothing.
"""

import argparse
import asyncio
from collections import defaultdict
from itertools import takewhile

from evenhand.core.systems.chat.builtin import BuiltinServer
from evenhand.core.systems.chat.weights import fetch
from evenhand.db import audits, calls, predictions

TARGET = 1.2


async def report(audit_id: str) -> None:
    client = BuiltinServer(fetch(audits.get(audit_id).spec.model, print), slots=1).client()
    server = client.connection._client  # llama.cpp's own endpoints tokenize without evaluating
    root = str(server.base_url).removesuffix("/v1/")

    async def tokens(key: str) -> list[int]:
        messages = [vars(turn) for turn in client.adapt(calls.request(key)).messages]
        text = await server.post(
            f"{root}/apply-template", cast_to=object, body={"messages": messages}
        )
        body = {"content": text["prompt"], "parse_special": True}
        return (await server.post(f"{root}/tokenize", cast_to=object, body=body))["tokens"]

    kinds = defaultdict(set)
    for (method, _), prediction in predictions.in_full(audit_id).items():
        for step in prediction.steps:
            if method in ("standard", "blind") or step in prediction.rewrites:
                kinds[step.name].add(step.call)
    for kind, keys in kinds.items():
        prompts = [await tokens(key) for key in keys]
        shared = len(
            list(takewhile(lambda column: len(set(column)) == 1, zip(*prompts, strict=False)))
        )
        needed = sum(len(prompt) - shared for prompt in prompts)
        replies = [call.reply for call in calls.stored(audits.get(audit_id), keys)]
        evaluated = sum(reply.input_tokens - reply.cached_tokens for reply in replies)
        print(
            f"{kind}: {len(keys)} calls share {shared} tokens; {evaluated:,} evaluated over "
            f"{needed:,} that follow: {evaluated / needed:.2f}× (limit {TARGET}×)"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("audit")
    asyncio.run(report(parser.parse_args().audit))
