"""Questions, owners and approvers on the command line."""

import json
import shlex

import httpx2
import pytest
from support.servers import serve_process
from support.waiting import wait_for

from callwright import Runs

APP = """
import json
import os

from callwright import Agent, Injected, tool
from callwright.testing import Call, ScriptedModel
from callwright.toolkit import ask_user


def obey(request):
    prompt = [m["content"] for m in request.messages if m["role"] == "user"][0]
    return " | ".join(request.results) or [Call(*call) for call in json.loads(prompt)]


def did(what):
    with open("did.txt", "a", encoding="utf-8") as file:
        print(what, file=file)
    return what


@tool(approval=True)
def send() -> str:
    return did("sent")


@tool(approvers=["manager"])
def refund(order: str, owner: Injected[str]) -> str:
    done = did(f"refunded {order} to {owner}")
    return os._exit(9) if order == "fatal" else done


@tool(approvers=lambda owner, decider: decider == f"boss of {owner}")
def leave() -> str:
    return did("on leave")


helper = Agent(ScriptedModel(obey), name="helper", tools=[ask_user])
agent = Agent(ScriptedModel(obey), tools=[ask_user, send, refund, leave, helper], context=str)
"""
AGENT = ["--agent", "app.py:agent"]
MARIA = ["--by", "maria", "--role", "manager"]


def prompt(*calls):
    return json.dumps(calls, ensure_ascii=False)


WHICH = ["ask_user", {"question": "哪个订单？", "choices": ["茶壶", "台灯"]}]
WHY = ["ask_user", {"question": "Why?"}]
HELPER = ["helper", {"task": prompt(WHICH)}]
SEND, REFUND, LEAVE = ["send", {}], ["refund", {"order": "A17"}], ["leave", {}]


@pytest.fixture(autouse=True)
def app(cli):
    (cli.folder / "app.py").write_text(APP, "utf-8")


def start(cli, *calls, flags=()):
    paused = cli("run", *AGENT, "--owner", "ann", *flags, prompt(*calls))
    assert paused.code == 3, paused.err
    return paused


def waiting(cli):
    return cli("inbox", "--json").json


def printed(text, **blanks):
    """The words of the first resume command in the text, with its blanks filled in."""
    line = next(line for line in text.splitlines() if " resume " in line)
    words = shlex.split(line)
    for blank, value in blanks.items():
        words = [word.replace(blank, value) for word in words]
    return words[words.index("resume") :]


def test_a_terminal_asks_each_question_and_approval_but_not_the_approvers(cli):
    calls = prompt(WHICH, WHY, SEND, REFUND, HELPER)
    terminal = cli.terminal("run", *AGENT, "--owner", "ann", calls, columns=200)
    terminal.answer("Your answer", "2\r")
    assert "1. " in terminal.text and "2. " in terminal.text
    terminal.answer("Your answer", "yes\r", times=2)
    terminal.answer("[y] approve", "y\r")
    terminal.answer("Your answer", "都不是\r", times=3)
    assert terminal.finish() == 3
    assert terminal.text.count("[y] approve") == 1 and "approval by manager" in terminal.text
    assert cli.lines("did.txt") == ["sent"]
    done = cli(*printed(cli("inbox", *MARIA).out))
    assert done.out == "台灯 | yes | sent | refunded A17 to ann | 都不是\n"


def test_on_a_terminal_yes_answers_no_question_and_enter_leaves_it_for_later(cli):
    terminal = cli.terminal("run", *AGENT, "--yes", prompt(WHY, SEND), columns=400)
    terminal.answer("Your answer", "\r")
    assert terminal.finish() == 3 and cli.lines("did.txt") == ["sent"]
    assert cli(*printed(terminal.text, ANSWER="因为")).out == "因为 | sent\n"


