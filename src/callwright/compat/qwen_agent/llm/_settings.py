"""An `llm` dict and its `generate_cfg`, read as a Callwright model."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from callwright.errors import ConfigError
from callwright.models.model import Model
from callwright.net.addresses import is_web_address

from .._missing import NotOffered

_URLS = ("api_base", "base_url", "model_server")
_KEYS = {"model", "model_type", "api_key", "generate_cfg", *_URLS}
# Labels, and what Qwen-Agent reads only for a backend or a transport that is not in use.
_INERT = {"name", "description", "comment"}
_INERT |= {"api_version", "base_websocket_api_url", "device", "ov_config", "ov_model_dir"}
_TYPES = ("oai", "qwenvl_oai", "qwenomni_oai", "qwen_dashscope", "qwenvl_dashscope")
_SERVE = "Give an OpenAI-compatible URL as model_server."
_NO_CACHE = "To repeat a run for free, give a callwright.Agent a journal and a run_id."
# What these switch on always happens here: our prompts suit any language, <think> text is
# read as reasoning, and streams are cumulative.
_ALWAYS_ON = ("lang", "thought_in_content", "incremental_output")


def _check_unknown(cfg: Mapping[str, Any]) -> None:
    """Any other key may be a misspelt address, key or model option, so none is passed over."""
    for key, value in cfg.items():
        if key in _KEYS or key in _INERT or value in (None, "", {}, []):
            continue
        if close := get_close_matches(str(key).lower(), _KEYS, 1, 0.8):
            remedy = f"name it {close[0]}"
        elif is_web_address(str(value).strip()) or re.search("url|host|endpoint", str(key).lower()):
            remedy = "give the server's URL as model_server"
        else:
            remedy = "move it into generate_cfg if it is a model option"
        raise ConfigError(
            f"llm has no setting {key}, and ignoring it could change the answer or where the "
            f"prompts go. Remove it, or {remedy}."
        )


@dataclass(frozen=True, slots=True)
class Endpoint:
    name: str
    kind: str
    url: str | None
    key: str | None = field(repr=False)

    @classmethod
    def read(cls, cfg: Mapping[str, Any]) -> "Endpoint":
        if not (isinstance(cfg, Mapping) and isinstance(cfg.get("model"), str)):
            raise ConfigError("llm takes a dict such as {'model': 'qwen-plus'}.")
        if "cache_dir" in cfg:
            raise NotOffered("cache_dir", _NO_CACHE)
        if "azure_endpoint" in cfg:
            raise NotOffered("azure_endpoint", "Give ENDPOINT/openai/v1 as model_server.")
        if "base_http_api_url" in cfg:
            raise NotOffered("base_http_api_url", "Give HOST/compatible-mode/v1 as model_server.")
        url = next((cfg[key].strip() for key in _URLS if cfg.get(key)), "")
        name = cfg["model"].strip()
        hosted = "qwenvl_dashscope" if "-vl" in name.lower() else "qwen_dashscope"
        if not (url or "model_type" in cfg or name.lower().startswith(("qwen", "qwq", "qvq"))):
            _check_unknown(cfg)
            raise ConfigError(f"Where is {name!r} served? {_SERVE}")
        kind = cfg.get("model_type") or ("oai" if url not in ("", "dashscope") else hosted)
        if kind not in _TYPES:
            raise NotOffered(f"model_type={kind!r}", _SERVE)
        _check_unknown(cfg)
        if url == "dashscope" or (not url and "dashscope" in kind):
            return cls(f"dashscope:{name}", kind, None, cfg.get("api_key"))
        # `Model` finds the key that belongs to an address. This one is the user's own pairing.
        prefix = "DASHSCOPE" if "dashscope" in kind else "OPENAI"
        paired = url and url.rstrip("/") == os.environ.get(f"{prefix}_BASE_URL", "").rstrip("/")
        api_key = cfg.get("api_key") or (os.environ.get(f"{prefix}_API_KEY") if paired else None)
        return cls(name if url else f"openai:{name}", kind, url or None, api_key)

    def model(
        self, generate_cfg: Mapping[str, Any], has_tools: bool, tool_format: str | None
    ) -> tuple[Model, str]:
        """The model, and the tool choice. Keys that are not taken here go in the request."""
        options = {k: v for k, v in generate_cfg.items() if k not in _ALWAYS_ON}
        if options.pop("cache_dir", None):
            raise NotOffered("cache_dir", _NO_CACHE)
        if (prompt := options.pop("fncall_prompt_type", "nous")) != "nous":
            raise NotOffered(f"fncall_prompt_type={prompt!r}", "Use 'nous', or use_raw_api=True.")
        if "extra_query" in options:
            raise NotOffered("extra_query", "Put the query in the model_server URL.")
        by_default = os.environ.get("QWEN_AGENT_USE_RAW_API", "").lower() == "true"
        native = options.pop("use_raw_api", by_default or "dashscope" in self.kind)
        tool_format = tool_format or (None if native else "hermes")
        parallel = options.pop("parallel_function_calls", None)
        if parallel is not None and has_tools and not tool_format:
            options["parallel_tool_calls"] = parallel
        choice = options.pop("function_choice", "auto")
        window = options.pop("max_input_tokens", 0)
        renamed = {
            "max_retries": "retries",
            "timeout": "timeout",
            "request_timeout": "timeout",
            "max_tokens": "max_tokens",
            "extra_headers": "headers",
        }
        given = {ours: options.pop(theirs) for theirs, ours in renamed.items() if theirs in options}
        options |= options.pop("extra_body", None) or {}
        model = Model(
            self.name,
            base_url=self.url,
            api_key=self.key,
            protocol="chat",
            context_window=window if window > 0 else None,
            vision="vl" in self.kind or "omni" in self.kind,
            tool_format=tool_format,
            options=options,
            **{name: value for name, value in given.items() if value is not None},
        )
        return model, choice
