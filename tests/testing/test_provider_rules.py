"""Each provider refuses the raw form, in its own status, shape and words."""

import base64
import json
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from support.faults import MODELS, PIXEL, picture

from callwright.testing import Call, Failure, Reply, ScriptedServer
from callwright.testing.providers import PROVIDERS
from callwright.testing.rules.pictures import longer_side

USER = {"role": "user", "content": "hi"}
CHAT, MESSAGES, RESPONSES = "/chat/completions", "/messages", "/responses"
KIMI_ID = "functions.query_warehouse_stock_by_region:0"
OPENER = build_opener(ProxyHandler({}))


def post(url, body, headers=()):
    body = {"model": "m", "input" if url.endswith(RESPONSES) else "messages": [USER]} | body
    body |= {"max_tokens": 9} if url.endswith(MESSAGES) else {}
    headers = {"anthropic-version": "2026-10-21", **dict(headers)}
    try:
        response = OPENER.open(Request(url, json.dumps(body).encode(), headers))
    except HTTPError as error:
        response = error
    with response:
        return response.status, json.load(response), response.headers


def ask(provider, item, body, path=CHAT):
    with ScriptedServer([item], provider=provider) as server:
        url = server.url.replace("openai", "anthropic") if path == MESSAGES else server.url
        return post(url + path, body)


def offer(name="f", path=CHAT, **keywords):
    schema = {"type": "object", **keywords}
    spec = {"name": name, "input_schema" if path == MESSAGES else "parameters": schema}
    return {"tools": [{"type": "function", "function": spec} if path == CHAT else spec]}


def takes(member, path=CHAT, **keywords):
    return offer(path=path, properties={"a": member}, **keywords)


def holding(*parts, **fields):
    return {"messages": [{"role": "user", "content": parts}], **fields}


def image(data, label="image/png", path=CHAT):
    text = base64.b64encode(data).decode()
    if path == MESSAGES:
        return {"type": "image", "source": {"type": "base64", "media_type": label, "data": text}}
    return {"type": "image_url", "image_url": {"url": f"data:{label};base64,{text}"}}


def sound(data, form="wav"):
    return holding({"type": "input_audio", "input_audio": {"data": data, "format": form}})


def called(call_id, *later, **fields):
    call = {"id": call_id, "type": "function", "function": {"name": "f", "arguments": "{}"}}
    result = {"role": "tool", "tool_call_id": call_id, "content": "ok"}
    return {
        "messages": [USER, {"role": "assistant", "tool_calls": [call], **fields}, result, *later]
    }


