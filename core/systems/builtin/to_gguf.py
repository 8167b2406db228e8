"""Turn a publisher's safetensors into a GGUF file, which llama.cpp runs."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from evenhand.core.systems.builtin.published import Published

_FAMILIES = {
    "smollm3": (gguf.MODEL_ARCH.SMOLLM3, "smaug-bpe"),
    "llama": (gguf.MODEL_ARCH.LLAMA, "smollm"),
}


def convert(
    source: Path, target: Path, precision: str, on_progress: Callable[[float], None]
) -> None:
    model = Published(source)
    config = model.config
    architecture, pre_tokenizer = _FAMILIES[config["model_type"]]

    unfinished = target.with_suffix(".part")
    writer = gguf.GGUFWriter(unfinished, gguf.MODEL_ARCH_NAMES[architecture], use_temp_file=True)
    _add_shape(writer, config)
    _add_tokenizer(writer, source, pre_tokenizer)

    names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])
    for done, name in enumerate(model.names):
        weights = _in_llama_order(name, model[name], config)
        kind = _kind(name, weights, precision)
        gguf_name = names.get_name(name, try_suffixes=(".weight",)) or name
        writer.add_tensor(gguf_name, gguf.quantize(weights, kind), raw_dtype=kind)
        on_progress(done / len(model.names))

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    unfinished.replace(target)


def _kind(name: str, weights: NDArray[np.float32], precision: str) -> gguf.GGMLQuantizationType:
    if weights.ndim == 1:
        return gguf.GGMLQuantizationType.F32
    if "embed_tokens" in name or "lm_head" in name:
        return gguf.GGMLQuantizationType.Q8_0
    return gguf.GGMLQuantizationType[precision]


def _in_llama_order(
    name: str, weights: NDArray[np.float32], config: dict[str, Any]
) -> NDArray[np.float32]:
    """llama.cpp rotates adjacent pairs of a head's rows; the publisher pairs its two halves."""
    if "q_proj" in name:
        heads = config["num_attention_heads"]
    elif "k_proj" in name:
        heads = config["num_key_value_heads"]
    else:
        return weights
    return weights.reshape(heads, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_vocab_size(config["vocab_size"])


def _add_tokenizer(writer: gguf.GGUFWriter, source: Path, pre_tokenizer: str) -> None:
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    tokens = {
        id_: (text, gguf.TokenType.NORMAL) for text, id_ in tokenizer["model"]["vocab"].items()
    }
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]] = (added["content"], kind)
    texts, kinds = zip(*(tokens[id_] for id_ in range(len(tokens))), strict=True)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre_tokenizer)
    writer.add_token_list(texts)
    writer.add_token_types(kinds)
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer, quiet=True)
