"""Reads one JSON-RPC message from an MCP server, mending what the SDK would refuse whole."""

import json
from contextlib import suppress
from typing import Any

from mcp import types

from callwright.messages import encodable


def read_message(data: bytes | bytearray) -> types.JSONRPCMessage | None:
    """None for what is not a message: servers print banners and debugging too."""
    return _strictly(data) or _leniently(data)


def mended(data: bytes) -> bytes:
    """`data` as the SDK can read it, if it is a message at all."""
    message = None if _strictly(data) else _leniently(data)
    return message.model_dump_json(by_alias=True, exclude_unset=True).encode() if message else data


def _strictly(data: bytes | bytearray | str) -> types.JSONRPCMessage | None:
    with suppress(ValueError):
        return types.jsonrpc_message_adapter.validate_json(data, by_name=False)
    return None


def _leniently(data: bytes | bytearray) -> types.JSONRPCMessage | None:
    with suppress(ValueError, RecursionError):
        loose = json.loads(data.decode("utf-8-sig", errors="replace"), strict=False)
        if not isinstance(loose, dict):
            return None
        if "id" not in loose or not loose.keys() & {"result", "error"}:
            return _strictly(_written(loose))
        reply = {"jsonrpc": "2.0", "id": loose["id"]}
        if loose.get("error") or "result" not in loose:
            return _strictly(_written(reply | {"error": _error(loose["error"])}))
        result = loose["result"]
        whole = result if isinstance(result, dict) else {"content": result}
        # The second is for a result that is nested too deeply for the SDK.
        return _strictly(_written(reply | {"result": whole})) or _strictly(
            _written(reply | {"result": _as_text(whole)})
        )
    return None


def _error(given: Any) -> dict[str, Any]:
    fields = given if isinstance(given, dict) else {"message": given}
    code, message = fields.get("code"), fields.get("message")
    return {
        "code": code if type(code) is int else types.INTERNAL_ERROR,
        "message": message if isinstance(message, str) else _written(given),
    }


def _as_text(result: dict[str, Any]) -> dict[str, Any]:
    return {"content": _written(result), "isError": result.get("isError") is True}


def _written(value: Any) -> str:
    """JavaScript servers cut text in the middle of an emoji."""
    return encodable(json.dumps(value, ensure_ascii=False))