TEXT, EITHER = {"type": "string"}, [{"required": ["id"]}, {"required": ["url"]}]
FILE, VIDEO = {"type": "file", "file": {}}, {"type": "video_url", "video_url": {"url": "x"}}
OFF, CLAUDE = {"thinking": {"type": "disabled"}}, {"model": "anthropic.claude-opus-5-5"}
NAMED = offer() | {"tool_choice": {"type": "function", "function": {"name": "f"}}}
PNG, BMP, TALL = picture("PNG"), picture("BMP"), picture("PNG", (100, 9000))
# The provider, the request, and words of the refusal; then its status and path, if unusual.
REFUSED = [
    *[
        ("anthropic", offer(path=MESSAGES, **{key: EITHER}), "at the top level", 400, MESSAGES)
        for key in ("anyOf", "oneOf", "allOf")
    ],
    *[
        ("bedrock", CLAUDE | offer(path=MESSAGES, properties={key: TEXT}), "keys", 400, MESSAGES)
        for key in ("货号", "$top", "page[size]", "k" * 65)
    ],
    *[
        ("anthropic", holding(*[image(data, label, MESSAGES)] * count), words, 400, MESSAGES)
        for data, label, count, words in [
            (PNG, "image/jpeg", 1, "does not match the provided media type"),
            (BMP, "image/bmp", 1, "media_type: Input should be"),
            (TALL, "image/png", 1, "max allowed size: 8000 pixels"),
            (picture("PNG", (9, 2001)), "image/png", 21, "many-image requests: 2000 pixels"),
            (PNG + bytes(4 * 2**20), "image/png", 1, "exceeds 5 MB"),
        ]
    ],
    *[("openai", offer(**{key: []}), "at the top level") for key in ("anyOf", "enum", "not")],
    ("openai", takes({"type": "array"}), "In context=('properties', 'a'), array schema missing"),
    ("azure", takes({"type": "array", "prefixItems": [TEXT]}), "invalid_function_parameters"),
    ("openai", takes({"type": "array"}, RESPONSES), "missing items", 400, RESPONSES),
    *[(name, called(KIMI_ID), "maximum length 40") for name in ("openai", "azure")],
    ("openai", holding(image(BMP)), "invalid_image_format"),
    ("openai", holding(VIDEO), "Invalid value: 'video_url'"),
    ("openai", sound("data:audio/wav;base64,AAAA"), "base64"),
    ("openai", sound("AAAA", "m4a"), "'wav' and 'mp3'"),
    ("openai", {"model": "o3-pro"}, "only supported in v1/responses", 404),
    ("openai", {"model": "o3-deep-research"}, "only supported in v1/responses", 404),
    ("openai", {"model": "gpt-5.3-codex"}, "Use the v1/responses endpoint", 404),
    ("openai", {"model": "gpt-5.5-pro"}, "not a chat model", 404),
    ("openai", {"model": "gpt-5-mini", "reasoning_effort": "none"}, "does not support 'none'"),
    ("azure", {"model": "gpt-6-astra", "reasoning": {"effort": "none"}}, "'none'", 400, RESPONSES),
    ("moonshot", takes({}), "<At path 'properties.a': type is not defined>"),
    ("moonshot", takes({"enum": ["x"]}), "type is not defined"),
    ("moonshot", takes({"$ref": "#/properties/b"}), "must start with #/$defs/"),
    ("moonshot", takes({"$ref": "#/$defs/b"}), "invalid $ref path"),
    ("moonshot", takes({"$ref": "#", "type": "object"}), "in the referenced schema"),
    ("moonshot", takes({"$ref": "#", "properties": {}}), "after $ref expansion"),
    ("moonshot", takes({"anyOf": [TEXT | {"default": ""}], "default": ""}), "with parent"),
    ("moonshot", takes({"anyOf": [True]}), "schema in anyOf must be an object"),
    ("moonshot", takes({"type": "array", "items": [TEXT]}), "items must be an object"),
    ("moonshot", takes(TEXT | {"enum": ["x", None]}), "does not match any type"),
    ("moonshot", takes(False), "property schema for 'a' must be an object"),
    ("moonshot", offer(properties={"$ref": TEXT}), "$ref must be a string"),
    ("moonshot", offer(required=["a"]), "'a' is not defined in properties"),
    ("moonshot", offer(anyOf=EITHER), "type should be defined in anyOf items"),
    ("moonshot", offer("12306_tickets"), "must start with a letter"),
    ("moonshot", OFF | {"model": "kimi-k2.7-code"}, "only type=enabled is allowed"),
    ("moonshot", NAMED | {"model": "kimi-k3"}, "incompatible with thinking"),
    ("moonshot", called("a") | {"model": "kimi-k2.6"}, "reasoning_content is missing"),
    ("gemini", takes({"type": "integer", "enum": [1]}), "enum[0]' (TYPE_STRING), 1"),
    *[("gemini", holding(part), f"content part type: {part['type']}") for part in (FILE, VIDEO)],
    ("dashscope", holding(FILE), "Invalid value: file."),
    ("dashscope", holding(image(PNG), model="qwen3.7-max"), "Unexpected item type in content"),
    ("dashscope", sound("AAAA"), "URL does not appear to be valid"),
    ("dashscope", holding(image(bytes(2**23)), model="qwen3-vl-plus"), "item : 10485760"),
    ("dashscope", NAMED | {"model": "qwen3.5-plus"}, "thinking mode"),
    ("vllm", sound("data:audio/wav;base64,AAAA"), "Incorrect padding"),
    ("zhipu", holding(image(PNG), model="glm-5.3"), "'code': '1210', 'message': \"messages."),
    ("zhipu", OFF | {"model": "glm-5.3-flash"}, "始终思考"),
    ("zhipu", {"model": "glm-5.3", "reasoning_effort": "medium"}, "始终思考"),
    ("siliconflow", holding(image(PNG), model="Qwen/Qwen3-8B"), "{'code': 20041, 'message'"),
    ("openrouter", holding(image(PNG), model="z-ai/glm-5"), "support image input", 404),
    ("openrouter", offer(anyOf=EITHER) | {"model": "anthropic/x"}, "Provider returned error"),
    ("mistral", called("call_1"), "must be a-z, A-Z, 0-9, with a length of 9"),
    ("mistral", called("a" * 9, USER), "Unexpected role 'user' after role 'tool'"),
    ("mistral", called("a" * 9, reasoning_content="hm"), "'assistant', 'reasoning_content']", 422),
    ("mistral", {"max_completion_tokens": 9}, "extra_forbidden", 422),
]


