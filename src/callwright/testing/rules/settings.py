"""Rules for a request's settings: thinking, forced calls, and which endpoint has which model."""

from ..received import Received
from ..refusal import Refused, is_model, require

_TOOLS_ONLY_WITHOUT_REASONING = r"gpt-5\.4|gpt-5\.6-|gpt-6-(sol|luna)|gpt-6\.1-terra"
_ALWAYS_REASON = r"gpt-6(\.[23])?-astra|gpt-6\.[12]-sol"
_FIRST_GPT_5 = r"gpt-5(-mini|-nano)?($|-\d)"
_ONLY_ON_RESPONSES = {
    r"gpt-5\.\d+-pro": "This is not a chat model and thus not supported in the "
    "v1/chat/completions endpoint. Did you mean to use v1/completions?",
    r"gpt-.*-codex|codex-": "This model is not supported in the v1/chat/completions endpoint. "
    "Use the v1/responses endpoint instead.",
    r"(gpt-|o\d).*-(pro|deep-research)\b": "This model is only supported in v1/responses and not "
    "in v1/chat/completions.",
}
_UNKNOWN_TO_MISTRAL = (
    *("max_completion_tokens", "chat_template_kwargs", "enable_thinking", "thinking"),
    *("grammar", "structured_outputs"),
)


def is_thinking_off(request: Received) -> bool:
    return (request.body.get("thinking") or {}).get("type") == "disabled"


def _is_forced(request: Received) -> bool:
    return request.tool_choice not in ("auto", "none")


def openai_chat_models(request: Received) -> None:
    body, model = request.body, request.body["model"]
    for pattern, words in _ONLY_ON_RESPONSES.items():
        require(not is_model(request, pattern), words, status=404)
    default = "none" if model.startswith("gpt-5.4") else "medium"
    reasons = body.get("reasoning_effort", default) != "none"
    refused = is_model(request, _ALWAYS_REASON) or (
        reasons and is_model(request, _TOOLS_ONLY_WITHOUT_REASONING)
    )
    require(
        not (refused and body.get("tools")),
        f"Function tools with reasoning_effort are not supported for {model} in "
        "/v1/chat/completions. Please use /v1/responses instead.",
    )
    require(
        "max_tokens" not in body or not is_model(request, r"gpt-[5-9]|o\d"),
        "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
    )
    for name in ("enable_thinking", "thinking"):
        require(name not in body, f"Unknown parameter: '{name}'.")


def openai_efforts(request: Received) -> None:
    body = request.body
    if not is_model(request, f"{_ALWAYS_REASON}|{_FIRST_GPT_5}"):
        return
    levels = "Supported values are: 'low', 'medium', and 'high'."
    require(
        body.get("reasoning_effort") != "none",
        f"Unsupported value: 'reasoning_effort' does not support 'none' with this model. {levels}",
        "unsupported_value",
    )
    require(
        (body.get("reasoning") or {}).get("effort") != "none",
        f"Unsupported value: 'none' is not supported with the '{body['model']}' model. {levels}",
        "unsupported_value",
    )


def dashscope_forcing(request: Received) -> None:
    thinking = request.body.get("enable_thinking", is_model(request, r"qwen3\.[568]"))
    words = "The tool_choice parameter does not support 'required' or an object in thinking mode."
    require(not (thinking and _is_forced(request)), words)


def deepseek_settings(request: Received) -> None:
    kind = (request.body.get("response_format") or {}).get("type")
    require(kind != "json_schema", "This response_format type is unavailable now")
    words = "Thinking mode does not support this tool_choice"
    require(is_thinking_off(request) or not _is_forced(request), words)


def glm_always_thinks(request: Received) -> None:
    effort = request.body.get("reasoning_effort", "max")
    fits = effort in ("low", "high", "max") and not is_thinking_off(request)
    require(fits, "该模型始终思考，不支持关闭思考；请使用 low、high 或 max。", "1210")


def kimi_thinks(request: Received) -> bool:
    # K3 ignores the switch.
    switchable = is_model(request, r"kimi-k2\.[5-7]") and not is_thinking_off(request)
    return switchable or is_model(request, r"kimi-k3")


def kimi_thinking(request: Received) -> None:
    require(
        not (is_model(request, r"kimi-k2\.7-code") and is_thinking_off(request)),
        "invalid thinking: only type=enabled is allowed for this model",
    )
    named = _is_forced(request) and request.tool_choice != "required"
    words = "tool_choice 'specified' is incompatible with thinking enabled"
    require(not (named and kimi_thinks(request)), words)


def mistral_fields(request: Received) -> None:
    places = [f"body.{name}" for name in _UNKNOWN_TO_MISTRAL if name in request.body] + [
        f"body.messages.{i}.assistant.reasoning_content"
        for i, message in enumerate(request.messages)
        if "reasoning_content" in message
    ]
    if places:
        words = "\n".join(f"{place}: Extra inputs are not permitted" for place in places)
        raise Refused(words, "extra_forbidden", 422)
