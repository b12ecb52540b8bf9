"""examples/support_desk under uvicorn, as its README runs it."""

import json
import os
import re
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing

import httpx2
import pytest
from support.examples import EXAMPLES
from support.waiting import wait_for

from callwright import Runs, events
from callwright.testing import ScriptedServer


class Desk:
    def __init__(self, folder, **env):
        self.folder, self.log, self.cookies = folder, folder / "desk.log", {}
        self.env = {k: v for k, v in os.environ.items() if not k.startswith("CALLWRIGHT")} | env
        self.http = httpx2.Client(timeout=60, trust_env=False)

    def start(self):
        command = ["-m", "uvicorn", "support_desk.app:app", "--app-dir", EXAMPLES, "--port", "0"]
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, *command], cwd=self.folder, env=self.env, stdout=log, stderr=log
            )

        def address():
            assert self.process.poll() is None, self.log.read_text()
            return re.search(r"running on (http://\S+) ", self.log.read_text())

        self.http.base_url = wait_for(address)[1]

    def kill(self):
        self.process.kill()
        self.process.wait()

    def close(self):
        self.http.close()
        self.kill()
        assert "Traceback" not in self.log.read_text()

    def headers(self, user):
        """With the cookie of their first sign-in, which must outlast a restart."""
        if user not in self.cookies:
            self.cookies[user] = self.http.post(f"/sign-in/{user}").cookies["user"]
            self.http.cookies.clear()
        return {"Cookie": f"user={self.cookies[user]}"}

    def get(self, user, path):
        return self.http.get(path, headers=self.headers(user))

    def post(self, user, path, **body):
        return self.http.post(path, json=body, headers=self.headers(user))

    def send(self, user, conversation, text):
        sent = self.post(user, f"/conversations/{conversation}/messages", text=text)
        return sent.raise_for_status().json()["run_id"]

    def stream(self, user, run, after="0"):
        headers = self.headers(user) | {"Last-Event-ID": after}
        with self.http.stream("GET", f"/runs/{run}", headers=headers) as response:
            event = {}
            for line in response.raise_for_status().iter_lines():
                if name := line.partition(": ")[0]:
                    event[name] = line.partition(": ")[2]
                elif event:
                    yield event | {"data": json.loads(event["data"])}
                    event = {}

    def end(self, user, run):
        *_, last = self.stream(user, run)
        return last["data"] | {"status": last["event"]}

    def say(self, user, conversation, text):
        return self.end(user, self.send(user, conversation, text))

    def decide(self, user, call, **decision):
        return self.post(user, f"/runs/{call['run_id']}/decisions/{call['id']}", **decision)

    def status_of(self, order):
        with closing(sqlite3.connect(self.folder / "shop.db")) as shop:
            return shop.execute("SELECT status FROM orders WHERE id = ?", [order]).fetchone()[0]

    @property
    def runs(self):
        return Runs(self.folder / "runs.db")

    def calls(self, run):
        return [e.name for e in self.runs.get(run).events if isinstance(e, events.CallStarted)]


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    with closing(Desk(tmp_path_factory.mktemp("desk"))) as desk:
        desk.start()
        yield desk


def test_a_hand_over_keeps_the_next_turn_of_that_users_conversation_alone(desk):
    assert desk.say("ann", "1", "I want a refund.")["agent"] == "billing"
    for user, agent, opening in [("bo", "desk", "Front desk"), ("ann", "billing", "Billing")]:
        reply = desk.say(user, "1", "How long does it take?")
        assert reply["agent"] == agent and reply["text"].startswith(opening)
    assert [run.owner for run in desk.runs.list(conversation="1")] == ["ann", "bo", "ann"]


def test_a_question_offers_the_customers_own_orders_and_takes_their_answer(desk):
    (asked,) = desk.say("ann", "question", "Where is my order?")["waiting"]
    assert asked["kind"] == "question"
    assert asked["arguments"] == {"question": "Which order?", "choices": ["A1", "A2"]}
    run, path = asked["run_id"], f"/runs/{asked['run_id']}/answers/{asked['id']}"
    assert f"For ann: ask_user waits in run {run}" in desk.log.read_text()
    assert desk.post("ann", path, text=" ").status_code == 400
    assert desk.post("ann", path, text="A2").status_code == 204
    assert desk.end("ann", run)["text"] == "Order A2 is on its way."
    assert desk.post("ann", path, text="A1").status_code == 409


