"""How each provider departs from the plain protocols. To add one, add a row.

The rows follow providers' own documents and public reports, and not Callwright's client.
"""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from . import error_bodies
from .endpoints import AZURE, BEDROCK, USUAL, Endpoint
from .refusal import Rule, for_models
from .rules import history, media, moonshot_schemas, settings, tools
from .script import Failure, usual_id


@dataclass(frozen=True)
class Provider:
    name: str = ""
    endpoints: tuple[Endpoint, ...] = USUAL
    # For every protocol, and for Chat Completions alone.
    rules: tuple[Rule, ...] = ()
    chat_rules: tuple[Rule, ...] = ()
    # Whether it notices that reasoning which it sent has not come back.
    misses_reasoning: bool = False
    # Whether tools' and the assistant's messages may hold parts other than text.
    parts_in_any_role: bool = False
    # Whether it treats a named `tool_choice` as "auto".
    ignores_named_choice: bool = False
    parallel_by_default: bool = True
    # Whether Messages holds call ids to Anthropic's pattern.
    plain_ids: bool = True
    # From a tool's name, and the number of calls before this one.
    new_id: Callable[[str, int], str] = usual_id
    reasoning_field: str = "reasoning_content"
    # "split" is `reasoning_details` if the request has `reasoning_split`, and otherwise tags.
    reasoning_form: Literal["field", "split", "parts"] = "field"
    # The models whose thinking is empty unless the request asks for a summary.
    hides_thinking: str = "(?!)"
    finishes: Mapping[str | None, str] = field(default_factory=dict)
    repeats_empty_id: bool = False
    whole_calls: bool = False
    error_body: error_bodies.ErrorBody = error_bodies.openai
    # What a script's 429 says, where the script does not.
    rate_limit: Failure = field(default_factory=lambda: Failure(429))
    sends_retry_after: bool = True
    # None: the server takes the request anyway, and drops what it cannot use.
    no_tools: str | None = "{model} does not support tools"
    overflow: str | None = (
        "This model's maximum context length is {limit} tokens. However, your messages resulted "
        "in {tokens} tokens. Please reduce the length of the messages."
    )
    overflow_code: str | None = "context_length_exceeded"


