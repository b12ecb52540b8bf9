"""Where a task's notifications may go, and the request that carries one."""

import re
from collections.abc import Iterable
from contextlib import suppress
from string import punctuation
from typing import NamedTuple
from urllib.parse import quote, urlsplit

import aiohttp
from a2a import types
from a2a.compat.v0_3.conversions import to_compat_task
from aiohttp import ClientHandlerType, ClientRequest, ClientResponse
from google.protobuf.json_format import MessageToDict
from yarl import URL

from callwright.errors import ConfigError
from callwright.messages import to_bytes
from callwright.net import failures, pool, retries
from callwright.net.addresses import is_web_address
from callwright.toolkit import guard

Config = types.TaskPushNotificationConfig

MAX_FIELD_LENGTH = 8192
MAX_TASK_BYTES = 2**20
SECONDS_A_TRY = 10.0


class Failure(NamedTuple):
    why: str
    may_pass: bool = False
    asked_wait: float | None = None


class Hosts:
    """The operator's list. A range is where a listed name may lead, and is no host itself."""

    def __init__(self, listed: Iterable[str]) -> None:
        self._places: set[tuple[str | None, int | None]] = set()
        self._private: list[guard.Network] = []
        for entry in map(str.strip, listed):
            if re.fullmatch(r"[\da-fA-F.:]+/\d+", entry):
                self._private += guard.networks([entry])
                continue
            url = _listed(entry)
            self._places.add((url.raw_host, url.explicit_port))
            with suppress(ConfigError):  # It is a name.
                self._private += guard.networks([url.raw_host or ""])
        if not self._places:
            raise ConfigError("List a webhook host too. A range only says where one may lead.")

    def check(self, config: Config) -> URL:
        """No error quotes the config, whose URL may hold a secret too."""
        login = config.authentication
        for name, value in (("token", config.token), ("credentials", login.credentials)):
            if len(value) > MAX_FIELD_LENGTH or not (value.isascii() and value.isprintable()):
                raise ConfigError(
                    f"A webhook's {name} must be one line of ASCII, of up to "
                    f"{MAX_FIELD_LENGTH:,} characters."
                )
        if (login.scheme or login.credentials) and not re.fullmatch(
            r"(?a)[\w.+-]{1,64}", login.scheme
        ):
            raise ConfigError("A webhook's authentication scheme must be a word, such as Bearer.")
        if not (url := _web_address(config.url)):
            raise ConfigError(
                "A webhook's url must be like https://example.com/hook. Any login goes in its "
                "authentication."
            )
        if self._places.isdisjoint({(url.raw_host, None), (url.raw_host, url.port)}):
            raise ConfigError(
                "This server may not call that webhook's host and port. Its operator lists those "
                "that it may, with --webhook-host."
            )
        # As it was spelt, since it may be signed.
        _, _, path, query, _ = urlsplit(config.url)
        target = f"{path or '/'}?{query}" if query else path
        return URL(f"{url.origin()}{quote(target, punctuation)}", encoded=True)

    async def post(self, config: Config, body: bytes) -> Failure | None:
        try:
            url = self.check(config)  # The list may have changed since it was registered.
        except ConfigError:
            return Failure("its host is no longer listed")

        # Tracing tools record a session's URL and headers, so these are added below it.
        async def address(request: ClientRequest, send: ClientHandlerType) -> ClientResponse:
            request.url = url
            request.headers.update(_headers(config))
            return await send(request)

        verdicts: dict[str, bool] = {}
        try:
            with await pool.claim("tool"):
                async with (
                    aiohttp.ClientSession(
                        connector=guard.connector(self._private, verdicts),
                        timeout=aiohttp.ClientTimeout(total=SECONDS_A_TRY),
                        middlewares=(address,),
                    ) as session,
                    session.post(url.origin(), data=body, allow_redirects=False) as response,
                ):
                    if (status := response.status) < 300:
                        return None
                    asked = retries.asked_wait(response.headers)
                    return Failure(f"it answered HTTP {status}", retries.passes(status), asked)
        except (aiohttp.ClientError, OSError, ValueError) as error:
            if verdicts and not any(verdicts.values()):
                return Failure(f"it is at the private address {min(verdicts)}, which is not listed")
            return Failure(failures.cause(error), may_pass=True)


def payload(task: types.Task, *, legacy: bool) -> bytes:
    if task.ByteSize() > MAX_TASK_BYTES:  # Receivers refuse large bodies.
        task = types.Task(id=task.id, context_id=task.context_id, status=task.status)
    if legacy:
        return to_compat_task(task).model_dump_json(by_alias=True, exclude_none=True).encode()
    return to_bytes(MessageToDict(types.StreamResponse(task=task)))


def _headers(config: Config) -> dict[str, str]:
    headers = {"Content-Type": "application/json"}
    if config.token:
        headers["X-A2A-Notification-Token"] = config.token
    if (login := config.authentication).credentials:
        headers["Authorization"] = f"{login.scheme} {login.credentials}"
    return headers


def _listed(entry: str) -> URL:
    bare_ipv6 = re.fullmatch(r"[\da-fA-F.]*(:[\da-fA-F.]*){2,}", entry)
    host = f"[{entry}]" if bare_ipv6 else entry
    url = _web_address(host if "://" in host else f"http://{host}")
    if not url or url.raw_path_qs != "/" or not re.fullmatch(r"[\w.:-]+", url.raw_host or ""):
        raise ConfigError(
            "List each webhook host by its whole name or address, with no path, such as "
            "hooks.example.com or 10.0.0.5:8080."
        )
    return url


def _web_address(text: str) -> URL | None:
    with suppress(ValueError):
        if len(text) <= MAX_FIELD_LENGTH and text.isprintable() and is_web_address(text):
            url = URL(text)
            return None if url.raw_user or url.raw_password else url
    return None