def test_a_refund_waits_for_the_manager_through_a_kill_and_is_made_once(desk):
    (call,) = desk.say("ann", "refund", "Refund A1")["waiting"]
    run = call["run_id"]
    assert f"For manager: refund waits in run {run}" in desk.log.read_text()
    assert desk.decide("ann", call, approve=True).status_code == 403
    desk.kill()
    desk.start()
    assert desk.get("maria", "/inbox").json() == [call]
    assert desk.status_of("A1") == "delivered"
    for _ in range(2):
        assert desk.decide("maria", call, approve=True).status_code == 204
        assert desk.end("ann", run)["text"] == "Order A1 is refunded."
    assert desk.decide("maria", call, approve=False).status_code == 409
    assert (desk.status_of("A1"), desk.calls(run).count("refund")) == ("refunded", 1)
    assert [decision.by for decision in desk.runs.get(run).decisions] == ["maria"]
    assert desk.get("maria", "/inbox").json() == []


@pytest.mark.parametrize(
    "user, decision, said",
    [
        ("bo", {"approve": True}, "You have no order A2"),
        ("ann", {"approve": False, "reason": "尚未送达"}, "尚未送达"),
    ],
)
def test_anothers_order_or_a_denied_one_is_not_refunded(desk, user, decision, said):
    (call,) = desk.say(user, "refused", "Refund A2")["waiting"]
    assert desk.decide("maria", call, **decision).status_code == 204
    assert said in desk.end(user, call["run_id"])["text"]
    assert desk.status_of("A2") == "on its way"


def test_a_run_outlives_a_client_that_leaves_during_a_call(desk):
    with closing(sqlite3.connect(desk.folder / "shop.db")) as shop:
        shop.execute("BEGIN EXCLUSIVE")  # The tool waits for this lock.
        run = desk.send("bo", "leaving", "Where is my order?")
        with closing(desk.stream("bo", run)) as stream:
            seen = next(stream)
        assert (seen["event"], seen["data"]) == ("call", "my_orders")
        assert desk.get("bo", "/inbox").is_success  # So the server has seen them leave.
        assert desk.runs.get(run).status == "running"
    wait_for(lambda: desk.runs.get(run).status == "done")
    (rest,) = desk.stream("bo", run, after=seen["id"])
    assert (rest["event"], rest["data"]["text"]) == ("done", "Order B1 is delivered.")
    assert desk.calls(run) == ["my_orders"]


def test_the_manager_sees_what_each_user_cost_by_either_way_in(desk):
    desk.say("ann", "cost", "Hello")
    before = desk.get("maria", "/costs").json()
    messages = [{"role": "user", "content": "Hello"}]
    usage = desk.post("bo", "/ai/v1/chat/completions", messages=messages).json()["usage"]
    cost = (usage["prompt_tokens"] * 0.8 + usage["completion_tokens"] * 2) / 1e6
    assert cost > 0 and before["ann"] > 0
    after = {"ann": before["ann"], "bo": before.get("bo", 0) + cost}
    assert desk.get("maria", "/costs").json() == pytest.approx(after)


def test_a_named_model_replaces_the_script(tmp_path):
    with ExitStack() as stack:
        model = stack.enter_context(ScriptedServer(["您好，请问有什么可以帮您？"]))
        desk = Desk(tmp_path, CALLWRIGHT_MODEL="m", CALLWRIGHT_BASE_URL=model.url)
        stack.enter_context(closing(desk)).start()
        assert desk.say("ann", "1", "你好")["text"] == "您好，请问有什么可以帮您？"
        assert {"my_orders", "ask_user", "transfer_to_billing"} <= {*model.requests[0].tools}
        assert desk.get("maria", "/costs").json()["ann"] > 0