_CLAUDE = (tools.claude_schemas, media.claude_pictures)
_NEWER_CLAUDE = r".*claude-(opus-4-[7-9]|[a-z]+-[5-9](?!\d)|fable|mythos)"
_KIMI = (tools.moonshot_names, moonshot_schemas.flavoured)
_OPENAI = Provider(
    "openai",
    rules=(tools.openai_arrays, media.openai_pictures, settings.openai_efforts),
    chat_rules=(
        settings.openai_chat_models,
        tools.openai_roots,
        history.short_ids(),
        media.openai_sound,
        media.only_parts(
            ("image_url", "input_audio", "file"),
            "Invalid value: '{}'. Supported values are: 'text', 'image_url', 'input_audio', "
            "'refusal', 'audio', and 'file'.",
            "invalid_value",
        ),
    ),
    rate_limit=Failure(429, "Rate limit reached for requests", "rate_limit_exceeded"),
)
_RELAYED = "invalid_request_error"
_ROWS = (
    _OPENAI,
    replace(
        _OPENAI,
        name="azure",
        endpoints=AZURE,
        error_body=error_bodies.azure,
        rate_limit=Failure(
            429,
            "Requests to the ChatCompletions_Create Operation have exceeded token rate limit of "
            "your current OpenAI S0 pricing tier.",
        ),
    ),
    Provider("anthropic", rules=_CLAUDE, hides_thinking=_NEWER_CLAUDE),
    Provider(
        "bedrock", BEDROCK, rules=(for_models(r".*claude", *_CLAUDE),), hides_thinking=_NEWER_CLAUDE
    ),
    Provider(
        "deepseek",
        chat_rules=(
            settings.deepseek_settings,
            history.deepseek_turns,
            for_models(
                "deepseek-v4-pro", media.text_only("unknown variant `image_url`, expected `text`")
            ),
        ),
        misses_reasoning=True,
        overflow_code="invalid_request_error",
    ),
    Provider(
        "dashscope",
        rules=(tools.dashscope_names,),
        chat_rules=(
            settings.dashscope_forcing,
            media.only_parts(
                ("image_url", "video_url", "video", "input_audio"),
                "Invalid value: {}. Supported values are: 'text','image_url','video_url' and "
                "'video'.",
            ),
            for_models(
                media.TEXT_ONLY_QWEN,
                media.text_only(
                    "The provided messages input is invalid. The error info is "
                    "[Unexpected item type in content]."
                ),
            ),
            media.dashscope_sound,
            media.dashscope_sizes,
        ),
        parallel_by_default=False,
        repeats_empty_id=True,
        error_body=error_bodies.dashscope,
        rate_limit=Failure(429, "Requests rate limit exceeded", "limit_requests"),
        overflow="InternalError.Algo.InvalidParameter: "
        "Range of input length should be [1, {limit}]",
        overflow_code="invalid_parameter_error",
    ),
    Provider(
        "gemini",
        chat_rules=(
            history.gemini_signatures,
            tools.gemini_enums,
            media.only_parts(("image_url", "input_audio"), "Invalid content part type: {}"),
        ),
        finishes={"tool_calls": "stop", "content_filter": "content_filter: PROHIBITED_CONTENT"},
        error_body=error_bodies.gemini,
        rate_limit=Failure(
            429,
            "You exceeded your current quota, please check your plan and billing details.",
            "GenerateRequestsPerMinutePerProjectPerModel-FreeTier",
        ),
        sends_retry_after=False,
        overflow="The input token count ({tokens}) exceeds the maximum number of tokens allowed "
        "({limit}).",
        overflow_code=None,
    ),
    Provider(
        "moonshot",
        rules=(*_KIMI, settings.kimi_thinking),
        chat_rules=(history.kimi_turns,),
        plain_ids=False,
        new_id=lambda name, number: f"functions.{name}:{number}",
        error_body=error_bodies.moonshot,
        rate_limit=Failure(429, "Your account reached max request"),
        overflow="Invalid request: Your request exceeded model token limit: {limit}",
        overflow_code=None,
    ),
    Provider(
        "zhipu",
        chat_rules=(
            for_models(r"glm-5\.3", settings.glm_always_thinks),
            for_models(
                media.TEXT_ONLY_GLM,
                media.text_only("messages.content.type 参数非法，取值范围 ['text']", "1210"),
            ),
        ),
        error_body=error_bodies.zhipu,
        rate_limit=Failure(429, "您的账户已达到速率限制，请您控制请求频率", "1302"),
    ),
    Provider(
        "doubao",
        error_body=error_bodies.doubao,
        rate_limit=Failure(
            429,
            "The Requests Per Minute (RPM) limit of the associated endpoint for your account has "
            "been exceeded.",
            "RateLimitExceeded.EndpointRPMExceeded",
        ),
    ),
    Provider(
        "minimax",
        reasoning_form="split",
        error_body=error_bodies.minimax,
        rate_limit=Failure(429, "rate limit exceeded(RPM)", "1002"),
    ),
    Provider(
        "siliconflow",
        chat_rules=(
            for_models(
                r"(pro/)?(qwen/qwen(2\.5|3)-\d+b|deepseek-ai/deepseek-v4-flash)",
                media.text_only(
                    "The model is not a VLM (Vision Language Model). Please use text-only prompts.",
                    "20041",
                ),
            ),
        ),
        error_body=error_bodies.siliconflow,
        rate_limit=Failure(
            429, "Request was rejected due to rate limiting. Details: TPM limit reached."
        ),
    ),
    Provider(
        "openrouter",
        rules=(
            for_models("anthropic/", *_CLAUDE, code=_RELAYED),
            for_models("openai/", tools.openai_roots, tools.openai_arrays, media.openai_pictures),
            for_models("google/gemini", tools.gemini_enums, code=_RELAYED),
            for_models("moonshotai/", *_KIMI, code=_RELAYED),
            for_models(
                f"z-ai/({media.TEXT_ONLY_GLM})|qwen/({media.TEXT_ONLY_QWEN})",
                media.text_only("No endpoints found that support image input", status=404),
            ),
        ),
        reasoning_field="reasoning",
        error_body=error_bodies.openrouter,
        rate_limit=Failure(
            429,
            "The model is temporarily rate-limited upstream. Please retry shortly.",
            "rate_limit_exceeded",
        ),
    ),
    Provider(
        "mistral",
        chat_rules=(settings.mistral_fields, history.mistral_turns),
        parts_in_any_role=True,
        new_id=lambda name, number: secrets.token_hex(5)[:9],
        reasoning_form="parts",
        whole_calls=True,
        error_body=error_bodies.mistral,
        rate_limit=Failure(429, "Rate limit exceeded"),
    ),
    Provider(
        "vllm",
        chat_rules=(media.vllm_sound,),
        reasoning_field="reasoning",
        no_tools='"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser '
        "to be set",
        overflow_code=None,
    ),
    Provider(
        "ollama",
        chat_rules=(media.no_picture_links,),
        ignores_named_choice=True,
        reasoning_field="reasoning",
        whole_calls=True,
        overflow=None,
    ),
    Provider(
        "llamacpp",
        ignores_named_choice=True,
        no_tools=None,
        overflow="request ({tokens} tokens) exceeds the available context size ({limit} tokens), "
        "try increasing it",
        overflow_code="exceed_context_size_error",
    ),
)
# The services whose refusals `ScriptedServer(provider=...)` imitates.
PROVIDERS = {provider.name: provider for provider in _ROWS}
# A gateway may hand a request to OpenAI, but it takes back the ids that it got from Kimi.
_UNNAMED = Provider(chat_rules=(history.short_ids(unless=history.KIMI_ID),))


def find_provider(name: str | None) -> Provider:
    if name is not None and name not in PROVIDERS:
        raise ValueError(f"Unknown provider {name!r}; choose from {', '.join(PROVIDERS)}.")
    return PROVIDERS.get(name or "", _UNNAMED)
