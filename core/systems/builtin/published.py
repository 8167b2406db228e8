"""A model as its publisher stores it."""

import json
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16, which the weights are stored in)
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from evenhand.core.errors import InputError

# By model type and vocabulary size, since Llama's architecture comes in many variations.
_KNOWN = {("smollm3", 128256), ("llama", 49152)}
NOT_KNOWN = "Only SmolLM2 and SmolLM3 weights are converted. Give a GGUF file."


def read_config(folder: Path) -> dict[str, Any]:
    config: dict[str, Any] = json.loads((folder / "config.json").read_bytes())
    if (config.get("model_type"), config.get("vocab_size")) not in _KNOWN:
        raise InputError(NOT_KNOWN)
    # transformers 5 saves it one level down.
    return {"rope_theta": (config.get("rope_parameters") or {}).get("rope_theta")} | config


class Published:
    def __init__(self, folder: Path) -> None:
        self.config = read_config(folder)
        files: list[Any] = [
            safe_open(shard, "numpy") for shard in sorted(folder.glob("*.safetensors"))
        ]
        self._files = {name: file for file in files for name in file.keys()}  # noqa: SIM118
        self.names = list(self._files)

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._files[name].get_tensor(name), np.float32)
