"""What is known about each provider, as data. To add one, add a row."""

import re
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from callwright.models.rules import (
    COMMON_PICTURES,
    NOTHING,
    IdRule,
    Json,
    Meaning,
    MediaRules,
    Protocol,
    Switch,
    ToolRules,
)

_TEMPLATE = Switch(
    {"chat_template_kwargs": {"enable_thinking": True}},
    {"chat_template_kwargs": {"enable_thinking": False}},
    level=None,
)
_FLAG = Switch({"enable_thinking": True}, {"enable_thinking": False})
_TYPE = Switch(
    {"thinking": {"type": "enabled"}},
    {"thinking": {"type": "disabled"}},
    efforts={"medium": "high"},
)
_EFFORT = Switch({"reasoning_effort": "medium"}, {"reasoning_effort": "none"})


def _within_reasoning(effort: str) -> Json:
    return {"reasoning": {"effort": effort}}


class Provider(NamedTuple):
    name: str
    # "{}" in it stands for the first of `address_variables` that is set.
    address: str = ""
    path: str = ""
    # Empty for servers that need no key.
    key_variable: str = ""
    address_variables: tuple[str, ...] = ()
    # Where the key goes, if not where the protocol puts it.
    key_headers: tuple[str, ...] = ()
    # Patterns for the model names and the hosts that mean this provider.
    models: str = "(?!)"
    hosts: str = "(?!)"
    # The first is used, unless a model's family asks for one of the others.
    protocols: tuple[Protocol, ...] = ("chat",)
    # Where it speaks Anthropic's protocol, if not at `path`.
    messages_path: str = ""
    tools: ToolRules = ToolRules()
    ids: IdRule = IdRule()
    media: MediaRules = MediaRules()
    thinking: Switch = _TEMPLATE
    # Sent as well to another address, where the model may be on a server of the user's own.
    thinking_elsewhere: Switch | None = None
    # Whether earlier reasoning goes back: never, if this model wrote it, or on every turn.
    replay: Literal["never", "own", "always"] = "own"
    reasoning_field: str = "reasoning_content"
    max_tokens_field: str = "max_tokens"
    # Whether `tool_choice` can force a call. Some take "required", but no tool's name.
    forcing: Literal["yes", "no", "unless thinking", "unnamed"] = "yes"
    # Sent with each Chat request, and with each that offers tools.
    settings: Mapping[str, Any] = NOTHING
    tool_settings: Mapping[str, Any] = NOTHING
    # For a call that the provider did not sign itself.
    unsigned_call: Json | None = None
    # What its prompt cache needs: a key on Responses, or Claude's markers on Chat.
    caching: Literal["nothing", "key", "markers"] = "nothing"
    # Of a model whose family is not known.
    context_window: int = 128_000
    # The settings that constrain decoding; see chat.py. A server of unknown make gets them all,
    # since each ignores the others'. Hosted services get none.
    constraints: tuple[str, ...] = ("response_format", "grammar", "structured_outputs")
    reports_cost: bool = False
    # Its name in OpenTelemetry's conventions, if that differs.
    traced_as: str = ""
    # Its wordings, in lower case. Gateways pass them on, so they are looked for in any reply.
    refusals: Mapping[Meaning, str] = NOTHING


