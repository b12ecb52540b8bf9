"""One request to one model: send it, read the reply, and name what went wrong."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from callwright import errors
from callwright.errors import ModelError, ServiceError
from callwright.jsontext import BadJSON
from callwright.messages import FINAL_ANSWER
from callwright.models import anthropic, chat, failures, media, probes, responses
from callwright.models.adapting import Adapted, adapt
from callwright.models.draft import Completion, Draft, Show
from callwright.models.echoes import refuse_echoes
from callwright.models.families import SUCCESSORS
from callwright.models.model import Model
from callwright.models.partial_answer import PartialAnswer
from callwright.models.request import Request
from callwright.models.shaping import within_limits
from callwright.models.stream import BodyReader
from callwright.models.whole_calls import WholeCalls
from callwright.net import bodies, sockets

if TYPE_CHECKING:
    from aiohttp import ClientResponse

    from callwright.net.route import Route

_PROTOCOLS: dict[str, Any] = {"chat": chat, "anthropic": anthropic, "responses": responses}
_MAX_ERROR_BYTES = 2**16
_TOOLS = b',"tools":[{"type":"function","function"'


async def exchange(model: Model, request: Request, show: Show | None) -> Completion:
    if model.transport:
        return await _exchange(model, request, show, model.transport)
    from callwright.net import pool

    # The wait for a connection is not the model's, so it comes before the timeout starts.
    with await pool.claim("model") as claim:
        route = _route(model, await model.fresh_key())
        if not model.probed and model.provider.name in ("llamacpp", "local"):
            await probes.learn_llama(model, route, claim)
        return await _exchange(model, request, show, partial(_post, route, claim, request))


async def _exchange(
    model: Model, request: Request, show: Show | None, send: Callable[..., Awaitable[None]]
) -> Completion:
    protocol, dialect = _PROTOCOLS[model.protocol], model.dialect
    for message in request.messages:
        if message.media:
            await media.fit(message, dialect.media)
    request = within_limits(model, request)
    settings = {"model": model.name, "stream": model.stream} | protocol.settings(model, request)
    for name, value in dialect.refused:
        if name in settings and value in (settings[name], ...):
            del settings[name]
    lessons, sent = dialect.lessons, settings | model.options
    if not request.offer.specs or request.tool_choice == "none":
        sent.pop("parallel_tool_calls", None)  # From `options`. OpenAI refuses it without tools.
    body = protocol.encode(model, request, sent)
    tools = request.offer.on_wire(dialect.tools)
    draft = Draft(tools, dialect.tool_format if tools else None, show)
    if request.on_answer and FINAL_ANSWER in tools:
        draft.answer = PartialAnswer(tools[FINAL_ANSWER], request.on_answer)
    reader = protocol.Reader(model, draft)
    if request.constraint and request.constraint.calls_only:
        lines = BodyReader(lambda data: reader.event(data) or draft.end_if_idle(), reader.whole)
    else:
        lines = BodyReader(reader.event, reader.whole)
    if whole := request.on_call and WholeCalls(draft, request.on_call):
        lines.on_more = whole.grew
    limit = sent.get("max_tokens") or sent.get("max_completion_tokens")
    try:
        async with asyncio.timeout(model.timeout):
            await send(model, body, lines)
        draft.ended |= lines.done
        completion = draft.complete(
            model.origin, reader.state(), limit or sent.get("max_output_tokens")
        )
    except TimeoutError:
        raise ServiceError(
            f"{model.name} did not finish within {model.timeout:g} s. Raise Model(timeout=...)."
        ) from None
    except ModelError as error:
        raise adapt(model, error, request, settings, lessons) or _explain(model, error) from None
    except (RecursionError, BadJSON):
        raise errors.ReplyTooLarge("The reply is nested too deeply, and was dropped.") from None
    except probes.MALFORMED as error:
        if isinstance(error, errors.CallwrightError):
            raise
        raise ServiceError(
            f"{model.name}: the reply is not in the {model.protocol} protocol's shape. "
            "Check the base URL and Model(protocol=...)."
        ) from error
    finally:
        if whole:
            whole.close()
    if completion.written:
        refuse_echoes(completion.message.calls, request.messages, tools)
    usage = completion.usage
    usage.steps = 1
    if not usage.total_tokens:  # Limits must hold on servers that count nothing.
        usage.input_tokens = request.tokens
        usage.output_tokens = completion.message.tokens
    if model.price:
        usage.cost = model.price.of(usage)
    return completion


def _route(model: Model, fresh: str | None) -> "Route":
    """The first request works it out, and so does each that has a new key."""
    if model.route is None or fresh not in (None, model.route_key):
        from callwright.net.route import Route

        protocol, parts = _PROTOCOLS[model.protocol], urlsplit(model.base_url)
        address = parts._replace(path=parts.path + protocol.PATH).geturl()
        key, earlier = fresh or model.key(), model.route
        headers = {"Content-Type": "application/json", **protocol.headers(model)}
        headers |= _login(model.provider.key_headers or protocol.key_headers(model), key)
        model.route, model.route_key = Route(address, headers, model.headers), key
        if earlier and earlier.headers.get("Connection") == "close":
            model.route.headers["Connection"] = "close"
    return model.route


def _login(names: tuple[str, ...], key: str) -> dict[str, str]:
    # Azure takes a signed token, as opposed to a key, in this header alone.
    names = ("Authorization",) if key.startswith("eyJ") and "api-key" in names else names
    return {name: f"Bearer {key}" if name == "Authorization" else key for name in names if key}


async def _post(
    route: "Route",
    claim: sockets.Claim,
    request: Request,
    model: Model,
    body: bytes,
    lines: BodyReader,
) -> None:
    async with route.request(claim, body) as response:
        if response.status != 200:
            raise await _refusal(model, response)
        server = None if model.probed else response.headers.get("Server")
        if server == "llama.cpp":
            await probes.learn_llama(model, route, claim)
        elif server == "uvicorn" and model.provider.name in ("vllm", "custom") and _TOOLS in body:
            await probes.learn_vllm(model, route, claim)
        if model.dialect.forcing == "unnamed" and b'"tool_choice":{"type":"function"' in body:
            raise Adapted("The server ignores a named tool_choice; offering that tool alone.")
        _check_tools_reach(model, body)
        first = await response.content.readany()
        signed = not model.hosted and probes.OLLAMA_SIGNATURE.search(first)
        if signed or model.provider.name == "ollama":
            await probes.check_ollama(model, route, claim, request.tokens)
            _check_tools_reach(model, body)
        if first:
            lines.feed(first)
        while not lines.done and (chunk := await response.content.readany()):
            lines.feed(chunk)
        lines.close()


def _check_tools_reach(model: Model, body: bytes) -> None:
    if model.dialect.tool_format and _TOOLS in body:
        raise Adapted("The server ignores tools for this model; using the prompt.")


async def _refusal(model: Model, response: "ClientResponse") -> ModelError:
    body = await bodies.start_of(response, _MAX_ERROR_BYTES)
    if 300 <= response.status < 400:
        body = f"Redirected to {response.headers.get('Location')}; correct the base URL.".encode()
    return failures.from_response(response.status, response.headers, body, model.provider.name)


def _explain(model: Model, error: ModelError) -> ModelError:
    advice = ""
    if isinstance(error, errors.ContextTooLong):
        model.context_window = failures.stated_window(error) or model.context_window
    elif isinstance(error, errors.BillingError | errors.ModerationError):
        pass
    elif model.name in SUCCESSORS and error.status in (400, 403, 404, 410):
        advice = f" This model was retired; use {SUCCESSORS[model.name]}."
    elif isinstance(error, errors.AuthError):
        advice = f" Check {model.key_variable} or api_key, and that it belongs to this region."
    elif error.status == 407:
        advice = (
            " The proxy wants a login. Check the one in HTTP_PROXY, or list the host in NO_PROXY."
        )
    elif error.status in (404, 405):
        advice = " Check the model's name and the base URL, which usually ends in /v1."
        if model.protocol != "chat" and not model.hosted:
            advice += ' If the server has only Chat Completions, pass Model(protocol="chat").'
    error.args = (f"{model.name}: {error}{advice}",)
    return error