@pytest.fixture(scope="module")
def unnamed():
    with ScriptedServer(lambda request: "ok", record=False) as server:
        yield server


@pytest.mark.parametrize("row", REFUSED, ids=lambda row: f"{row[0]}-{row[2][:24]}")
def test_the_provider_refuses_what_an_unnamed_server_takes(row, unnamed):
    provider, body, words, status, path = (*row, *(400, CHAT)[len(row) - 3 :])
    answered, error, _ = ask(provider, "ok", body, path)
    assert answered == status and words in str(error).replace("\\'", "'")
    assert post(unnamed.url + path, body)[0] == 200


@pytest.mark.parametrize(
    ("provider", "body"),
    [
        *[
            ("zhipu", holding(image(PNG), model=m))
            for m in ("glm-5.3-flash", "glm-4.6v", "glm-5.4")
        ],
        *[
            (name, holding(image(data)))
            for name in ("openai", "anthropic")
            for data in (PIXEL, b"x")
        ],
        *[(name, called(KIMI_ID)) for name in ("moonshot", "zhipu", "vllm")],
        ("anthropic", takes({"properties": {"货号": TEXT}, "anyOf": EITHER})),
        ("moonshot", takes({"$ref": "#"}, additionalProperties={})),
        ("moonshot", OFF | {"model": "kimi-k3"}),
    ],
)
def test_what_is_beside_a_rule_is_taken(provider, body):
    assert ask(provider, "ok", body)[0] == 200


@pytest.mark.parametrize("form", ["PNG", "JPEG", "GIF", "WEBP"])
def test_a_pictures_size_is_read_from_its_header(form):
    assert [longer_side(picture(form, size)) for size in [(9, 300), (301, 9)]] == [300, 301]
    assert longer_side(picture(form)[:7]) == 0


def test_claudes_thinking_is_empty_unless_a_summary_is_asked_for():
    def thought(provider, model, **display):
        body = {"model": model, "thinking": {"type": "adaptive", **display}}
        return ask(provider, Reply("ok", reasoning="hm"), body, MESSAGES)[1]["content"][0]

    assert thought("anthropic", "claude-opus-4-7")["thinking"] == ""
    assert thought("bedrock", CLAUDE["model"])["signature"]
    assert thought("bedrock", CLAUDE["model"], display="summarized")["thinking"] == "hm"
    assert thought("anthropic", "claude-opus-4-6")["thinking"] == "hm"
    assert thought(None, "claude-opus-4-7")["thinking"] == "hm"


