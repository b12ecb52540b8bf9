"""Turn a Llama-style safetensors model into one quantised GGUF file, a tensor at a time."""

import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Kind
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

from callwright.errors import ConfigError
from callwright.models.local import q4_k

# The first is the default.
_FILE_TYPES = {"Q4_K": "MOSTLY_Q4_K_S", "Q4_0": "MOSTLY_Q4_0", "Q8_0": "MOSTLY_Q8_0"}
QUANTS = tuple(_FILE_TYPES)
REQUIRED_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json")
OPTIONAL_FILES = ("chat_template.jinja",)

_STORED_AS = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}
# Hugging Face and llama.cpp have the same names for these.
_ARCHITECTURES = ("llama", "smollm3")
# llama.cpp takes it as given that SmolLM3 leaves every fourth layer without positions.
_UNROTATED_EVERY = 4
_LLAMA_3_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
# The steps of a Hugging Face pre-tokenizer, and llama.cpp's name for the same splitting.
_PRE_TOKENIZERS = {
    ("Digits", "ByteLevel"): "smollm",
    ("ByteLevel",): "gpt-2",
    (_LLAMA_3_WORDS, "ByteLevel"): "llama-bpe",
}


class Unsupported(ConfigError):
    """The model would convert to something that loads wrongly, or not at all."""

    def __init__(self, what: str) -> None:
        super().__init__(
            f"Callwright cannot convert this model: it has {what}. "
            "Choose a GGUF build of it; those repositories' names usually end in -GGUF."
        )


def check_supported(folder: Path) -> None:
    """Judge a model by its small files, before gigabytes of weights are fetched."""
    config = _json(folder / "config.json")
    if (kind := config.get("model_type")) not in _ARCHITECTURES:
        raise Unsupported(f"the {kind!r} architecture, not 'llama' or 'smollm3'")
    rotated = config.get("no_rope_layers") or ()
    if any(bool(on) == (at % _UNROTATED_EVERY == 0) for at, on in enumerate(rotated, 1)):
        raise Unsupported("no_rope_layers other than SmolLM3's in config.json")
    for feature in ("rope_scaling", "quantization_config", "attention_bias", "mlp_bias"):
        if config.get(feature):
            raise Unsupported(f"{feature} set in config.json")
    if config.get("rope_parameters", {}).get("rope_type", "default") != "default":
        raise Unsupported("scaled rope_parameters in config.json")
    for name in REQUIRED_FILES:
        if not (folder / name).exists():
            raise Unsupported(f"no {name}")
    _pre_tokenizer(_json(folder / "tokenizer.json"))


def convert(folder: Path, target: Path, quant: str, progress: Callable[[float], None]) -> None:
    """Write the model in `folder` to `target`, reporting the share that is done."""
    config = _json(folder / "config.json")
    tensors = [
        (name, tensor)
        for file in sorted(folder.glob("*.safetensors"))
        for name, tensor in SafetensorsLocal(file).tensors.items()
        if not name.endswith("rotary_emb.inv_freq")
    ]
    writer = gguf.GGUFWriter(target, config["model_type"])
    _describe_model(writer, config, quant)
    _describe_tokenizer(writer, folder, config)
    _describe_tensors(writer, tensors, config, quant)
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for done, (name, tensor) in enumerate(tensors, 1):
            values = _in_ggml_order(name, _values(tensor), config)
            kind = _kind(name, tensor, quant)
            packed = q4_k.quantize(values) if kind == Kind.Q4_K else gguf.quantize(values, kind)
            writer.write_tensor_data(packed)
            progress(done / len(tensors))
    finally:
        writer.close()


def _json(file: Path) -> Any:
    return json.loads(file.read_bytes())


def _values(tensor: LocalTensor) -> NDArray[np.float32]:
    raw = tensor.mmap_bytes().view(_STORED_AS[tensor.dtype])
    if tensor.dtype == "BF16":  # The upper half of a float32.
        raw = (raw.astype(np.uint32) << 16).view(np.float32)
    return np.asarray(raw, np.float32).reshape(tensor.shape)