def test_a_chat_on_a_terminal_asks_its_owner(cli):
    terminal = cli.terminal("chat", *AGENT, "--owner", "ann")
    terminal.answer("\n>", f"{prompt(WHICH)}\r")
    terminal.answer("Your answer", "1\r")
    terminal.expect("done ·")
    terminal.answer("\n>", "/exit\r", times=2)
    assert terminal.finish() == 0
    assert "Answered ask_user (by ann): 茶壶" in cli("show").out


@pytest.mark.parametrize(
    "call, typed, taken",
    [
        (WHICH, "2", "台灯"),
        (HELPER, "1", "茶壶"),
        (WHICH, "a=b，都不是", "a=b，都不是"),
        (WHY, "2", "2"),
        (WHY, "[1.50,  2]", "[1.50,  2]"),
    ],
)
def test_the_printed_command_takes_an_answer_as_the_prompt_does(cli, call, typed, taken):
    assert cli(*printed(start(cli, call).err, ANSWER=typed)).out == f"{taken}\n"


def test_choices_are_numbered_wherever_a_number_picks_one(cli):
    for text in (start(cli, WHICH).err, cli("inbox").out):
        assert "  1. 茶壶\n  2. 台灯\n" in text


def test_json_gives_a_question_and_its_choices(cli):
    paused = start(cli, WHICH, flags=["--json"]).json
    (asked,) = paused["pending"]
    assert (paused["reason"], asked["kind"], asked["arguments"]) == (
        "question",
        "question",
        WHICH[1],
    )


@pytest.mark.parametrize("flag", ["--approve={}", "--result={}", "--result={}= "])
def test_a_question_needs_an_answer(cli, flag):
    start(cli, WHY)
    (asked,) = waiting(cli)
    refused = cli("resume", asked["run_id"], flag.format(asked["id"]))
    assert refused.code == 2 and "--result" in refused.err and waiting(cli) == [asked]


def test_a_question_can_be_denied(cli):
    start(cli, WHY)
    (asked,) = waiting(cli)
    done = cli("resume", asked["run_id"], f"--deny={asked['id']}=不想说")
    assert done.code == 0 and "不想说" in done.out


def test_yes_leaves_questions_and_approvers_calls_waiting(cli):
    start(cli, WHY, SEND, REFUND, flags=["--yes"])
    calls = waiting(cli)
    assert sorted(call["name"] for call in calls) == ["ask_user", "refund"]
    assert cli("resume", calls[0]["run_id"], "--yes").code == 3
    assert cli("resume", calls[0]["run_id"], "--yes", *MARIA).code == 6
    assert waiting(cli) == calls and cli.lines("did.txt") == ["sent"]


def test_an_approvers_yes_leaves_the_owners_calls_to_the_owner(cli):
    start(cli, SEND, REFUND)
    command, *rest = printed(cli("inbox", *MARIA).out)
    assert cli(command, "--yes", *rest).code == 3
    assert cli.lines("did.txt") == ["refunded A17 to ann"]


def test_only_an_approver_who_is_not_the_owner_decides(cli):
    paused = start(cli, REFUND)
    (call,) = waiting(cli)
    approve = ["resume", call["run_id"], "--approve", call["id"]]
    for who in ([], ["--by=ann", "--role=manager"], ["--by=maria"], ["--by=bo", "--role=clerk"]):
        refused = cli(*approve, *who)
        assert refused.code == 6 and "A17" not in refused.out + refused.err
    assert cli(*approve, "--role=manager").code == 2
    assert waiting(cli) == [call] and cli.lines("did.txt") == []
    for _ in range(2):
        assert cli(*printed(paused.err, NAME="maria", ROLE="manager")).code == 0
    assert cli.lines("did.txt") == ["refunded A17 to ann"]


def test_show_says_whose_run_it_is_who_must_decide_and_who_did(cli):
    paused = start(cli, WHICH, REFUND)
    shown = cli("show").out
    assert " · for ann · " in shown and "Asks (" in shown and "哪个订单？" in shown
    assert "Needs approval by manager (" in shown
    cli(*printed(paused.err, ANSWER="台灯"), "--by=ann")
    cli(*printed(cli("inbox", *MARIA).out))
    shown = cli("show").out
    assert "Answered ask_user (by ann): 台灯" in shown and "Approved refund (by maria)" in shown


