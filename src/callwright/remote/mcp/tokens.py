"""Where OAuth tokens are kept. Each is masked from the moment that this process sees it."""

import json
from pathlib import Path
from typing import Any

from mcp.client.oauth import FileOAuthStore, InMemoryOAuthStore, OAuthStore, StoreKey

from callwright.redaction import register_secret

_SECRETS = {"access_token", "refresh_token", "id_token", "client_secret"}


class Tokens:
    def __init__(self, place: Path | None) -> None:
        """In a file that only this user can read or, with no place, in memory."""
        self._store: OAuthStore = (
            FileOAuthStore(place, encryption_key=None) if place else InMemoryOAuthStore()
        )

    async def get(self, key: StoreKey, /) -> str | None:
        return _masked(await self._store.get(key))

    async def compare_and_set(
        self, key: StoreKey, expected: str | None, value: str | None, ttl: int | None, /
    ) -> bool:
        return await self._store.compare_and_set(key, expected, _masked(value), ttl)


def _masked(stored: str | None) -> str | None:
    def note(members: dict[str, Any]) -> None:
        for name in _SECRETS & members.keys():
            if isinstance(members[name], str):
                register_secret(members[name])

    json.loads(stored or "{}", object_hook=note)
    return stored
