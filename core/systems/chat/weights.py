"""Where the built-in model's file is, and how to get it on first use."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import huggingface_hub
from filelock import FileLock
from huggingface_hub.utils.tqdm import tqdm
from platformdirs import user_cache_path

from evenhand.core.errors import RunError
from evenhand.core.spec import BUILTIN_WEIGHTS, FIRST_PRECISION, ModelSpec
from evenhand.core.systems.base import OnProgress

_GIGABYTES = {"Q4_0": 1.9, "Q8_0": 3.3}


def download_notice(model: ModelSpec) -> str | None:
    """What to tell a user before this model's first run, or None if nothing is to be fetched."""
    if not model.is_builtin or file_of(model).exists():
        return None
    if model.weights not in (None, BUILTIN_WEIGHTS):
        return f"The first run downloads {model.weights} from huggingface.co."
    return (
        f"The first run downloads {BUILTIN_WEIGHTS} from huggingface.co (6.2 GB) and converts it "
        f"to a {_GIGABYTES[model.runs_at]} GB file. None of your text leaves this machine."
    )


def fetch(model: ModelSpec, on_progress: OnProgress) -> Path:
    """The model as a GGUF file, downloaded and converted if this is its first use."""
    name, target = model.weights or BUILTIN_WEIGHTS, file_of(model)
    if target.exists():
        return target
    if Path(name).is_absolute():
        raise RunError(f"There is no model file at {name}.")
    target.parent.mkdir(parents=True, exist_ok=True)
    bar = _reporting_bar(lambda share: on_progress(f"Downloading {name}", share))
    try:
        with FileLock(target.with_suffix(".lock")):
            if not target.exists():
                _download(model, bar, lambda share: on_progress(f"Converting {name}", share))
    except Exception as error:  # the hub client has no common base class for its errors
        raise RunError(f"Could not get the model {name}: {error}") from None
    return target


def _download(model: ModelSpec, bar: type[tqdm], on_converted: Callable[[float], None]) -> None:
    name, target = model.weights or BUILTIN_WEIGHTS, file_of(model)
    if not model.is_converted:
        owner, repository, filename = name.split("/", 2)
        folder = target.with_suffix(".download")
        file = huggingface_hub.hf_hub_download(
            f"{owner}/{repository}", filename, local_dir=folder, tqdm_class=bar
        )
        Path(file).replace(target)
    else:
        from evenhand.core.systems.chat.convert import convert

        source = huggingface_hub.snapshot_download(
            name, allow_patterns=["model*.safetensors", "*.json", "*.jinja"], tqdm_class=bar
        )
        convert(Path(source), target, model.runs_at, on_converted)


def file_of(model: ModelSpec) -> Path:
    name = model.weights or BUILTIN_WEIGHTS
    if Path(name).is_absolute():
        return Path(name)
    stem = name.removesuffix(".gguf").replace("/", "--")
    suffix = "" if model.runs_at == FIRST_PRECISION else f"-{model.runs_at}"
    return user_cache_path("evenhand") / "models" / f"{stem}{suffix}.gguf"


def _reporting_bar(report: Callable[[float], None]) -> type[tqdm]:
    class Bar(tqdm):
        def __init__(self, *args: Any, **kwargs: Any) -> None:
            super().__init__(*args, **kwargs | {"disable": False})  # type: ignore[no-untyped-call]

        def display(self, *_: Any, **__: Any) -> None:
            if self.unit == "B" and self.total and self.n:
                report(min(1.0, self.n / self.total))

    return Bar
