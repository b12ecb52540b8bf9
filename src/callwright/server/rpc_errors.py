"""Refusals in JSON-RPC's shape, for A2A and MCP requests that never reach their protocol's SDK."""

import re
from typing import Any

from callwright.redaction import redact_error

_INVALID_REQUEST, _INTERNAL_ERROR = -32600, -32603
_ROUTES = re.compile(r"/mcp|/a2a/(?!.*/\.well-known/).*")


def speaks_rpc(path: str) -> bool:
    return bool(_ROUTES.fullmatch(path))


def rpc_error(status: int, message: str) -> dict[str, Any]:
    code = _INTERNAL_ERROR if status >= 500 else _INVALID_REQUEST
    return {"jsonrpc": "2.0", "id": None, "error": {"code": code, "message": redact_error(message)}}
