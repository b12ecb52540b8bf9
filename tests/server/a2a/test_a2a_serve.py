"""A real `callwright serve`, killed and started again."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from a2a.helpers import get_data_parts, get_message_text, new_data_part
from support.a2a_sdk import Official, answer, fold, message, receiving, state
from support.servers import serve_process
from support.waiting import wait_for

from callwright import A2A, Agent
from callwright.testing import Call, ScriptedModel, ScriptedServer

PROGRAM = """
import os
import time

from callwright import Agent, Model, tool


def note(line):
    with open("effects", "a") as file:
        print(line, file=file)


def hold():
    while not os.path.exists("go"):
        time.sleep(0.01)


def book(name: str) -> str:
    note(f"book {name}")
    return f"booked {name}"


@tool(repeatable=True)
def look(name: str) -> str:
    note(f"look {name}")
    hold()
    return "seen"


def pay(name: str) -> str:
    note(f"pay {name}")
    hold()
    return "paid"


agent = Agent(Model("m", base_url=os.environ["MODEL"]), name="trips", tools=[book, look, pay])
"""


def obey(request):
    """The prompt is a name and then the tools to call."""
    name, *steps = next(m for m in request.messages if m["role"] == "user")["content"].split()
    done = len(request.results)
    return Call(steps[done], {"name": name}) if done < len(steps) else ", ".join(request.results)


@pytest.fixture
def serve(tmp_path):
    (tmp_path / "trips.py").write_text(PROGRAM)
    (tmp_path / "effects").touch()
    with ScriptedServer(obey) as model:
        env = {"MODEL": model.url}
        yield lambda port=0, *flags: serve_process(
            tmp_path, "trips.py:agent", *flags, env=env, port=port
        )


def test_tasks_survive_sigkill_and_repeat_no_side_effect(serve, tmp_path):
    def effects():
        return (tmp_path / "effects").read_text().splitlines()

    with ThreadPoolExecutor() as pool:
        with serve() as first:
            url = f"{first.url}/a2a/trips"
            client = Official(url)
            for version in ("1.0", "0.3"):
                task = fold(Official(url, version).stream(message(f"{version} book")))
                assert (state(task), answer(task)) == ("completed", f"booked {version}")
            sent = message("a book look")
            looking = client.send(sent, polling=True)
            paying = client.send(message("b pay"), polling=True)
            script = [Call("trips", {"message": "c book look"}), lambda r: r.results[-1]]
            caller = Agent(ScriptedModel(script), tools=[A2A(url, timeout=90)]).stream("go")
            next(event for event in caller if getattr(event, "text", "") == "Calling look")
            delegated = pool.submit(list, caller)
            wait_for(lambda: {"look a", "pay b", "look c"} <= set(effects()))
            first.kill()
        with serve(first.port):
            assert client.get(task.id).artifacts[0].parts[0].text == "booked 0.3"
            updates = client.subscribe(looking.id, lambda _: (tmp_path / "go").touch())
            assert answer(fold(updates)) == answer(client.send(sent)) == "booked a, seen"
            assert "booked c, seen" in delegated.result()[-1].result.text

            wait_for(lambda: state(client.get(paying.id)) == "input_required")
            asking = client.get(paying.id).status.message
            assert "may have taken effect" in get_message_text(asking)
            (call,) = get_data_parts(asking.parts)[0]["pending"]
            outcome = new_data_part({"results": {call["id"]: "the bank has it"}})
            assert answer(client.send(message(outcome, task_id=paying.id))) == "the bank has it"
    once = ["book 0.3", "book 1.0", "book a", "book c", "pay b"]
    assert sorted(line for line in effects() if not line.startswith("look")) == once


def test_a_webhook_survives_sigkill(serve, tmp_path):
    with receiving() as receiver:
        flags = "--webhook-host", receiver.url.removeprefix("http://")
        with serve(0, *flags) as first:
            client = Official(f"{first.url}/a2a/trips")
            config = receiver.config(token="hush-token")
            client.send(message("a look"), polling=True, push_notification_config=config)
            wait_for((tmp_path / "effects").read_text)
            first.kill()
        (tmp_path / "go").touch()
        with serve(0, *flags) as second:
            assert answer(receiver.tasks(1)[0]) == "seen"
    assert receiver.requests[0][0].headers["x-a2a-notification-token"] == "hush-token"
    assert f"  AG-UI   {second.url}/ag-ui/trips\n" in second.log.read_text()
    kept = [*tmp_path.glob("home/journals/*.db*"), first.log, second.log]
    assert not any(b"hush" in path.read_bytes() for path in kept if path.is_file())