_OPENAI = Provider(
    "openai",
    "https://api.openai.com",
    "/v1",
    "OPENAI_API_KEY",
    models=r"gpt-\d|o\d|chatgpt|codex-",
    hosts=r"api\.openai\.com",
    protocols=("chat", "responses"),
    tools=ToolRules(schema=("array items",)),
    ids=IdRule(r".{1,40}"),
    media=MediaRules(("image", "audio", "document"), COMMON_PICTURES, ("audio/wav", "audio/mpeg")),
    thinking=_EFFORT,
    replay="never",
    max_tokens_field="max_completion_tokens",
    caching="key",
    refusals={
        "moderation": r"content_policy|invalid_prompt|bio_policy|policy_violation",
        "billing": r"credit.balance|spend_limit",
        "overflow": r"context.length|context.window",
        "schema": r"invalid_function_parameters|invalid schema for function",
        "tool name": r"tools\[\d+\](\.function)?\.name",
        "call id": r"(tool_calls\[\d+\]\.id|call_id|tool call id)\W.{0,60}(too long|length)",
        "no images": r"image_url is only supported",
        "bad media": r"unsupported image|invalid.image|not represent a valid image",
        "part type": r"invalid value: '?\w+'?\. supported values are: 'text'",
        "sound form": r"input_audio\.data",
        "always thinks": r"'none' is not supported|does not support 'none'",
        "only responses": r"v1/responses|not a chat model",
        "stale state": r"encrypted content.{0,200}(verified|decrypted)",
    },
)
_LLAMA = Provider(
    "llamacpp",
    "http://127.0.0.1:9931",
    "/v1",
    media=MediaRules(pictures=("image/jpeg", "image/png", "image/gif", "image/bmp")),
    forcing="unnamed",
    constraints=("response_format", "grammar"),
    refusals={
        "overflow": r"context.size",
        "schema": r"json schema conversion failed",
        "no tools": r"tools param requires --jinja",
        "no images": r"image input is not supported",
        "bad media": r"failed to load image",
    },
)
_ROWS = (
    Provider(
        "dashscope",
        "https://dashscope.aliyuncs.com",
        "/compatible-mode/v1",
        "DASHSCOPE_API_KEY",
        models=r"qwen|qwq|qvq",
        hosts=r"([\w-]+\.)?dashscope(-intl|-us)?\.aliyuncs\.com|.*\.maas\.aliyuncs\.com",
        messages_path="/apps/anthropic/v1",
        tools=ToolRules(reserved=("search",)),
        media=MediaRules(("image", "video", "audio"), size=10**7, sound_as_url=True),
        thinking=_FLAG._replace(efforts={"max": "xhigh"}),
        thinking_elsewhere=_TEMPLATE,
        forcing="unless thinking",
        tool_settings={"parallel_tool_calls": True},
        refusals={
            "moderation": r"data_?inspection_?failed|inappropriate content",
            "billing": r"arrearage|freetieronly|billoverdue|commoditynotpurchased"
            r"|budgetlimitexceeded",
            "overflow": r"range of input length",
            "tool name": r"tool names (cannot|are not allowed to) be",
            "no images": r"unexpected item type in content",
            "bad media": r"image format is illegal|image length and width do not meet",
            "sound form": r"provided url does not appear to be valid",
            "large media": r"max bytes per data-uri item",
            "thinks one way": r"enable_thinking parameter is restricted to true",
            "only streams": r"only supports? stream|false for non-streaming",
        },
    ),
    Provider(
        "deepseek",
        "https://api.deepseek.com",
        "",
        "DEEPSEEK_API_KEY",
        models=r"deepseek",
        hosts=r"api\.deepseek\.com",
        messages_path="/anthropic/v1",
        media=MediaRules(("image",), COMMON_PICTURES),
        thinking=_TYPE,
        replay="always",
        forcing="unless thinking",
        refusals={
            "moderation": r"content exists risk",
            "billing": r"insufficient.balance",
            "no images": r"unknown variant `image_url`",
        },
    ),
    _OPENAI,
    Provider(
        "anthropic",
        "https://api.anthropic.com",
        "/v1",
        "ANTHROPIC_API_KEY",
        models=r"claude",
        hosts=r"api\.anthropic\.com",
        protocols=("anthropic",),
        tools=ToolRules(schema=("ascii keys",)),
        ids=IdRule(r"[A-Za-z0-9_-]{1,64}"),
        media=MediaRules(("image", "document"), COMMON_PICTURES, pixels=8000, size=5 * 2**20),
        thinking=_EFFORT,
        replay="never",
        context_window=200_000,
        refusals={
            "billing": r"billing_error",
            "overflow": r"prompt is too long",
            "schema": r"input_schema|property keys should match|anyof at the top level",
            "call id": r"tool_use(\.|_)id: string should match",
            "bad media": r"could not process image|match the provided media type|\.media_type",
            "large media": r"image dimensions exceed|image exceeds \d+ mb",
            "only streams": r"streaming is required",
            "stale state": r"invalid `?signature",
        },
    ),
    Provider(
        "gemini",
        "https://generativelanguage.googleapis.com",
        "/v1beta/openai",
        "GEMINI_API_KEY",
        models=r"gemini",
        hosts=r"generativelanguage\.googleapis\.com",
        tools=ToolRules(r"[A-Za-z_][A-Za-z0-9_-]{0,63}", schema=("array items", "text enums")),
        media=MediaRules(
            ("image", "audio", "document"),
            ("image/jpeg", "image/png", "image/webp", "image/heic"),
            links=False,
            document_as_image=True,
        ),
        thinking=_EFFORT,
        replay="never",
        unsigned_call={"google": {"thought_signature": "skip_thought_signature_validator"}},
        traced_as="gcp.gemini",
        refusals={
            "bad key": r"api key not valid",
            "daily quota": r"quotaid\W+[\w-]*perday",
            "overflow": r"input token count",
            "schema": r"function_?declarations\[\d+\]\.parameters|\.enum\[\d+\]' \(type_string\)",
            "tool name": r"invalid function name",
            "bad media": r"unable to process input image|unsupported mime type",
            "part type": r"invalid content part type",
            "stale state": r"corrupted thought",
        },
    ),
    Provider(
        "moonshot",
        "https://api.moonshot.cn",
        "/v1",
        "MOONSHOT_API_KEY",
        models=r"kimi|moonshot",
        hosts=r"api\.moonshot\.(cn|ai)",
        messages_path="/anthropic/v1",
        tools=ToolRules(
            r"[A-Za-z][A-Za-z0-9_-]{0,63}", schema=("array items", "local refs", "typed")
        ),
        media=MediaRules(pictures=COMMON_PICTURES, links=False),
        thinking=_TYPE,
        replay="always",
        forcing="no",
        traced_as="moonshot_ai",
        refusals={
            "billing": r"exceeded_current_quota",
            "overflow": r"exceeded model token limit",
            "schema": r"moonshot flavored json schema",
            "tool name": r"function name is invalid",
            "thinks one way": r"only type=enabled is allowed",
        },
    ),
    Provider(
        "zhipu",
        "https://open.bigmodel.cn",
        "/api/paas/v4",
        "ZHIPUAI_API_KEY",
        models=r"glm",
        hosts=r"open\.bigmodel\.cn|api\.z\.ai",
        messages_path="/api/anthropic/v1",
        thinking=_TYPE,
        forcing="no",
        refusals={
            "moderation": r"敏感内容",
            "billing": r"余额不足|欠费",
            "overflow": r"prompt exceeds max length",
            "no images": r"content\.type (参数非法|is invalid).{0,30}\[\W*text\W*\]",
            "always thinks": r"始终思考|always engages in thinking",
        },
    ),
    Provider(
        "doubao",
        "https://ark.cn-beijing.volces.com",
        "/api/v3",
        "ARK_API_KEY",
        models=r"doubao",
        hosts=r"ark\.[\w-]+\.(volces|bytepluses)\.com",
        thinking=_TYPE._replace(efforts={"max": "high"}),
        refusals={
            "moderation": r"sensitivecontentdetected",
            "billing": r"accountoverdue|setlimitexceeded|exhausted its free trial quota",
            "overflow": r"exceed max message tokens",
            "no images": r"do not support image",
        },
    ),
    Provider(
        "minimax",
        "https://api.minimaxi.com",
        "/v1",
        "MINIMAX_API_KEY",
        models=r"minimax",
        hosts=r"api\.(minimaxi\.com|minimax\.(io|chat))",
        messages_path="/anthropic/v1",
        media=MediaRules(("image", "video"), COMMON_PICTURES),
        thinking=Switch({"thinking": {"type": "adaptive"}}, _TYPE.off, level=None),
        forcing="no",
        # Otherwise the reasoning comes within the text, and is expected back there.
        settings={"reasoning_split": True},
        refusals={"bad key": r"status_msg\W+(invalid api key|login fail)"},
    ),
    Provider(
        "siliconflow",
        "https://api.siliconflow.cn",
        "/v1",
        "SILICONFLOW_API_KEY",
        hosts=r"api\.siliconflow\.(cn|com)",
        thinking=_FLAG._replace(level=None),
        refusals={"billing": r"balance is insufficient", "no images": r"model is not a vlm"},
    ),
    _OPENAI._replace(
        name="azure",
        address="{}",
        path="/openai/v1",
        key_variable="AZURE_OPENAI_API_KEY",
        address_variables=("AZURE_OPENAI_ENDPOINT",),
        key_headers=("Authorization", "api-key"),
        models="(?!)",
        hosts=r"[\w-]+\.(openai|cognitiveservices|services\.ai)\.azure\.(com|cn|us)",
        traced_as="azure.ai.openai",
        refusals={"moderation": r"content_filter"},
    ),
    Provider(
        "bedrock",
        "https://bedrock-mantle.{}.api.aws",
        "/openai/v1",
        "AWS_BEARER_TOKEN_BEDROCK",
        address_variables=("AWS_REGION", "AWS_DEFAULT_REGION"),
        key_headers=("Authorization",),
        hosts=r"bedrock-mantle\.[\w-]+\.api\.aws",
        protocols=("chat", "responses", "anthropic"),
        messages_path="/anthropic/v1",
        thinking=_EFFORT,
        reasoning_field="reasoning",
        max_tokens_field="max_completion_tokens",
        traced_as="aws.bedrock",
        refusals={"overflow": r"input is too long", "schema": r"inputschema"},
    ),
    Provider(
        "openrouter",
        "https://openrouter.ai",
        "/api/v1",
        "OPENROUTER_API_KEY",
        hosts=r"openrouter\.ai",
        thinking=Switch(
            {"reasoning": {"enabled": True}},
            {"reasoning": {"enabled": False}},
            _within_reasoning,
        ),
        reasoning_field="reasoning",
        caching="markers",
        reports_cost=True,
        refusals={
            "moderation": r"input was flagged",
            "daily quota": r"free-models-per-day",
            "no tools": r"that support tool use",
            "no images": r"that support image input",
            "always thinks": r"reasoning is mandatory",
        },
    ),
    Provider(
        "ollama",
        "http://127.0.0.1:11434",
        "/v1",
        media=MediaRules(("image",), ("image/jpeg", "image/png", "image/webp"), links=False),
        thinking=_EFFORT,
        reasoning_field="reasoning",
        forcing="no",
        # Its default on most machines, assumed until it reports its own.
        context_window=4096,
        constraints=("response_format",),
        refusals={"no tools": r"does not support (tools|function)"},
    ),
    Provider(
        "vllm",
        "http://127.0.0.1:8000",
        "/v1",
        reasoning_field="reasoning",
        constraints=("response_format", "structured_outputs"),
        refusals={
            "no tools": r"enable-auto-tool-choice",
            "no images": r"not a multimodal model",
            "sound form": r"incorrect padding",
        },
    ),
    _LLAMA,
    _LLAMA._replace(
        name="local",
        address="",
        path="",
        media=_LLAMA.media._replace(links=False),
        refusals={},
    ),
)
PROVIDERS = {provider.name: provider for provider in _ROWS}
# Any other server, with the wordings of Mistral, Groq, chat templates and gateways.
CUSTOM = Provider(
    "custom",
    refusals={
        "billing": r"free.{0,30}(quota|tier).{0,30}(exceed|exhaust|expire|r[au]n out|used up)",
        "slip": r"tool_use_failed|failed_generation|malformed_function_call",
        "schema": r"invalid (json )?schema for tool|schema missing items",
        "call id": r"must be a-z, a-z, 0-9, with a length of 9|tool call ids? should be alphanum",
        "no tools": r"(?<!parallel )\b(tools?|functions?)( use| calls?| calling)? (is|are) not"
        r" supported",
        "no images": r"(does not|doesn't) support (image|vision|multimodal)",
        "alternation": r"roles must alternate|system role not supported"
        r"|role 'user' after role 'tool'",
    },
)


def said(meaning: Meaning, words: str) -> bool:
    """Whether these words, in lower case, are any provider's for that."""
    rows = (*_ROWS, CUSTOM)
    return any(re.search(row.refusals[meaning], words) for row in rows if meaning in row.refusals)


def maker_of(name: str) -> Provider | None:
    return next((row for row in _ROWS if re.match(row.models, name, re.IGNORECASE)), None)