def test_where_reasoning_comes():
    def message(provider, **body):
        return ask(provider, Reply("ok", reasoning="hm"), body)[1]["choices"][0]["message"]

    assert message("minimax")["content"] == "<think>\nhm\n</think>\n\nok"
    split = message("minimax", reasoning_split=True)
    assert (split["content"], split["reasoning_details"][0]["text"]) == ("ok", "hm")
    assert [part["type"] for part in message("mistral")["content"]] == ["thinking", "text"]


@pytest.mark.parametrize(("provider", "heard"), [("llamacpp", "auto"), ("vllm", "f")])
def test_llamacpp_ignores_a_named_choice_without_a_word(provider, heard):
    for body, choice in [(NAMED, heard), (NAMED | {"tool_choice": "required"}, "required")]:
        reply = ask(provider, lambda request: request.tool_choice, body)[1]
        assert reply["choices"][0]["message"]["content"] == choice


def test_kimis_ids_count_the_calls_of_the_conversation():
    reply = ask("moonshot", Call("g"), called("functions.f:0"))[1]
    assert reply["choices"][0]["message"]["tool_calls"][0]["id"] == "functions.g:1"


@pytest.mark.parametrize(
    ("provider", "words"),
    [
        ("openai", '"code": "rate_limit_exceeded"'),
        ("azure", "Please retry after 51.5 seconds."),
        ("dashscope", '"code": "limit_requests"}, "request_id"'),
        ("gemini", '[{"error": {"code": 429'),
        ("gemini", 'google.rpc.RetryInfo", "retryDelay": "51s"'),
        ("moonshot", '"type": "rate_limit_reached_error"'),
        ("zhipu", '{"error": {"code": "1302"'),
        ("doubao", '"type": "TooManyRequests"'),
        ("minimax", '(1002)", "http_code": "429"'),
        ("siliconflow", '{"message": "Request was rejected due to rate limiting'),
        ("openrouter", '"code": 429, "metadata": {"raw"'),
        ("mistral", '{"object": "error", "message": "Rate limit exceeded", "type": "rate_limited"'),
    ],
)
def test_the_body_of_a_429(provider, words):
    status, body, headers = ask(provider, Failure(429, headers={"Retry-After": "51.5"}), {})
    assert status == 429 and words in json.dumps(body)
    assert ("Retry-After" in headers) == (provider != "gemini")


BEARER, DEPLOYED = {"Authorization": "Bearer k"}, f"/openai/deployments/shop{CHAT}"


@pytest.mark.parametrize(
    ("provider", "path", "headers", "status"),
    [
        ("azure", f"/openai/v1{CHAT}", BEARER, 200),
        ("azure", f"/openai/v1{RESPONSES}", {"api-key": "k"}, 200),
        ("azure", f"{DEPLOYED}?api-version=2024-10-21", {"api-key": "k"}, 200),
        ("azure", f"{DEPLOYED}?api-version=2024-10-21", BEARER, 401),
        ("azure", DEPLOYED, {"api-key": "k"}, 404),
        ("azure", f"/v1{CHAT}", BEARER, 404),
        ("bedrock", f"/openai/v1{CHAT}", BEARER, 200),
        ("bedrock", f"/anthropic/v1{MESSAGES}", BEARER, 200),
        ("bedrock", f"/anthropic/v1{MESSAGES}", {"x-api-key": "k"}, 401),
        ("bedrock", f"/openai/v1{MESSAGES}", BEARER, 404),
    ],
)
def test_paths_and_key_headers(provider, path, headers, status):
    with ScriptedServer(["ok"], provider=provider, api_key="k") as server:
        assert post(server.url.removesuffix("/openai/v1") + path, {}, headers)[0] == status
    assert len(server.refusals) == (status != 200)


def test_the_clients_tests_have_a_model_for_every_provider():
    assert MODELS.keys() == PROVIDERS.keys()
