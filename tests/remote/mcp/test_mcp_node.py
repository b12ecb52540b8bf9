"""npm's reference servers and the conformance suite. `.ci/node.sh` installs them."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from support.agents import serving
from support.mcp_servers import SERVERS, call, listening, tools
from support.serving import then_report
from support.waiting import wait_for

from callwright.errors import OutcomeUnknown, ToolError
from callwright.messages import Media
from callwright.remote.mcp import MCP
from callwright.testing import Call

pytestmark = pytest.mark.external

EXTERNAL = Path(__file__).parents[3] / ".cache/external"
NODE = [str(EXTERNAL / "node/bin/node"), "--require", str(SERVERS / "loopback.cjs")]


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
    wait_for(lambda: "get-tiny-image" in tools(mcp))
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
    assert "Paris" in str(mcp.prompt("args-prompt", {"city": "Paris"}))
    with serving(then_report(Call("trigger-elicitation-request", {})), tools=[mcp]) as (
        agent,
        model,
    ):
        paused = agent.run("Ask me.")
        done = agent.resume(paused.run_id, results={paused.pending[0].id: {"name": "李雷"}})
    assert "Name: 李雷" in done.text
    assert "Instructions of the MCP server everything" in model.requests[0].messages[0]["content"]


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
        wait_for(lambda: accepts(port))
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


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """The command for the suite to run. It hands over to one process, which has the SDK loaded."""
    script, home = (
        Path(__file__).with_name("conformance_client.py"),
        tmp_path_factory.mktemp("home"),
    )
    with listening({"command": sys.executable, "args": [str(script), str(home)]}) as process:
        yield f"{sys.executable} -S -E {script} {process.port}"


def conformance(folder, *options):
    command = npm("conformance", "client", "-o", folder, "--timeout", 120_000, *options)
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    checks = {
        re.sub(r"-\d{4}-\d\d-\d\dT.*", "", path.parent.relative_to(folder).as_posix()): json.loads(
            path.read_text()
        )
        for path in folder.rglob("checks.json")
    }
    return done, checks


def assert_passed(checks, report):
    assert not [c for c in checks if c["status"] in ("FAILURE", "WARNING")], report
    assert any(check["status"] == "SUCCESS" for check in checks), report


@pytest.mark.parametrize(("revision", "count"), [("2025-11-25", 18), ("2026-07-28", 32)])
def test_conformance(revision, count, client, tmp_path):
    listed = (
        EXTERNAL
        / f"npm/node_modules/@modelcontextprotocol/conformance/requirements/{revision}.yaml"
    )
    required = yaml.safe_load(listed.read_text())["client"]
    done, checks = conformance(tmp_path, "--command", client, "--requirements", revision)
    assert len(required) == count
    for scenario in [*required, "auth/client-credentials-basic"]:
        assert_passed(checks[scenario], f"{scenario}\n{done.stdout}")
    assert done.returncode == 0, done.stdout + done.stderr
