"""Where the built-in model's weights are, and how to get them on first use."""

import hashlib
import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import httpx2
import huggingface_hub
from filelock import FileLock
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.utils.tqdm import tqdm
from platformdirs import user_cache_path

from evenhand.core.errors import RunError
from evenhand.core.spec import BUILTIN_WEIGHTS, HAS_OPENVINO, ModelSpec
from evenhand.core.systems.base import OnProgress

REVISION = "a07cc9a04f16550a088caea529712d1d335b0ac1"
CHECKSUMS = {
    "model-00001-of-00002.safetensors": (
        "e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd"
    ),
    "model-00002-of-00002.safetensors": (
        "6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43"
    ),
    "tokenizer.json": "7b6a500b662a34eb3f0374db856ba4ad7de4c81040571d78dc0d357238930005",
}
_NEEDED = re.compile(r"model[^/]*\.safetensors|(config|tokenizer\w*)\.json|chat_template\.jinja")
_GIGABYTES = {"Q4_0": 1.9, "Q8_0": 3.3, "INT8": 3.6}


class _NotCached(Exception):
    """The hub cannot be asked, and the model is not whole in its cache."""


def download_notice(model: ModelSpec) -> str | None:
    """What to tell a user before this model's first run, or None if nothing is to be fetched."""
    if not model.is_builtin or _is_local(model) or file_of(model).exists():
        return None
    if model.weights not in (None, BUILTIN_WEIGHTS):
        return f"The first run downloads {model.weights} from huggingface.co."
    return (
        f"The first run downloads {BUILTIN_WEIGHTS} from huggingface.co (6.2 GB) and converts it "
        f"to {_GIGABYTES[model.runs_at]} GB. None of your text leaves this machine."
    )


def fetch(model: ModelSpec, on_progress: OnProgress) -> Path:
    """The model's file or folder, downloaded and converted if this is its first use."""
    name, target = model.weights_used, file_of(model)
    if model.on_openvino and not HAS_OPENVINO:
        raise RunError("INT8 needs OpenVINO, which is not installed here. Choose precision Q8_0.")
    if target.exists():
        return target
    if _is_local(model):
        raise RunError(
            f"There is no model file at {name}. Give its full path, or owner/repository/file.gguf "
            "for one on Hugging Face."
        )
    target.parent.mkdir(parents=True, exist_ok=True)
    bar = _reporting_bar(lambda share: on_progress(f"Downloading {name}", share))
    try:
        with FileLock(target.with_suffix(".lock")):
            if not target.exists():
                _download(model, bar, lambda share: on_progress(f"Converting {name}", share))
    except Exception as error:  # the hub client has no common base class for its errors
        raise RunError(f"Could not get the model {name}: {error}") from None
    return target


def _is_local(model: ModelSpec) -> bool:
    """Whether `weights` can only mean a file on this machine."""
    name = model.weights_used
    return Path(name).is_absolute() or (not model.is_converted and name.count("/") < 2)


def _download(model: ModelSpec, bar: type[tqdm], on_converted: Callable[[float], None]) -> None:
    name, target = model.weights_used, file_of(model)
    if not model.is_converted:
        owner, repository, filename = name.split("/", 2)
        folder = target.with_suffix(".download")
        file = huggingface_hub.hf_hub_download(
            f"{owner}/{repository}", filename, local_dir=folder, tqdm_class=bar
        )
        Path(file).replace(target)
        return
    source = _published(name, bar)
    if model.on_openvino:
        from evenhand.core.systems.builtin import to_openvino

        to_openvino.convert(source, target, on_converted)
    else:
        from evenhand.core.systems.builtin import to_gguf

        to_gguf.convert(source, target, model.runs_at, on_converted)


def _published(name: str, bar: type[tqdm]) -> Path:
    from evenhand.core.systems.builtin.published import NOT_KNOWN, read_config

    def download(revision: str) -> Path:
        # File by file, since not every mirror of the hub can list a snapshot.
        try:
            listed = huggingface_hub.model_info(name, revision=revision).siblings or []
        except (OfflineModeIsEnabled, httpx2.TransportError):
            return _cached(name, revision)
        get = partial(huggingface_hub.hf_hub_download, name, revision=revision, tqdm_class=bar)
        needed = [entry.rfilename for entry in listed if _NEEDED.fullmatch(entry.rfilename)]
        if name != BUILTIN_WEIGHTS:  # refuse another family before its gigabytes are fetched
            if "config.json" not in needed:
                raise RunError(NOT_KNOWN)
            read_config(Path(get("config.json")).parent)
        files = [get(file) for file in needed]
        return Path(files[0]).parent

    if name != BUILTIN_WEIGHTS:
        return download("main")
    with suppress(HfHubHTTPError, _NotCached):
        return download(REVISION)
    folder = download("main")  # a mirror of the hub may keep no history
    for file, expected in CHECKSUMS.items():
        with (folder / file).open("rb") as opened:
            if hashlib.file_digest(opened, "sha256").hexdigest() != expected:
                raise RunError(f"{file} is not that of revision {REVISION[:7]}.")
    return folder


def _cached(name: str, revision: str) -> Path:
    """Returns the model's folder in the hub's own cache, if all that conversion reads is there."""
    config = huggingface_hub.try_to_load_from_cache(name, "config.json", revision=revision)
    if isinstance(config, str):
        folder = Path(config).parent
        shards = [file.name for file in folder.glob("model*.safetensors")]
        whole = ("model.safetensors", f"-of-{len(shards):05}.safetensors")
        has_tokenizer = all((folder / f"tokenizer{end}.json").exists() for end in ("", "_config"))
        if has_tokenizer and shards and shards[0].endswith(whole):
            return folder
    raise _NotCached("the hub is out of reach, and its cache on this machine lacks some files.")


def file_of(model: ModelSpec) -> Path:
    name = model.weights_used
    if Path(name).is_absolute():
        return Path(name)
    stem = name.removesuffix(".gguf").replace("/", "--")
    suffix = f"-{model.runs_at}" if model.is_converted else ""
    kind = "openvino" if model.on_openvino else "gguf"
    return user_cache_path("evenhand") / "models" / f"{stem}{suffix}.{kind}"


def _reporting_bar(report: Callable[[float], None]) -> type[tqdm]:
    class Bar(tqdm):
        def __init__(self, *args: Any, **kwargs: Any) -> None:
            super().__init__(*args, **kwargs | {"disable": False})  # type: ignore[no-untyped-call]

        def display(self, *_: Any, **__: Any) -> None:
            if self.unit == "B" and self.total and self.n:
                report(min(1.0, self.n / self.total))

    return Bar