def _kind(name: str, tensor: LocalTensor, quant: str) -> Kind:
    if len(tensor.shape) == 1:
        return Kind.F32
    # These two choose every token, so they keep more bits.
    wanted = Kind.Q8_0 if name in ("model.embed_tokens.weight", "lm_head.weight") else Kind[quant]
    kinds = (wanted, Kind.Q8_0, Kind.F16)
    return next(kind for kind in kinds if tensor.shape[-1] % gguf.GGML_QUANT_SIZES[kind][0] == 0)


def _heads(config: dict[str, Any]) -> tuple[int, int]:
    heads = config["num_attention_heads"]
    return heads, config.get("num_key_value_heads") or heads


def _in_ggml_order(
    name: str, values: NDArray[np.float32], config: dict[str, Any]
) -> NDArray[np.float32]:
    """Transformers rotates each head's two halves; ggml rotates neighbouring pairs."""
    for suffix, heads in zip(("q_proj.weight", "k_proj.weight"), _heads(config), strict=True):
        if name.endswith(suffix):
            halves = values.reshape(heads, 2, -1, values.shape[-1])
            return halves.swapaxes(1, 2).reshape(values.shape)
    return values


def _describe_model(writer: gguf.GGUFWriter, config: dict[str, Any], quant: str) -> None:
    heads, kv_heads = _heads(config)
    head_size = config.get("head_dim") or config["hidden_size"] // heads
    writer.add_file_type(gguf.LlamaFileType[_FILE_TYPES[quant]])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(kv_heads)
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_rope_dimension_count(head_size)
    writer.add_rope_freq_base(config.get("rope_parameters", config).get("rope_theta", 10_000))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _describe_tensors(
    writer: gguf.GGUFWriter,
    tensors: list[tuple[str, LocalTensor]],
    config: dict[str, Any],
    quant: str,
) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, tensor in tensors:
        ggml_name = names.get_name(name, try_suffixes=(".weight",))
        if ggml_name is None or tensor.dtype not in _STORED_AS:
            raise Unsupported(f"the {tensor.dtype} tensor {name!r}")
        kind = _kind(name, tensor, quant)
        size = math.prod(gguf.quant_shape_to_byte_shape(tensor.shape, kind))
        writer.add_tensor_info(ggml_name, tensor.shape, np.dtype(np.float32), size, kind)


def _pre_tokenizer(tokenizer: dict[str, Any]) -> str:
    splitter = tokenizer.get("pre_tokenizer") or {}
    steps = tuple(
        step.get("pattern", {}).get("Regex") or step.get("type", "")
        for step in splitter.get("pretokenizers", [splitter])
    )
    if tokenizer["model"].get("type") != "BPE" or steps not in _PRE_TOKENIZERS:
        raise Unsupported("a tokenizer other than SmolLM's, Llama 3's or GPT-2's byte-level BPE")
    return _PRE_TOKENIZERS[steps]


def _describe_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    tokenizer = _json(folder / "tokenizer.json")
    tokens = [f"[PAD{index}]" for index in range(config["vocab_size"])]
    types = [gguf.TokenType.UNUSED] * len(tokens)
    for text, index in tokenizer["model"]["vocab"].items():
        tokens[index], types[index] = text, gguf.TokenType.NORMAL
    for added in tokenizer.get("added_tokens", []):
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        tokens[added["id"]], types[added["id"]] = added["content"], kind
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_pre_tokenizer(tokenizer))
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    special = gguf.SpecialVocab(folder, load_merges=True)
    # Left unsaid, llama.cpp would open each prompt of Llama 3's tokenizer with that token.
    special.add_special_token.setdefault("bos", False)
    special.add_to_gguf(writer, quiet=True)
