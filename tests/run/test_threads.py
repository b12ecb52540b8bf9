"""Nothing that one run does to the process's threads or loop can hang another.

Each runs in a process of its own, since the fault would spoil every later test.
"""

import subprocess
import sys

import pytest

START = """
import asyncio, sys, threading
from callwright import Agent, Hooks, tool
from callwright.testing import Call, ScriptedModel

def calling(function, **settings):
    model = ScriptedModel(lambda request: "".join(request.results) or Call(function.name, {"n": 0}))
    return Agent(model, tools=[function], **settings)

def crowd_of(function):
    async def workflow(run):
        calls = (run.call(function, n=n) for n in range(600))
        return str(await asyncio.gather(*calls, return_exceptions=True))

    return Agent(ScriptedModel([]), strategy=workflow)

echo = tool(lambda n: "echo", name="echo")
"""


def output_of(program, folder):
    command = [sys.executable, "-c", START + program]
    return subprocess.check_output(command, cwd=folder, text=True, timeout=60).split()


def test_tools_that_never_return_use_up_no_threads_and_one_that_never_began_says_so(tmp_path):
    program = """
began = []
stuck = tool(lambda n: began.append(n) or threading.Event().wait(), name="stuck", timeout=1)
text = crowd_of(stuck).run("go").text
print(text.count("may still take effect") == len(began))
print(calling(echo, journal="j").run("go").text)
"""
    assert output_of(program, tmp_path) == ["True", "echo"]


def test_blocking_tools_that_run_agents_do_not_wait_for_their_own_threads(tmp_path):
    program = """
inner, crowd = calling(echo, journal="j"), threading.Barrier(512)

def nested(n):
    if n < 512:
        crowd.wait()
    return inner.run("go").text

print(crowd_of(nested).run("go").text.count("echo"))
"""
    assert output_of(program, tmp_path) == ["600"]


@pytest.mark.parametrize(
    "agent",
    [
        "calling(echo, hooks=Hooks(before_call=leave))",
        "calling(echo, strategy=leave)",
        "calling(echo, strategy=in_a_task)",
        "calling(tool(in_a_task))",
    ],
)
def test_an_exit_fails_its_own_run_and_no_other(agent, tmp_path):
    program = f"""
async def leave(_=None):
    sys.exit(3)

async def in_a_task(n):
    await asyncio.gather(asyncio.wait_for(leave(), 5))

try:
    print("SystemExit" in {agent}.run("go").text)
except RuntimeError as error:
    print("SystemExit(3)" in str(error))
print(calling(echo).run("go").text)
"""
    assert output_of(program, tmp_path) == ["True", "echo"]
