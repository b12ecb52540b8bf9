"""More requests at once than the process may have open files."""

import threading

import pytest
from support.wire import output_of, serving

pytest.importorskip("resource")

START = """
import asyncio, os, resource, sys, threading
from callwright import A2A, MCP, Agent, Model
from callwright.testing import Call, ScriptedModel

def agent_at(url, **settings):
    return Agent(Model("m", base_url=url, retries=0, **settings))

async def many(agent, count):
    runs = await asyncio.gather(*(agent.arun("Go.") for _ in range(count)), return_exceptions=True)
    return [getattr(run, "text", run) for run in runs]

def report(texts):
    print(sum("done" in str(text) for text in texts), *{t for t in texts if "done" not in str(t)})

url = sys.argv[1]
resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
"""
PROGRAMS = {
    "one loop": "report(asyncio.run(many(agent_at(url), 300)))",
    "most files in use": """
agent_at(url).run("Go.")
held = [open(os.devnull) for _ in range(30)]
report(asyncio.run(many(agent_at(url), 300)))
""",
    "several loops": """
texts = []
def work():
    texts.extend(asyncio.run(many(agent_at(url), 100)))
threads = [threading.Thread(target=work) for _ in range(3)]
[thread.start() for thread in threads], [thread.join() for thread in threads]
report(texts)
""",
    "after cancelled runs": """
async def main():
    waiting = asyncio.create_task(many(agent_at(sys.argv[2]), 200))
    await asyncio.sleep(0.5)
    waiting.cancel()
    await asyncio.wait([waiting])
    report(await many(agent_at(url), 300))
asyncio.run(main())
""",
}


@pytest.mark.parametrize("case", PROGRAMS)
def test_runs_queue_for_a_connection(case):
    with serving(pause=0.02) as server, serving(pause=60) as silent:
        assert output_of(START + PROGRAMS[case], server.url, silent.url) == "300"


@pytest.mark.parametrize("tools", ['MCP({"s": {"url": url}})', "A2A(url)"])
def test_remote_calls_queue_for_a_connection(tools):
    program = f"""
script = lambda asked: asked.results[-1] if asked.results else Call("work", {{"message": "go"}})
agent = Agent(ScriptedModel(script), tools=[{tools}])
report(asyncio.run(many(agent, 100)))
"""
    piled_up = threading.Event()
    with serving() as server:
        # The first calls are held until all the others have had time to ask for a connection.
        server.before_work = lambda: piled_up.wait(2) or piled_up.set()
        assert output_of(START + program, server.url) == "100"
    assert len(server.worked) == 100


def test_waiting_for_a_connection_does_not_count_against_the_timeout():
    program = """
from callwright.net import sockets

async def main():
    ahead = asyncio.create_task(many(agent_at(sys.argv[2], timeout=10**6), 100))
    while not sockets.crowded():
        await asyncio.sleep(0.01)
    last = asyncio.create_task(many(agent_at(url, timeout=1000), 1))
    await asyncio.sleep(0.5)
    loop = asyncio.get_running_loop()
    loop.time = lambda clock=loop.time: clock() + 2000
    await asyncio.sleep(0.01)
    ahead.cancel()
    report(await last)
asyncio.run(main())
"""
    with serving() as server, serving(pause=60) as silent:
        assert output_of(START + program, server.url, silent.url) == "1"


def test_with_no_file_left_the_error_says_so():
    program = """
agent_at(url).run("Go.")
held = []
try:
    while True:
        held.append(open(os.devnull))
except OSError:
    pass
try:
    agent_at(sys.argv[2]).run("Go.")
except Exception as error:
    print(error)
"""
    with serving() as server, serving() as other:
        said = output_of(START + program, server.url, other.url)
    assert "ulimit -n" in said and "URL" not in said
