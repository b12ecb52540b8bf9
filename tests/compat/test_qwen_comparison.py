"""Each program in programs/ prints the same with the real qwen-agent as with ours.

They print their tool runs and their final messages, and differ only in the import.
"""

import json
import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from standins import AmapServer, SearchServer

from callwright.testing import Call, Failure, Reply, ScriptedServer

pytestmark = [pytest.mark.external, pytest.mark.timeout(600)]

HERE = Path(__file__).parent
REAL_PYTHON = HERE.parents[1] / ".cache/external/qwen/bin/python"
PROGRAMS = sorted(HERE.glob("programs/*.py"))


def written(*calls):
    bodies = (json.dumps({"name": n, "arguments": a}, ensure_ascii=False) for n, a in calls)
    return "\n".join(f"<tool_call>\n{body}\n</tool_call>" for body in bodies)


def recall(pattern):
    """An answer that shows what the model was told."""
    return lambda request: (
        "Saw "
        + ", ".join(
            sorted(set(re.findall(pattern, json.dumps(request.messages, ensure_ascii=False))))
        )
    )


def thought(text):
    """Qwen-Agent's prompt ends with the label, so a model would not write it again."""
    return lambda request: (
        text if request.messages[-1]["content"].endswith("Thought: ") else f"Thought: {text}"
    )


def heard(request):
    """What a member of a group was last told, without a mention that would be acted on."""
    return request.messages[-1]["content"].strip().replace("@", "at ")


def settings(request):
    system = request.messages[0]["content"].partition("\n\n# Tools")[0]
    sent = [request.body[key] for key in ("temperature", "top_k", "enable_thinking", "seed")]
    return f"{system} {sent}"


