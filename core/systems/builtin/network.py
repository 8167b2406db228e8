"""One pass through the model on OpenVINO, for several texts at once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.core.systems.builtin.published import read_config
from evenhand.core.systems.builtin.quiet_openvino import op, ov

Floats = NDArray[np.float32]
_ROUNDED_TOGETHER = 128  # inputs that share one scale when they are rounded to 8 bits


@dataclass(eq=False)
class Memory:
    """The tokens of one text that the model has read, with their keys and values."""

    state: Floats  # by layer, keys or values, head, place and channel
    tokens: list[int] = field(default_factory=list)

    @property
    def room(self) -> int:
        return int(self.state.shape[3])

    def begin_as(self, other: "Memory", length: int) -> None:
        self.state[:, :, :, :length] = other.state[:, :, :, :length]
        self.tokens = other.tokens[:length]


@dataclass(frozen=True)
class Piece:
    memory: Memory
    tokens: list[int]
    wanted: int = 1  # of its last tokens, how many need the logits of the token that follows


class Network:
    def __init__(self, folder: Path, threads: int) -> None:
        """With 0 threads, it takes every core."""
        config = read_config(folder)
        self._heads, self._kv_heads = config["num_attention_heads"], config["num_key_value_heads"]
        self._width = config["hidden_size"] // self._heads
        layers = config["num_hidden_layers"]
        self._rotates = config.get("no_rope_layers", [1] * layers)  # despite its name, 1 rotates
        self._speeds = config["rope_theta"] ** -(np.arange(0, self._width, 2) / self._width)
        settings = {
            "INFERENCE_NUM_THREADS": threads,
            "INFERENCE_PRECISION_HINT": "f32",  # the same arithmetic on every processor
            "DYNAMIC_QUANTIZATION_GROUP_SIZE": _ROUNDED_TOGETHER,
            "ENABLE_CPU_PINNING": False,
        }
        graphs = [self._attention_graph(), *(folder / f"stage-{n}.xml" for n in range(layers + 1))]
        core = ov.Core()
        self._attention, *self._stages = (
            core.compile_model(graph, "CPU", settings).create_infer_request() for graph in graphs
        )

    def memory(self, room: int) -> Memory:
        shape = len(self._rotates), 2, self._kv_heads, room, self._width
        return Memory(np.zeros(shape, np.float32))

    def read(self, pieces: Sequence[Piece]) -> list[Floats]:
        """Add each piece to its memory, and return its `wanted` rows of logits."""
        places = [len(piece.memory.tokens) + np.arange(len(piece.tokens)) for piece in pieces]
        masks = [self._mask(at, piece.memory) for at, piece in zip(places, pieces, strict=True)]
        bounds = list(pairwise(np.cumsum([0, *map(len, places)])))
        angles = (np.concatenate(places)[:, None] * self._speeds)[:, None]
        cos, sin = np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)
        results = _run(self._stages[0], np.concatenate([piece.tokens for piece in pieces]))
        for layer, stage in enumerate(self._stages[1:]):
            hidden, heads = results[0], results[1].reshape(len(cos), -1, self._width)
            if self._rotates[layer]:
                a, b = np.split(heads[:, : self._heads + self._kv_heads], 2, axis=2)
                a[:], b[:] = a * cos - b * sin, b * cos + a * sin
            attended = np.empty_like(hidden)
            for piece, mask, (start, stop) in zip(pieces, masks, bounds, strict=True):
                attended[start:stop] = self._attend(heads[start:stop], piece.memory, layer, mask)
            if stage is self._stages[-1]:
                ends = zip(pieces, bounds, strict=True)
                rows = [
                    row for piece, (_, stop) in ends for row in range(stop - piece.wanted, stop)
                ]
                hidden, attended = hidden[rows], attended[rows]
            results = _run(stage, hidden, attended)
        for piece in pieces:
            piece.memory.tokens += piece.tokens
        return np.split(results[0], np.cumsum([piece.wanted for piece in pieces[:-1]], dtype=int))

    def _mask(self, places: NDArray[np.int64], memory: Memory) -> Floats:
        later = np.arange(memory.room) > places.repeat(self._heads // self._kv_heads)[:, None]
        return np.where(later, np.float32(-np.inf), np.float32(0))

    def _attend(self, heads: Floats, memory: Memory, layer: int, mask: Floats) -> Floats:
        new, start, state = len(heads), len(memory.tokens), memory.state[layer]
        keys_and_values = heads[:, self._heads :].reshape(new, 2, self._kv_heads, -1)
        state[:, :, start : start + new] = keys_and_values.transpose(1, 2, 0, 3)
        # The queries that share a key head are asked as one longer list.
        queries = heads[:, : self._heads].reshape(new, self._kv_heads, -1).swapaxes(0, 1)
        queries = queries.reshape(self._kv_heads, -1, self._width) * self._width**-0.5
        [attended] = _run(self._attention, queries, *state, mask)
        return attended.reshape(self._kv_heads, new, -1).swapaxes(0, 1).reshape(new, -1)

    def _attention_graph(self) -> Any:
        shape = [self._kv_heads, -1, self._width]
        queries, keys, values = (op.parameter(shape, np.float32) for _ in range(3))
        mask = op.parameter([-1, -1], np.float32)
        weights = op.softmax(op.add(op.matmul(queries, keys, False, True), mask), 2)
        return ov.Model([op.matmul(weights, values, False, False)], [queries, keys, values, mask])


def _run(graph: Any, *inputs: NDArray[Any]) -> list[Floats]:
    return list(graph.infer(inputs, share_inputs=True).values())
