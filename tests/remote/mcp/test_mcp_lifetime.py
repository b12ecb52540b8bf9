"""Starting, dying and closing."""

import asyncio
import gc
import json
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.mcp_servers import acall, call, events, plain, running, tools
from support.waiting import wait_for

from callwright import ToolContext, background
from callwright.errors import ConfigError, OutcomeUnknown, ToolError
from callwright.remote.mcp import MCP, stdio


@pytest.fixture
def impatient(monkeypatch):
    """For processes that will ignore the hints to stop, however long they are given."""
    monkeypatch.setattr(stdio, "_SECONDS_TO_EXIT", 0.1)
    monkeypatch.setattr(stdio, "_SECONDS_TO_TERMINATE", 0.1)


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log"


def started(log):
    return [int(line.split()[1]) for line in events(log, "started")]


def test_servers_start_at_the_same_time(tmp_path):
    with MCP({"a": plain(meet=tmp_path), "b": plain(meet=tmp_path)}, connect_timeout=20) as mcp:
        assert {tool.source for tool in asyncio.run(mcp.list_tools())} == {"a", "b"}


def test_threads_and_loops_share_one_process(log):
    with MCP({"a": plain(log=log)}) as mcp, ThreadPoolExecutor(8) as pool:
        pids = set(pool.map(lambda _: int(call(mcp, "pid")), range(16)))
        assert list(pids) == started(log)


def test_the_server_gets_its_env_cwd_and_args_but_not_our_keys(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "ours-alone")
    entry = plain() | {"env": {"PORT": 80, "CITY": "北京"}, "cwd": tmp_path}
    entry["args"].append("a b; $HOME")
    with MCP({"a": entry}) as mcp:
        seen = json.loads(call(mcp, "env"))
    assert (seen["PORT"], seen["CITY"], seen["cwd"]) == ("80", "北京", str(tmp_path))
    assert seen["argv"] == ["a b; $HOME"]
    assert "PATH" in seen and "OPENAI_API_KEY" not in seen


def test_a_crash_fails_its_calls_stops_its_children_and_is_not_replayed(log, impatient):
    async def crash_beside_another_call():
        waiting = asyncio.create_task(acall(mcp, "hang"))
        await asyncio.to_thread(wait_for, lambda: events(log, "call hang"))
        crashing = acall(mcp, "crash", saying="\x1b[2Jbad key sk-crash-secret")
        return await asyncio.gather(waiting, crashing, return_exceptions=True)

    with MCP({"a": plain(log=log) | {"env": {"API_KEY": "sk-crash-secret"}}}) as mcp:
        listed = asyncio.run(mcp.list_tools())
        child = call(mcp, "spawn")
        for error in asyncio.run(crash_beside_another_call()):
            assert isinstance(error, OutcomeUnknown)
            assert str(error).endswith("code 3. Its last output:\n[2Jbad key [redacted]")
        wait_for(lambda: not running(child))
        assert int(call(mcp, "pid")) == started(log)[1]
        assert asyncio.run(mcp.list_tools()) is listed
    assert events(log, "call") == ["call hang", "call crash", "call pid"]


def test_a_server_that_cannot_restart_fails_calls_but_not_the_run(tmp_path):
    folder = tmp_path / "home"
    folder.mkdir()
    with MCP({"a": plain() | {"cwd": folder}}) as mcp:
        with pytest.raises(OutcomeUnknown):
            call(mcp, "crash")
        folder.rmdir()
        for _ in range(2):
            with pytest.raises(ToolError, match=r"Cannot connect.*home") as caught:
                call(mcp, "echo")
            assert not isinstance(caught.value, OutcomeUnknown)
        folder.mkdir()
        assert call(mcp, "echo") == "{}"


def test_an_oversized_message_fails_the_call():
    with MCP({"a": plain()}) as mcp:
        with pytest.raises(OutcomeUnknown, match="over 64 MiB"):
            call(mcp, "big", size=65 * 2**20)
        assert call(mcp, "echo") == "{}"


def test_a_cancelled_call_tells_the_server_and_keeps_the_connection(log):
    async def give_up():
        waiting = asyncio.create_task(acall(mcp, "hang"))
        await asyncio.to_thread(wait_for, lambda: events(log, "call hang"))
        waiting.cancel()

    with MCP({"a": plain(log=log)}) as mcp:
        asyncio.run(give_up())
        wait_for(lambda: events(log, "notifications/cancelled"))
        assert [int(call(mcp, "pid"))] == started(log)