# For each program: what the model says, and something that the program must print.
SCRIPTS = {
    "registered": (
        [written(("weather", {"city": "北京"}), ("weather", {"city": "上海"})), recall("晴|上海")],
        "Saw 上海, 晴",
    ),
    "native": (
        [
            Reply(
                "Adding.",
                [Call("add", {"a": 1, "b": 2}, "c1"), Call("add", {"a": 3, "b": 4}, "c2")],
                "Two sums.",
            ),
            Call("add", {"a": 3, "b": 7}, "c3"),
            lambda request: Reply(" ".join(request.results), reasoning="That is all."),
        ],
        "3 7 10",
    ),
    "configured": ([written(("greet", {})), settings], "Second. [0.2, 5, False, 7]"),
    "conversation": (
        [
            Reply(calls=[Call("stock", {"item": "pen"}, "c1")], reasoning="Look it up."),
            "Three.",
            Call("stock", {"item": "pencil"}, "c2"),
            lambda request: " ".join([*(m["role"] for m in request.messages), *request.results]),
        ],
        "[ANSWER]\nuser assistant tool assistant user assistant tool 3 6",
    ),
    "objects": ([written(("notes", {})), recall("Buy milk")], "notes Saw Buy milk nobody"),
    "failures": (
        [
            written(("fragile", {"fatal": False})),
            recall("KeyError"),
            written(("fragile", {"fatal": True})),
            Failure(404, "No such model"),
        ],
        "503 Down.\nrefused True\nValueError\nValueError",
    ),
    "react": (
        [
            thought('Oslo first.\nAction: population\nAction Input: {"city": "Oslo"}'),
            thought('Now Paris.\nAction: population\nAction Input: {"city": "Paris"}'),
            thought("I know it.\nFinal Answer: Paris."),
        ],
        r"Observation: 17 million\nThought: I know it.\nFinal Answer: Paris.",
    ),
    "direct": ([written(("time", {"city": "Rome"})), recall("12:00"), "Welcome."], "Saw 12:00"),
    "own_loop": ([written(("dice", {})), recall(r"response>\\n(4)")], "Saw 4"),
    "guarded": (
        [
            [Call("send", {"to": "everyone"}, "c1"), Call("send", {"to": "ada"}, "c2")],
            lambda request: " ".join(request.results),
            [Call("send", {"to": "bob"}, "c3"), Call("send", {"to": "eve"}, "c4")],
        ],
        'ran {"to": "bob"}\nleft at',
    ),
    "servers": ([written(("maths-add", {"a": 3, "b": 5})), recall(r"is \d")], "Saw is 8"),
    "built_in": (
        [
            written(("amap_weather", {"location": "吉林市"}), ("web_search", {"query": "tea"})),
            recall("小雪|two minutes"),
        ],
        "Saw two minutes, 小雪",
    ),
    "routed": (
        [
            "Hello.",
            "Call: clerk",
            written(("stock", {})),
            recall("Seven"),
            "Call: nobody",
            recall("Saw Seven"),
        ],
        "'content': 'Saw Saw Seven', 'name': 'poet'",
    ),
    "group": (
        [
            *("Board", written(("place", {})), "Placed. @Ming", heard, "Tang"),
            *("Nobody", heard, "[STOP]"),
            *("Ming", heard),
        ],
        r"Tang: 1,1\nBoard: Placed. at Ming\nMing:",
    ),
    "turns": ([], "b heard user: Go. @b"),
    "documents": (
        [written(("listing", {})), *[recall("4711|9042|1234")] * 2],
        "Saw 4711, 9042",
    ),
}


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    assert REAL_PYTHON.exists(), "Run .ci/qwen.sh first."
    remaining = {}

    def play(request):
        return remaining[request.body["model"].removeprefix("qwen3-")].pop(0)

    def run(python, package):
        remaining.update((name, list(script)) for name, (script, _) in SCRIPTS.items())
        folder = tmp_path_factory.mktemp("programs")
        # No key, proxy or base URL of the developer's is passed on.
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "TMPDIR": str(folder),
            "OPENBLAS_NUM_THREADS": "1",
            "SERVER_PYTHON": sys.executable,
            "SERVER_FILE": str(HERE / "words_server.py"),
            "AMAP_URL": amap.url,
            "WEATHER_KEY": amap.key,
            "SERPER_URL": f"{search.url}/search",
            "SERPER_API_KEY": search.key,
        }
        command = [python, HERE / "run_programs.py", package, server.url, *PROGRAMS]
        subprocess.run(command, cwd=folder, env=environment, check=True)
        return json.loads((folder / "printed.json").read_text())

    with ScriptedServer(play) as server, AmapServer() as amap, SearchServer() as search:
        ours = run(sys.executable, "callwright.compat.qwen_agent")
        assert server.refusals == []
        accept_results_by_id(server)
        return run(REAL_PYTHON, "qwen_agent"), ours


def accept_results_by_id(server):
    """Qwen-Agent sends a result's `tool_call_id` as `id`, which a strict server refuses."""
    chat = server._protocols["chat"]
    strict = chat.check

    def check(request):
        for message in request.messages:
            if message["role"] == "tool":
                message.setdefault("tool_call_id", message["id"])
        strict(request)

    chat.check = check


@pytest.mark.parametrize("name", [program.stem for program in PROGRAMS])
def test_both_packages_print_the_same(printed, name):
    real, ours = (each[name] for each in printed)
    assert "CRASHED" not in real and SCRIPTS[name][1] in real, real
    assert ours == real


NATIVE_PROGRAM = """
import site, sys
from qwen_agent.llm.schema import ContentItem
from qwen_agent.tools import BaseTool

site.addsitedir(sys.argv[2])
from callwright import Agent, Model

class Shout(BaseTool):
    name = "shout"
    parameters = [{"name": "text", "type": "string", "required": True}]

    def call(self, params, **kwargs):
        return [ContentItem(text=self._verify_json_format_args(params)["text"].upper())]

print(Agent(Model("m", base_url=sys.argv[1]), tools=[Shout()]).run("Go.").text)
"""


def test_a_tool_of_the_real_package_runs_in_a_native_agent(tmp_path):
    with ScriptedServer([Call("shout", {"text": "hi"}), lambda r: r.results[0]]) as server:
        command = [REAL_PYTHON, "-c", NATIVE_PROGRAM, server.url, sysconfig.get_path("purelib")]
        assert subprocess.check_output(command, cwd=tmp_path, env={}, text=True) == "HI\n"
