"""What is particular to HTTP: keys, statuses and sessions."""

import logging

import pytest
from support.mcp_servers import call, events, listening, plain, tools

from callwright.errors import ConfigError, OutcomeUnknown, ToolError
from callwright.remote.mcp import MCP


def test_headers_are_sent_and_keys_stay_out_of_errors_and_logs(monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    monkeypatch.setenv("CRM", "right-header-key")
    with listening(plain(port=0, authorization="Bearer right-header-key")) as server:
        entry = {"url": f"{server.url}/mcp?key=url-query-key", "transport": "streamable_http"}
        keyed = entry | {"headers": {"Authorization": "Bearer ${CRM}"}}
        with MCP({"crm": keyed}) as mcp, pytest.raises(ToolError, match=r"bad \[redacted\]"):
            call(mcp, "fail", code=1, message="bad right-header-key")
        with MCP({"crm": entry}) as mcp, pytest.raises(ConfigError) as caught:
            tools(mcp)
    caught.match(r"'crm'.*HTTP 401.*headers")
    assert "/mcp?key=" in caplog.text
    assert "url-query-key" not in caplog.text + str(caught.value)


@pytest.mark.parametrize(
    ("status", "kind"),
    [(403, ToolError), (429, ToolError), (500, OutcomeUnknown), (504, OutcomeUnknown)],
)
def test_a_refusal_is_certain_but_a_gateways_failure_is_not(status, kind, tmp_path):
    log = tmp_path / "log"
    with listening(plain(port=0, log=log)) as server, MCP({"a": {"url": server.url}}) as mcp:
        with pytest.raises(ToolError, match=f"HTTP {status}") as caught:
            call(mcp, "echo", http_status=status)
        assert type(caught.value) is kind
        assert call(mcp, "echo") == "{}"
    assert len(events(log, "status")) == len(events(log, "initialize")) == 1
    assert events(log)[-1] == "session ended"


@pytest.mark.parametrize("status", [404, 400])
def test_a_restart_is_survived_and_each_call_runs_once(status, tmp_path):
    log = tmp_path / "log"
    with listening(plain(port=0, log=log)) as first, MCP({"a": {"url": first.url}}) as mcp:
        with pytest.raises(OutcomeUnknown):
            call(mcp, "crash")
        first.wait()
        with pytest.raises(ToolError, match=r"did not take the request.*ConnectError") as caught:
            call(mcp, "echo")
        assert not isinstance(caught.value, OutcomeUnknown)
        with listening(plain(port=first.port, log=log, stale_status=status)) as second:
            assert call(mcp, "pid") == str(second.pid)
    assert events(log, "call") == ["call crash", "call pid"]


def test_a_server_that_was_down_at_first_is_tried_again():
    with listening(plain(port=0)) as gone:
        pass
    with MCP({"a": {"url": gone.url}}) as mcp:
        with pytest.raises(ConfigError, match=rf"127.0.0.1:{gone.port}.*ConnectError"):
            tools(mcp)
        with listening(plain(port=gone.port)):
            assert call(mcp, "echo") == "{}"


def test_the_wrong_transport_is_named():
    with listening(plain(port=0)) as server, pytest.raises(ConfigError, match=r'HTTP 405.*"type"'):
        tools(MCP({"a": {"url": server.url, "type": "sse"}}))


def test_loopback_skips_the_proxy(monkeypatch):
    with listening(plain(port=0, authorization="never")) as proxy, listening(plain(port=0)) as real:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        with MCP({"a": {"url": real.url}}) as mcp:
            assert call(mcp, "pid") == str(real.pid)


def test_an_oversized_body_fails_the_call():
    with listening(plain(port=0)) as server, MCP({"a": {"url": server.url}}) as mcp:
        with pytest.raises(OutcomeUnknown, match="over 64 MiB"):
            call(mcp, "big", size=65 * 2**20)
        assert call(mcp, "echo") == "{}"
