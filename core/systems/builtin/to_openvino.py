"""Turn a publisher's safetensors into OpenVINO graphs with 8-bit weights.

Attention is left out, since `Network` keeps each prompt's keys and values. So the model is cut at
every attention: a stage finishes one layer and begins the next.
"""

import shutil
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.core.systems.builtin.published import Published
from evenhand.core.systems.builtin.quiet_openvino import op, ov

Node = Any
_EMBEDDING = "model.embed_tokens"
_MIXED = 64
# A Hadamard matrix is its own inverse, so mixing both weights and inputs leaves their product as
# it was. It spreads out the few very large values, which would otherwise take all of the 8 bits.
_MIX = (reduce(np.kron, [np.array([[1, 1], [1, -1]])] * 6) / np.sqrt(_MIXED)).astype(np.float32)


def convert(source: Path, target: Path, on_progress: Callable[[float], None]) -> None:
    model, unfinished = Published(source), target.with_suffix(".part")
    shutil.rmtree(unfinished, ignore_errors=True)
    shutil.copytree(source, unfinished, ignore=shutil.ignore_patterns("*.safetensors*", "onnx"))
    layers = model.config["num_hidden_layers"]
    for number in range(layers + 1):
        graph = _stage(model, number) if number else _first_stage(model)
        ov.save_model(graph, unfinished / f"stage-{number}.xml", compress_to_fp16=False)
        on_progress(number / layers)
    unfinished.replace(target)


def _first_stage(model: Published) -> Any:
    tokens = op.parameter([-1], np.int64)
    table = model[f"{_EMBEDDING}.weight"].astype(np.float16)
    hidden = op.convert(op.gather(op.constant(table), tokens, 0), np.float32)
    return ov.Model([hidden, _before_attention(model, 0, hidden)], [tokens])


def _stage(model: Published, number: int) -> Any:
    inputs = [op.parameter([-1, model.config["hidden_size"]], np.float32) for _ in range(2)]
    hidden = _after_attention(model, number - 1, *inputs)
    if number < model.config["num_hidden_layers"]:
        return ov.Model([hidden, _before_attention(model, number, hidden)], inputs)
    head = _EMBEDDING if model.config["tie_word_embeddings"] else "lm_head"
    [logits] = _normed_products(model, hidden, "model.norm", [head])
    return ov.Model([logits], inputs)


def _before_attention(model: Published, layer: int, hidden: Node) -> Node:
    at = f"model.layers.{layer}"
    names = [f"{at}.self_attn.{part}_proj" for part in "qkv"]
    return op.concat(_normed_products(model, hidden, f"{at}.input_layernorm", names), 1)


def _after_attention(model: Published, layer: int, hidden: Node, attended: Node) -> Node:
    at = f"model.layers.{layer}"
    hidden = op.add(hidden, *_products(attended, [model[f"{at}.self_attn.o_proj.weight"]]))
    names = [f"{at}.mlp.gate_proj", f"{at}.mlp.up_proj"]
    gate, up = _normed_products(model, hidden, f"{at}.post_attention_layernorm", names)
    inner = op.multiply(op.swish(gate), up)
    return op.add(hidden, *_products(inner, [model[f"{at}.mlp.down_proj.weight"]]))


def _normed_products(model: Published, hidden: Node, norm: str, names: list[str]) -> list[Node]:
    mean_square = op.reduce_mean(op.multiply(hidden, hidden), [1], True)
    size = op.sqrt(op.add(mean_square, np.float32(model.config["rms_norm_eps"])))
    normed = op.multiply(op.divide(hidden, size), model[f"{norm}.weight"])
    return _products(normed, [model[f"{name}.weight"] for name in names])


def _products(rows: Node, matrices: list[NDArray[np.float32]]) -> list[Node]:
    width = matrices[0].shape[1]
    mixed = op.matmul(op.reshape(rows, [-1, _MIXED], False), _MIX, False, True)
    mixed = op.reshape(mixed, [-1, width], False)
    weights = ((matrix.reshape(-1, _MIXED) @ _MIX).reshape(-1, width) for matrix in matrices)
    return [op.matmul(mixed, _rounded(matrix), False, True) for matrix in weights]


def _rounded(matrix: NDArray[np.float32]) -> Node:
    """In the form that OpenVINO multiplies as 8-bit integers: (byte - zero) * scale, by row."""
    low = matrix.min(axis=1, keepdims=True, initial=0)
    scale = np.maximum((matrix.max(axis=1, keepdims=True, initial=0) - low) / 255, 1e-12)
    zero = np.rint(-low / scale)
    codes = np.clip(np.rint(matrix / scale) + zero, 0, 255)
    stored = (op.convert(op.constant(part.astype(np.uint8)), np.float32) for part in (codes, zero))
    return op.multiply(op.subtract(*stored), scale)
