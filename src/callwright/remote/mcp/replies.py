"""Gets an MCP server's results past the SDK, which drops a whole one for a flaw in any part."""

from typing import Any, Self

from mcp import types
from mcp.shared.message import SessionMessage

from callwright.remote.mcp.listing import Listing

_AS_SENT = "callwright/as-sent"
_BLANK: dict[str, dict[str, Any]] = {
    "tools/call": {"content": []},
    "resources/read": {"contents": [], "cacheScope": "private", "ttlMs": 0},
}


def as_sent(result: types.Result) -> dict[str, Any]:
    """What the server answered to a call or a read, unchecked."""
    sent: dict[str, Any] = (result.meta or {})[_AS_SENT]
    return sent


class Replies:
    """Stands in for the stream of outgoing messages, to learn what each reply answers."""

    def __init__(self, outgoing: Any, listing: Listing) -> None:
        self._outgoing, self._listing = outgoing, listing
        self._methods: dict[str, str] = {}

    async def send(self, item: SessionMessage) -> None:
        match item.message:
            case types.JSONRPCRequest(id=id_, method=method):
                self._methods[str(id_)] = method
            case types.JSONRPCNotification(method="notifications/cancelled", params=dict(params)):
                self._methods.pop(str(params.get("requestId")), None)
        await self._outgoing.send(item)

    async def aclose(self) -> None:
        await self._outgoing.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.aclose()

    def mend(self, item: SessionMessage | Exception) -> SessionMessage | Exception:
        match reply := getattr(item, "message", None):
            case types.JSONRPCError():
                self._methods.pop(str(reply.id), None)
            case types.JSONRPCResponse(result=result):
                method = self._methods.pop(str(reply.id), "")
                if method == "tools/list":
                    reply.result = self._listing.mend(result)
                elif method in _BLANK:
                    sealed = {"resultType": "complete", "_meta": {_AS_SENT: result}}
                    reply.result = _BLANK[method] | sealed
        return item
