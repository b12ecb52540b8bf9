"""How each provider departs from plain Chat Completions."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Provider:
    name: str = ""
    reasoning_field: str = "reasoning_content"
    repeats_empty_id: bool = False
    whole_calls: bool = False
    parallel_by_default: bool = True
    reserved_names: tuple[str, ...] = ()
    # None: the server takes the request anyway, and drops what it cannot use.
    no_tools: str | None = "{model} does not support tools"
    overflow: str | None = (
        "This model's maximum context length is {limit} tokens. However, your messages resulted "
        "in {tokens} tokens. Please reduce the length of the messages."
    )
    overflow_code: str | None = "context_length_exceeded"


PROVIDERS = (
    Provider("openai"),
    Provider("deepseek", overflow_code="invalid_request_error"),
    Provider(
        "dashscope",
        repeats_empty_id=True,
        parallel_by_default=False,
        reserved_names=("search",),
        overflow="InternalError.Algo.InvalidParameter: "
        "Range of input length should be [1, {limit}]",
        overflow_code="invalid_parameter_error",
    ),
    Provider(
        "gemini",
        overflow="The input token count ({tokens}) exceeds the maximum number of tokens allowed "
        "({limit}).",
        overflow_code=None,
    ),
    Provider(
        "vllm",
        reasoning_field="reasoning",
        no_tools='"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser '
        "to be set",
        overflow_code=None,
    ),
    Provider("ollama", reasoning_field="reasoning", whole_calls=True, overflow=None),
    Provider(
        "llamacpp",
        no_tools=None,
        overflow="request ({tokens} tokens) exceeds the available context size ({limit} tokens), "
        "try increasing it",
        overflow_code="exceed_context_size_error",
    ),
)


def find_provider(name: str | None) -> Provider:
    known = {provider.name: provider for provider in PROVIDERS}
    if name is not None and name not in known:
        raise ValueError(f"Unknown provider {name!r}; choose from {', '.join(known)}.")
    return known.get(name or "", Provider())