def test_each_owner_has_their_own_runs_and_conversations(cli):
    model = cli.serve(lambda request: f"{len(request.messages)} messages")
    said = [
        cli("run", *model, "--owner", owner, "--conversation", "1", "Hello").out
        for owner in ("ann", "bo", "ann")
    ]
    assert said[0] == said[1] != said[2]
    assert [run["owner"] for run in cli("runs", "--owner", "bo", "--json").json] == ["bo"]


def test_the_inbox_lists_for_each_person_what_they_may_decide(cli, monkeypatch):
    def names(*flags):
        return [call["name"] for call in cli("inbox", "--json", *flags).json]

    assert cli("inbox").err == "Nothing is waiting.\n"
    start(cli, WHY, REFUND, LEAVE)
    assert sorted(names()) == ["ask_user", "leave", "refund"]
    assert names(*MARIA) == ["refund"]
    assert names("--by=ann", "--role=manager") == names("--by=maria") == []
    assert names("--by=boss of ann", *AGENT) == ["leave"]
    command = printed(cli("inbox", "--by=boss of ann", *AGENT).out)
    monkeypatch.chdir(cli.folder.parent)
    assert cli(*command).code == 3 and cli.lines("did.txt") == ["on leave"]


def test_the_inboxs_command_answers_a_question(cli):
    start(cli, WHICH)
    assert cli(*printed(cli("inbox").out, TEXT="2")).out == "台灯\n"


def test_no_printed_command_repeats_an_approved_call_that_was_cut_off(cli):
    start(cli, ["refund", {"order": "fatal"}])
    (call,) = waiting(cli)
    assert cli.shell(cli("inbox", *MARIA).out.splitlines()[-1]).code == 9
    unknown = cli("resume", call["run_id"])
    assert unknown.code == 3 and "may have taken effect" in unknown.err
    for text in (unknown.err, cli("inbox", *MARIA).out):
        assert "--result=" in text and "--approve" not in text
    assert cli(*printed(unknown.err, NAME="maria", ROLE="manager")).out == "It took effect.\n"
    assert cli.lines("did.txt") == ["refunded fatal to ann"]


def test_serve_gives_roles_and_the_inbox_decides_a_served_run(cli):
    tokens = ["--token", "ann:token-of-ann,maria:token-of-maria,bo:token-of-bo"]
    with (
        serve_process(cli.folder, "app.py:agent", *tokens, "--role", "maria:manager") as served,
        httpx2.Client(base_url=served.url, timeout=60, trust_env=False) as http,
    ):

        def post(user, path, **body):
            return http.post(path, json=body, headers={"Authorization": f"Bearer token-of-{user}"})

        def ask():
            messages = [{"role": "user", "content": prompt(REFUND)}]
            reply = post("ann", "/v1/chat/completions", messages=messages)
            return reply.json()["callwright"]["pending"][0]

        call = ask()
        path, approve = f"/api/decide?run={call['run_id']}", {call["id"]: None}
        statuses = [
            post(user, path, approve=approve).status_code for user in ("ann", "bo", "maria")
        ]
        assert statuses == [403, 404, 200]
        (journal,) = cli.folder.glob("home/journals/*.db")
        wait_for(lambda: Runs(journal).get(call["run_id"]).status == "done")

        ask()
        # A served run's record does not say where its agent is.
        command = printed(cli("inbox", *MARIA).out, **{"FILE.py:NAME": "app.py:agent"})
        assert cli(*command).out == "refunded A17 to ann\n"
    assert len(cli.lines("did.txt")) == 2


@pytest.mark.parametrize("role", ["manager", "bo:manager", "ann:"])
def test_serve_refuses_a_role_that_is_nobodys(cli, role):
    refused = cli("serve", "app.py:agent", "--token", "ann:token-of-ann", "--role", role)
    assert refused.code == 2 and "role" in refused.err
