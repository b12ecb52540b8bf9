"""npm's reference servers and the conformance suite. `.ci/node.sh` installs them."""

import os
import re
import shlex
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from support.mcp_servers import SERVERS, call, eventually, tools

from callwright.errors import OutcomeUnknown, ToolError
from callwright.messages import Media
from callwright.remote.mcp import MCP

pytestmark = pytest.mark.external

EXTERNAL = Path(__file__).parents[3] / ".cache/external"
NODE = [str(EXTERNAL / "node/bin/node"), "--require", str(SERVERS / "loopback.cjs")]
SCENARIOS = {
    "2025-11-25": ["initialize", "tools_call", "sse-retry"],
    "2026-07-28": [
        "tools_call",
        "request-metadata",
        "http-standard-headers",
        "http-custom-headers",
        "http-invalid-tool-headers",
        "json-schema-ref-no-deref",
    ],
}


def npm(program, *args):
    return [*NODE, str(EXTERNAL / "npm/node_modules/.bin" / program), *map(str, args)]


def entry(command):
    return {"command": command[0], "args": command[1:]}


def accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_node_servers_listen_on_loopback_only():
    program = "const s = net.createServer().listen(0, () => s.close(console.log(s.address())))"
    assert "'127.0.0.1'" in subprocess.check_output([*NODE, "-e", program], text=True)


def exercise_everything(mcp):
    eventually(lambda: "get-tiny-image" in tools(mcp))
    assert "simulate-research-query" not in tools(mcp)  # It needs the tasks extension.
    assert call(mcp, "echo", message="你好") == "Echo: 你好"
    assert "is 8" in call(mcp, "get-sum", a=3, b=5)
    assert [p.mime for p in call(mcp, "get-tiny-image") if isinstance(p, Media)] == ["image/png"]
    assert call(mcp, "get-structured-content", location="Chicago")["temperature"] > 0
    link = re.search(r"demo://\S+/text/\d", call(mcp, "get-resource-links", count=2))[0]
    assert "plaintext resource" in call(mcp, "read_mcp_resource", uri=link)
    assert call(mcp, "list_mcp_resources")["resources"]
    seen = []
    call(mcp, "trigger-long-running-operation", duration=0.2, steps=2, progress=seen.append)
    assert seen[0] == "1/2"


def test_everything_over_stdio():
    with MCP({"everything": entry(npm("mcp-server-everything"))}) as mcp:
        exercise_everything(mcp)


@pytest.mark.parametrize(("transport", "path"), [("streamableHttp", "mcp"), ("sse", "sse")])
def test_everything_over_http_through_a_restart(transport, path, request):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def start():
        command = npm("mcp-server-everything", transport)
        process = subprocess.Popen(command, env={"PORT": str(port)})
        request.addfinalizer(lambda: (process.kill(), process.wait()))
        eventually(lambda: accepts(port))
        return process

    process = start()
    with MCP({"everything": {"url": f"http://127.0.0.1:{port}/{path}"}}) as mcp:
        exercise_everything(mcp)
        with pytest.raises(OutcomeUnknown):
            call(
                mcp,
                "trigger-long-running-operation",
                duration=100,
                steps=1000,
                progress=lambda _: os.kill(process.pid, signal.SIGKILL),
            )
        process.wait()
        start()
        assert call(mcp, "echo", message="again") == "Echo: again"


def test_filesystem(tmp_path):
    folder = tmp_path / "allowed"
    folder.mkdir()
    (folder / "dot.png").write_bytes(b"\x89PNG")
    note = str(folder / "笔记.txt")
    config = {"files": entry(npm("mcp-server-filesystem", folder))}
    with MCP(config, trust=["files"], approval=True) as mcp:
        assert not tools(mcp)["read_text_file"].approval and tools(mcp)["write_file"].approval
        call(mcp, "write_file", path=note, content="买牛奶\n")
        assert call(mcp, "read_text_file", path=note) == Path(note).read_text() == "买牛奶\n"
        image = call(mcp, "read_media_file", path=str(folder / "dot.png"))
        assert image == [Media("image/png", "iVBORw==")]
        with pytest.raises(ToolError, match="ENOENT"):
            call(mcp, "read_text_file", path=str(folder / "missing"))


@pytest.mark.parametrize(
    ("revision", "scenario"), [(r, s) for r, scenarios in SCENARIOS.items() for s in scenarios]
)
def test_conformance(revision, scenario, tmp_path):
    client = shlex.join([sys.executable, str(Path(__file__).with_name("conformance_client.py"))])
    options = ["--command", client, "--scenario", scenario, "--spec-version", revision]
    done = subprocess.run(
        npm("conformance", "client", *options), cwd=tmp_path, capture_output=True, text=True
    )
    report = done.stdout + done.stderr
    assert done.returncode == 0, report
    assert re.search(r"Passed: ([1-9]\d*)/\1, 0 failed", report), report
