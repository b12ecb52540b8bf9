"""Every feature over every transport, against a server built on the official SDK."""

import asyncio
import os
import signal
from contextlib import ExitStack
from pathlib import Path

import pytest
from support.mcp_servers import acall, call, listening, official, tools
from support.waiting import wait_for

from callwright.errors import OutcomeUnknown, ToolError
from callwright.messages import Media
from callwright.remote.mcp import MCP

OLD_PYTHON = Path(__file__).parents[3] / ".cache/external/mcp1/bin/python"
WAYS = [
    *(pytest.param(({}, way), id=way) for way in ("stdio", "mcp", "sse")),
    *(
        pytest.param(({"python": OLD_PYTHON}, way), id=f"1.x-{way}", marks=pytest.mark.external)
        for way in ("stdio", "mcp", "sse")
    ),
]


class Server:
    def __init__(self, stack, options, way):
        self.stack, self.options, self.way, self.port = stack, options, way, 0
        self.start()
        entry = {"url": f"http://127.0.0.1:{self.port}/{way}"} if self.port else official(**options)
        self.mcp = stack.enter_context(MCP({"official": entry}))

    def start(self):
        if self.way != "stdio":
            self.process = self.stack.enter_context(listening(official(self.port, **self.options)))
            self.port = self.process.port

    def restart(self):
        if self.way != "stdio":
            self.process.wait()
            self.start()


@pytest.fixture(scope="module", params=WAYS)
def server(request):
    with ExitStack() as stack:
        yield Server(stack, *request.param)


def test_optional_parameters_keep_their_type_enum_and_default(server):
    page = tools(server.mcp)["page"]
    properties = page.parameters["properties"]
    assert (page.description, page.source) == ("Turn a page.", "official")
    assert not page.parameters.get("required")
    assert {"type": "integer"} in properties["n"]["anyOf"]
    assert {"type": "string", "enum": ["up", "down"]} in properties["order"]["anyOf"]
    assert properties["size"]["default"] == 20
    assert call(server.mcp, "page") == "None None 20"
    assert call(server.mcp, "page", n=2, order="up") == "2 up 20"


def test_structured_results_arrive_as_data(server):
    assert call(server.mcp, "weather", city="北京") == {"city": "北京", "celsius": 21.5}
    assert call(server.mcp, "cities") == ["北京", "吉林"]


def test_images(server):
    assert call(server.mcp, "chart") == ["Sales", Media("image/png", "iVBORw==")]


def test_a_tools_error_is_a_known_outcome(server):
    with pytest.raises(ToolError, match="没有这个订单") as caught:
        call(server.mcp, "refuse")
    assert not isinstance(caught.value, OutcomeUnknown)


def test_progress(server):
    seen = []
    assert call(server.mcp, "count", progress=seen.append) == "counted"
    assert seen == ["counting (1/2)", "counting (2/2)"]


def test_results_may_be_larger_than_the_sdks_default_limit(server):
    assert len(call(server.mcp, "big")) == 3_000_000


def test_resources(server):
    listing = call(server.mcp, "list_mcp_resources")
    assert [each["uri"] for each in listing["resources"]] == ["notes://today"]
    assert [each["uri_template"] for each in listing["templates"]] == ["photos://{name}"]
    assert call(server.mcp, "read_mcp_resource", uri="notes://today") == "买牛奶"
    photo = call(server.mcp, "read_mcp_resource", uri="photos://cat")
    assert photo == [Media("image/png", "Y2F0", name="cat")]
    with pytest.raises(ToolError, match="notes://never"):
        call(server.mcp, "read_mcp_resource", uri="notes://never")


def test_a_new_tool_appears(server):
    tools(server.mcp)
    # A 2025 server drops what it announces before our stream for announcements is open.
    wait_for(lambda: call(server.mcp, "grow", name="extra") and "extra" in tools(server.mcp))
    assert call(server.mcp, "extra") == "new"


def test_concurrent_calls_get_their_own_results(server):
    async def many():
        return await asyncio.gather(*(acall(server.mcp, "page", n=n) for n in range(30)))

    assert asyncio.run(many()) == [f"{n} None 20" for n in range(30)]


def test_killing_the_server_fails_the_call_and_the_next_one_works(server):
    with pytest.raises(OutcomeUnknown, match=r"'official'.*may or may not have acted"):
        call(server.mcp, "hang", progress=lambda pid: os.kill(int(pid), signal.SIGKILL))
    server.restart()
    assert call(server.mcp, "page", n=1) == "1 None 20"


def test_legacy_sse_is_found_from_a_bare_url_and_outlives_a_refused_message():
    with listening(official(0)) as http, MCP({"old": {"url": f"{http.url}/events"}}) as mcp:
        assert call(mcp, "page", n=1) == "1 None 20"
        with pytest.raises(ToolError, match=r"did not take the request.*HTTP 413"):
            call(mcp, "weather", city="x" * 2**22)
        assert call(mcp, "page", n=2) == "2 None 20"