def test_a_server_that_exits_on_the_version_probe_is_started_without_it():
    with MCP({"a": plain(fragile=True)}) as mcp:
        assert call(mcp, "echo") == "{}"


def test_every_server_that_cannot_start_is_named_with_its_cause():
    config = {
        "fine": plain(),
        "typo": {"command": "npx -y server"},
        "broken": {"command": sys.executable, "args": ["-S", "-c", "import no_such_module"]},
    }
    with MCP(config) as mcp, pytest.raises(ConfigError) as caught:
        tools(mcp)
    caught.match(r"'typo'.*No such file.*belong in \"args\"")
    caught.match(r"(?s)'broken'.*code 1.*No module named 'no_such_module'")
    assert "'fine'" not in str(caught.value)


def test_a_silent_server_times_out():
    silent = plain(ignores=["server/discover", "initialize"])
    mcp = MCP({"a": silent}, connect_timeout=0.3)
    with mcp, pytest.raises(ConfigError, match=r"no answer within 0\.3 s"):
        tools(mcp)


async def close_in_another_task(mcp):
    await asyncio.gather(mcp.aclose(), mcp.aclose())


async def close_blocking(mcp):
    mcp.close()


async def close_by_leaving(mcp):
    async with mcp:
        pass


@pytest.mark.parametrize("close", [close_in_another_task, close_blocking, close_by_leaving])
@pytest.mark.parametrize("run", [asyncio.run, background.wait])
def test_close_from_anywhere_any_number_of_times(run, close):
    mcp = MCP({"a": plain()})
    pid, echo = call(mcp, "pid"), tools(mcp)["echo"]
    run(close(mcp))
    if (run, close) == (background.wait, close_blocking):  # The one that cannot wait.
        wait_for(lambda: not running(pid))
    assert not running(pid)
    run(close(mcp))
    mcp.close()
    with pytest.raises(ConfigError, match="closed"):
        tools(mcp)
    with pytest.raises(ToolError, match="closed"):
        asyncio.run(echo.function(ToolContext()))


def test_close_stops_a_server_that_ignores_every_hint(log, impatient):
    with MCP({"a": plain(stubborn=True, log=log)}) as mcp, ThreadPoolExecutor() as pool:
        pids = [call(mcp, "spawn"), call(mcp, "pid")]
        waiting = pool.submit(call, mcp, "hang")
        wait_for(lambda: events(log, "call hang"))
        mcp.close()
        assert isinstance(waiting.exception(), OutcomeUnknown)
    wait_for(lambda: not any(map(running, pids)))


def test_close_while_connecting(log):
    mcp = MCP({"a": plain(ignores=["initialize"], log=log)})
    with ThreadPoolExecutor() as pool:
        connecting = pool.submit(tools, mcp)
        wait_for(lambda: events(log, "initialize"))
        mcp.close()
        with pytest.raises(ConfigError, match="closed"):
            connecting.result()
    assert [running(pid) for pid in started(log)] == [False]


def test_a_forgotten_server_stops_once_its_tools_are_dropped_too():
    tool = tools(MCP({"a": plain()}))["pid"]
    gc.collect()
    pid = asyncio.run(tool.function(ToolContext()))
    assert running(pid)
    del tool
    wait_for(lambda: gc.collect() is not None and not running(pid))


def test_import_is_lazy_a_fork_gets_its_own_server_and_exit_is_clean():
    program = f"""
        import asyncio, os, sys, warnings
        from callwright.remote.mcp import MCP
        from callwright.tools.context import ToolContext

        mcp = MCP({{"a": {plain()!r}}})
        assert "mcp" not in sys.modules

        async def call(name):
            tool = next(t for t in await mcp.list_tools() if t.name == name)
            return await tool.function(ToolContext())

        pid = asyncio.run(call("pid"))
        warnings.filterwarnings("ignore", ".*fork")
        if not os.fork():
            assert asyncio.run(call("pid")) != pid
            mcp.close()
            os._exit(0)
        assert os.wait()[1] == 0
        assert asyncio.run(call("pid")) == pid
        print(pid, asyncio.run(call("spawn")))
    """
    command = [sys.executable, "-W", "error", "-c", textwrap.dedent(program)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    server, child = done.stdout.split()
    wait_for(lambda: not running(server) and not running(child))
