"""Who a request is from: by one of the server's tokens, or by the application's own sign-in."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request

from callwright import background
from callwright.callers import Caller
from callwright.errors import ConfigError
from callwright.redaction import register_key

# One token, several, or a mapping to a token from each owner's name, or from a Caller.
Tokens = str | Iterable[str] | Mapping[Any, str]
Authenticate = Callable[[Request], Any]

_ANYONE = Caller("")


class SignIn:
    def __init__(self, tokens: Tokens, authenticate: Authenticate | None) -> None:
        if not (authenticate is None or callable(authenticate)):
            raise ConfigError("authenticate= takes a function from a request to a Caller, or None.")
        self._by_digest, self._authenticate = _read_tokens(tokens), authenticate
        self.is_needed = bool(self._by_digest or authenticate)
        self.advice = "The token is missing or wrong. Send the header Authorization: Bearer TOKEN."
        self.code = "signed_out" if authenticate else None
        if authenticate:
            self.advice = "You are not signed in. Sign in to the application, and try again."

    async def caller_of(self, request: Request) -> Caller | None:
        if not self.is_needed:
            return _ANYONE
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        # Looking up a digest takes no longer for a token that is nearly right.
        known = self._by_digest.get(_digest(token.strip())) if scheme.lower() == "bearer" else None
        if known or not self._authenticate:
            return known
        try:
            found = await background.call(self._authenticate, request)
        except HTTPException as refusal:  # As an application's own sign-in often raises.
            if refusal.status_code in (401, 403):
                return None
            raise
        if found is None or (isinstance(found, Caller) and found.owner):
            return found
        raise ConfigError(
            f"authenticate= returned {type(found).__name__}, and must return Caller(name), with a "
            "name that is not empty, or None."
        )


def _read_tokens(tokens: Tokens) -> dict[bytes, Caller]:
    listed = [tokens] if isinstance(tokens, str) else tokens
    callers: dict[bytes, Caller] = {}
    for name, token in listed.items() if isinstance(listed, Mapping) else (("", t) for t in listed):
        if not isinstance(token, str) or not re.fullmatch(r"[!-~]+", token):
            raise ConfigError("A token is one or more ASCII letters, digits or signs; no spaces.")
        register_key(token)
        caller = name if isinstance(name, Caller) else Caller(name)
        caller = caller if caller.owner else Caller(owner_of(token))
        if callers.setdefault(_digest(token), caller) != caller:
            raise ConfigError("Two owners have the same token. Give each its own.")
    return callers


def owner_of(token: str) -> str:
    """For a token with no name. The journal keeps it, so it is slow to guess the token from."""
    return hashlib.pbkdf2_hmac("sha256", token.encode(errors="replace"), b"owner", 20_000, 8).hex()


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()
