"""What is known about providers and models, as data."""

import re
from dataclasses import dataclass
from typing import Literal

Protocol = Literal["chat", "anthropic", "responses"]


@dataclass(frozen=True, slots=True)
class Provider:
    name: str
    base_url: str = ""
    # Empty for servers that need no key.
    key_variable: str = ""
    # Patterns for the model names and the hosts that mean this provider.
    models: str = "(?!)"
    hosts: str = "(?!)"
    protocol: Protocol = "chat"
    # How `thinking=` is spelt; see chat.py.
    thinking: str = "template"
    # Whether earlier reasoning goes back: never, if this model wrote it, or on every turn.
    replay: Literal["never", "own", "always"] = "own"
    reasoning_field: str = "reasoning_content"
    max_tokens_field: str = "max_tokens"
    # Whether `tool_choice` can force a call.
    forcing: Literal["yes", "no", "unless thinking"] = "yes"
    reserved_names: tuple[str, ...] = ()
    parallel_is_opt_in: bool = False
    reports_cost: bool = False
    media: tuple[str, ...] = ("image", "video", "audio", "document")
    # Whether it fetches an image from its URL.
    takes_links: bool = True
    context_window: int = 128_000
    # The settings that constrain decoding; see chat.py. A server of unknown make gets them all,
    # since each ignores the others'. Hosted services get none.
    constraints: tuple[str, ...] = ("response_format", "grammar", "structured_outputs")


_LLAMA_CONSTRAINTS = ("response_format", "grammar")

PROVIDERS = {
    provider.name: provider
    for provider in (
        Provider(
            "dashscope",
            "https://dashscope.aliyuncs.com/compatible-mode/v1",
            "DASHSCOPE_API_KEY",
            models=r"qwen|qwq|qvq",
            hosts=r"([\w-]+\.)?dashscope(-intl|-us)?\.aliyuncs\.com|.*\.maas\.aliyuncs\.com",
            thinking="flag",
            forcing="unless thinking",
            reserved_names=("search",),
            parallel_is_opt_in=True,
        ),
        Provider(
            "deepseek",
            "https://api.deepseek.com",
            "DEEPSEEK_API_KEY",
            models=r"deepseek",
            hosts=r"api\.deepseek\.com",
            thinking="type",
            replay="always",
            forcing="unless thinking",
            media=("image",),
        ),
        Provider(
            "openai",
            "https://api.openai.com/v1",
            "OPENAI_API_KEY",
            models=r"gpt-\d|o\d|chatgpt",
            hosts=r"api\.openai\.com",
            thinking="effort",
            replay="never",
            max_tokens_field="max_completion_tokens",
            media=("image", "audio", "document"),
        ),
        Provider(
            "anthropic",
            "https://api.anthropic.com/v1",
            "ANTHROPIC_API_KEY",
            models=r"claude",
            hosts=r"api\.anthropic\.com",
            protocol="anthropic",
            thinking="effort",
            replay="never",
            context_window=200_000,
        ),
        Provider(
            "gemini",
            "https://generativelanguage.googleapis.com/v1beta/openai",
            "GEMINI_API_KEY",
            models=r"gemini",
            hosts=r"generativelanguage\.googleapis\.com",
            takes_links=False,
            thinking="effort",
            replay="never",
        ),
        Provider(
            "moonshot",
            "https://api.moonshot.cn/v1",
            "MOONSHOT_API_KEY",
            models=r"kimi|moonshot",
            hosts=r"api\.moonshot\.(cn|ai)",
            thinking="type",
            replay="always",
            forcing="no",
            takes_links=False,
        ),
        Provider(
            "zhipu",
            "https://open.bigmodel.cn/api/paas/v4",
            "ZHIPUAI_API_KEY",
            models=r"glm",
            hosts=r"open\.bigmodel\.cn|api\.z\.ai",
            thinking="type",
            forcing="no",
        ),
        Provider(
            "openrouter",
            "https://openrouter.ai/api/v1",
            "OPENROUTER_API_KEY",
            hosts=r"openrouter\.ai",
            thinking="object",
            reasoning_field="reasoning",
            reports_cost=True,
        ),
        Provider(
            "ollama",
            "http://127.0.0.1:11434/v1",
            thinking="effort",
            reasoning_field="reasoning",
            forcing="no",
            media=("image",),
            takes_links=False,
            # Its default on most machines, assumed until it reports its own.
            context_window=4096,
            constraints=("response_format",),
        ),
        Provider(
            "vllm",
            "http://127.0.0.1:8000/v1",
            reasoning_field="reasoning",
            constraints=("response_format", "structured_outputs"),
        ),
        Provider("llamacpp", "http://127.0.0.1:9931/v1", constraints=_LLAMA_CONSTRAINTS),
        Provider("local", takes_links=False, constraints=_LLAMA_CONSTRAINTS),
    )
}
CUSTOM = Provider("custom")

SUCCESSORS = {
    "qwen-turbo": "qwen3.8-flash",
    "qwen-vl-max": "qwen3.8-max",
    "qwen-vl-plus": "qwen3.7-plus",
    "qwq-plus": "qwen3.7-plus",
    "qwen3-max": "qwen3.8-max",
    "qwen3-coder-plus": "qwen3.7-plus",
    "deepseek-chat": "deepseek-flash",
    "deepseek-reasoner": "deepseek-flash",
}

# Chat Completions refuses tools for these while they reason.
RESPONSES_ONLY = r"gpt-(5\.[6-9]|[6-9])"
THINKS_BY_DEFAULT = r"qwen(3\.[89]|[4-9])|deepseek"
TEXT_ONLY = r"qwen3\.7-max|qwen-(plus|max|turbo)|deepseek-v4-pro|.*smollm|.*qwen3-1\.7b"
# Small models whose names give no size.
_SMALL = r".*(smollm|phi-?[34](\.5)?[-:]mini|granite-?4[\w.-]*[-:]micro)"

_CONTEXT_WINDOWS = ((r"qwen-max", 30_720), (r"deepseek-(flash|v4)", 1_000_000))
_TEXT_FORMATS = (
    (r".*smollm(?!-?[3-9]\b)", "smollm"),
    (r".*qwen(3-coder|3\.[5-9]|[4-9])", "qwen-xml"),
    (r".*deepseek-?(flash|v[4-9])", "dsml"),
    (r".*deepseek", "deepseek"),
)


def matches(pattern: str, name: str) -> bool:
    return re.match(pattern, name, re.IGNORECASE) is not None


def context_window(provider: Provider, name: str) -> int:
    known = (size for pattern, size in _CONTEXT_WINDOWS if matches(pattern, name))
    return (
        next(known, provider.context_window) if provider.key_variable else provider.context_window
    )


def text_format(name: str) -> str:
    """The format in which this model was trained to write calls as text."""
    return next((form for pattern, form in _TEXT_FORMATS if matches(pattern, name)), "hermes")


def is_small(name: str) -> bool:
    """Whether the name gives a size of under 5B parameters."""
    size = re.search(r"(?i)(?:^|[-:_/])e?(\d+(?:\.\d+)?)([bm])\b", name.replace("_", "-"))
    if size is None:
        return matches(_SMALL, name)
    return float(size[1]) < 5 if size[2] in "bB" else float(size[1]) > 50
