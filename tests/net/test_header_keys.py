"""A key is masked under whatever header name a service gives it."""

import secrets

import pytest

from callwright import Model
from callwright.redaction import MASK, redact
from callwright.remote.a2a import A2A
from callwright.remote.mcp import MCP

URL = "http://127.0.0.1:9/v1"


@pytest.mark.parametrize("name", ["appSign", "X-Gateway"])
@pytest.mark.parametrize(
    "make",
    [
        lambda headers: Model("m", base_url=URL, headers=headers),
        lambda headers: A2A(URL, headers=headers),
        lambda headers: MCP({"mcpServers": {"s": {"url": URL, "headers": headers}}}),
    ],
    ids=["model", "a2a", "mcp"],
)
def test_a_key_is_masked_and_a_tenant_is_not(make, name):
    key, tenant = (f"9f2c4{secrets.token_hex(8)}" for _ in "12")
    make({name: key, "X-Tenant-Id": tenant})
    assert redact(f"{key} {tenant}") == f"{MASK} {tenant}"
