"""Questions, and calls with approvers, through each protocol's official client."""

import asyncio
import json
from types import SimpleNamespace

import httpx2
import openai
import pytest
from a2a.helpers import get_message_text
from mcp import Client, types
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import MCPError
from support.a2a_sdk import VERSIONS, Official, answer, fold, message, state
from support.owners import obedient
from support.servers import running
from support.waiting import wait_for

from callwright import A2A, Agent, Caller, Host, Injected, events, tool
from callwright.remote.a2a_parts import data_part, read_data
from callwright.server import create_app
from callwright.testing import Call, ScriptedModel
from callwright.toolkit import ask_user

TOKENS = {Caller("ann"): "token-of-ann", Caller("maria", "manager"): "token-of-maria"}
TLS = httpx2.create_ssl_context()


def prompt(*calls):
    return json.dumps(calls, ensure_ascii=False)


def through_helper(*calls):
    return ["helper", {"task": prompt(*calls)}]


WHICH = ["ask_user", {"question": "哪个订单？", "choices": ["茶壶", "台灯"]}]
WORDED = "哪个订单？\n\n1. 茶壶\n2. 台灯"
NIGHTS = ["ask_user", {"question": "How long?", "choices": ["2 nights", "3 nights"]}]
WHY = ["ask_user", {"question": "Why?"}]
SEND, REFUND = ["send", {"text": "你好"}], ["refund", {"order": "A17"}]
questions = pytest.mark.parametrize(
    "call, shown, typed, taken",
    [
        pytest.param(WHICH, WORDED, "２。", "台灯", id="a number"),
        pytest.param(WHICH, WORDED, "都不是，是水壶", "都不是，是水壶", id="no choice"),
        pytest.param(NIGHTS, "How long?\n\n- 2 nights\n- 3 nights", "2", "2", id="digits"),
        pytest.param(WHY, "Why?", "no", "no", id="a no"),
        pytest.param(through_helper(WHICH), WORDED, "1", "茶壶", id="from a sub-agent"),
    ],
)
refunds = pytest.mark.parametrize(
    "call", [REFUND, through_helper(REFUND)], ids=["own", "sub-agent"]
)


@tool(approval=True)
def send(text: str) -> str:
    return "sent"


@tool(approvers=["manager"])
def refund(order: str) -> str:
    return "refunded"


def is_staff(caller: Injected[Caller]) -> bool:
    return caller.owner == "maria"


@tool(when=is_staff)
def close_account(caller: Injected[Caller]) -> str:
    return f"closed by {caller.owner}"


@pytest.fixture(scope="module")
def server():
    helper = obedient(ask_user, refund, name="helper")
    host = Host(obedient(ask_user, send, refund, helper, context=Caller), journal=":memory:")
    app = create_app(host, tools=[close_account, refund], tokens=TOKENS)
    with running(app) as url, httpx2.Client(base_url=url, timeout=60, trust_env=False) as http:

        def latest():
            return host.runs.get(host.runs.list(limit=1)[0].run_id)

        def ran():
            started = (e.name for e in latest().events if isinstance(e, events.CallStarted))
            return [name for name in started if name not in ("ask_user", "helper")]

        def manager_approves():
            """On the page. It returns once the run has come to rest again."""
            run = latest()
            http.post(
                "/api/decide",
                params={"run": run.run_id},
                json={"approve": {call.id: None for call in run.pending if call.approvers}},
                headers={"Authorization": "Bearer token-of-maria"},
            ).raise_for_status()
            wait_for(lambda: latest().status != "running")

        def answer_on_page(text):
            run = latest()
            http.post(
                "/api/decide",
                params={"run": run.run_id},
                json={"results": {run.pending[0].id: text}},
                headers={"Authorization": "Bearer token-of-ann"},
            ).raise_for_status()
            wait_for(lambda: latest().status != "running")

        yield SimpleNamespace(
            answer_on_page=answer_on_page,
            url=url,
            runs=host.runs,
            openai=openai.OpenAI(base_url=f"{url}/v1", api_key="token-of-ann", http_client=http),
            latest=latest,
            ran=ran,
            manager_approves=manager_approves,
        )


@pytest.fixture(params=[False, True], ids=["whole", "streamed"])
def say(request, server):
    """A chat window, which sends the whole chat with each message."""
    messages = []

    def say(content):
        messages.append({"role": "user", "content": content})
        create = server.openai.chat.completions.create
        reply = create(model="agent", messages=messages, stream=request.param)
        if request.param:
            text = "".join(chunk.choices[0].delta.content or "" for chunk in reply)
        else:
            text = reply.choices[0].message.content
        messages.append({"role": "assistant", "content": text})
        return text

    return say


@questions
def test_a_chat_answers_a_question_with_its_next_message(server, say, call, shown, typed, taken):
    assert say(prompt(call)).startswith(f"{shown}\n\n(run ")
    assert say(typed) == taken
    assert [decision.by for decision in server.latest().decisions] == ["ann"]


def test_a_chat_asks_one_question_at_a_time_and_then_for_approval(server, say):
    first = say(prompt(SEND, WHY, WHICH, REFUND))
    assert first.startswith("Why?") and "send" not in first
    assert say("yes").startswith(WORDED)
    third = say("1")
    assert 'send {"text":"你好"}' in third and "refund" not in third and server.ran() == []
    assert say("批准").startswith("Waiting for approval by") and server.ran() == ["send"]
    server.manager_approves()
    assert say("好了吗？") == "sent\nyes\n茶壶\nrefunded"


def test_a_chat_can_answer_after_the_approver_has_decided(server, say):
    say(prompt(REFUND, WHICH))
    server.manager_approves()
    assert say("2") == "refunded\n台灯"


def test_a_chats_reply_to_a_question_answered_elsewhere_gets_the_present_state(server, say):
    say(prompt(WHY, SEND))
    server.answer_on_page("Because.")
    assert 'send {"text":"你好"}' in say("ok") and server.ran() == []
    assert say("ok") == "Because.\nsent"


def test_an_answer_with_a_file_cancels_the_run_and_starts_another(server, say):
    say(prompt(WHICH))
    asked = server.latest().run_id
    file = {"filename": "订单.txt", "file_data": "data:text/plain;base64,QTE3"}
    say([{"type": "text", "text": "这个"}, {"type": "file", "file": file}])
    assert server.runs.get(asked).reason == "cancelled" and server.latest().run_id != asked


@refunds
def test_a_chat_waits_for_the_approver_whatever_its_user_says(server, say, call):
    notice = say(prompt(call))
    assert "manager" in notice and 'refund {"order":"A17"}' in notice
    assert say("yes") == say("Hello?") == notice and server.ran() == []
    server.manager_approves()
    assert say("And now?") == "refunded" and server.ran() == ["refund"]


def test_a_no_in_a_chat_withdraws_a_call_from_its_approver(server, say):
    say(prompt(REFUND))
    assert "cancelled" in say("不要")
    assert (server.latest().status, server.latest().pending, server.ran()) == ("stopped", [], [])


def test_a_no_that_comes_after_the_approval_says_what_happened(server, say):
    say(prompt(REFUND))
    server.manager_approves()
    assert say("no") == "refunded" and server.latest().status == "done"


def over_mcp(server, work, user="ann", **options):
    async def main():
        headers = {"Authorization": f"Bearer token-of-{user}"}
        async with (
            httpx2.AsyncClient(headers=headers, verify=TLS, timeout=60, trust_env=False) as http,
            Client(streamable_http_client(f"{server.url}/mcp", http_client=http), **options) as mcp,
        ):
            try:
                return await work(mcp)
            except MCPError as error:
                return error

    return asyncio.run(main())


def task(server, *calls, **options):
    result = over_mcp(
        server, lambda mcp: mcp.call_tool("agent", {"task": prompt(*calls)}), **options
    )
    return result.is_error, result.content[0].text


def filling(asked, action="accept", **content):
    async def fill(context, form):
        asked.append(form.message)
        return types.ElicitResult(action=action, content=content or None)

    return {"elicitation_callback": fill}


@questions
def test_mcp_elicits_an_answer(server, call, shown, typed, taken):
    assert task(server, call, **filling(asked := [], answer=typed)) == (False, taken)
    assert asked == [shown]


def test_an_elicitation_that_was_answered_elsewhere_gets_the_runs_answer(server):
    async def fill(context, form):
        await asyncio.to_thread(server.answer_on_page, "Because.")
        return types.ElicitResult(action="accept", content={"answer": "done"})

    assert task(server, WHY, elicitation_callback=fill) == (False, "Because.")


@pytest.mark.parametrize("action, content", [("decline", {}), ("accept", {"answer": " "})])
def test_an_elicitation_with_no_answer_denies_the_question(server, action, content):
    is_error, _ = task(server, WHY, **filling([], action, **content))
    assert not is_error and [each.verdict for each in server.latest().decisions] == ["deny"]


@pytest.mark.parametrize("approve, ran", [(True, ["send"]), (False, [])])
def test_mcp_asks_a_question_and_an_approval_in_a_form_each(server, approve, ran):
    _, text = task(server, WHY, SEND, **filling(asked := [], answer="yes", approve=approve))
    assert text.startswith("yes\n") and server.ran() == ran
    assert len(asked) == 2 and "Why?" in asked


@pytest.mark.parametrize("options", [{}, {"mode": "legacy", **filling([], answer="1")}])
def test_an_mcp_client_that_cannot_be_asked_gets_the_question_as_an_error(server, options):
    is_error, text = task(server, WHICH, **options)
    assert is_error and WORDED in text and server.latest().run_id in text
    assert (server.latest().status, server.latest().reason) == ("paused", "question")


@refunds
@pytest.mark.parametrize("elicits", [True, False])
def test_mcp_never_puts_an_approvers_call_to_the_caller(server, call, elicits):
    options = filling(asked := [], approve=True)
    is_error, text = task(server, call, **options if elicits else {})
    assert is_error and "approval by manager" in text and asked == server.ran() == []
    server.manager_approves()
    assert server.latest().text == "refunded"


def test_a_direct_call_that_has_approvers_is_cancelled_even_for_one_of_them(server):
    options = filling(asked := [], approve=True)
    result = over_mcp(server, lambda mcp: mcp.call_tool(*REFUND), "maria", **options)
    assert result.is_error and "approval by manager" in result.content[0].text
    assert server.latest().reason == "cancelled" and asked == server.ran() == []


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_direct_tool_exists_only_for_those_it_is_offered_to(server, mode):
    async def work(mcp):
        listed = [each.name for each in (await mcp.list_tools()).tools]
        try:
            return "close_account" in listed, (await mcp.call_tool("close_account")).content[0].text
        except MCPError as error:
            return "close_account" in listed, str(error)

    assert over_mcp(server, work, "maria", mode=mode) == (True, "closed by maria")
    before = server.latest().run_id
    assert over_mcp(server, work, mode=mode) == (False, "There is no tool 'close_account'.")
    assert server.latest().run_id == before


@pytest.fixture(params=VERSIONS)
def a2a(request, server):
    return Official(f"{server.url}/a2a/agent", request.param, "token-of-ann")


def asks(task):
    assert state(task) == "input_required"
    return get_message_text(task.status.message)


@questions
def test_an_a2a_task_asks_and_takes_text(a2a, call, shown, typed, taken):
    waiting = fold(a2a.stream(message(prompt(call))))
    assert asks(waiting) == shown and not waiting.status.message.extensions
    assert answer(a2a.send(message(typed, task_id=waiting.id))) == taken


def test_a_yes_to_an_a2a_question_approves_nothing_even_if_sent_again(server, a2a):
    waiting = a2a.send(message(prompt(SEND, WHY)))
    assert asks(waiting) == "Why?"
    for _ in range(2):
        assert "send(" in asks(a2a.send(message("yes", id="same", task_id=waiting.id)))
    assert server.ran() == []
    assert answer(a2a.send(message("yes", task_id=waiting.id))) == "sent\nyes"


def test_a2a_words_never_decide_what_their_sender_was_not_shown(server, a2a):
    waiting = a2a.send(message(prompt(WHY, SEND)))
    server.answer_on_page("Because.")
    for _ in range(2):
        assert "send(" in asks(a2a.send(message("ok", id="early", task_id=waiting.id)))
    assert server.ran() == []
    assert answer(a2a.send(message("ok", task_id=waiting.id))) == "Because.\nsent"


@pytest.mark.parametrize("look", ["get", "subscribe"])
def test_an_a2a_caller_who_has_looked_again_is_not_asked_twice(server, a2a, look):
    waiting = a2a.send(message(prompt(WHY, WHICH)))
    server.answer_on_page("Because.")
    assert asks(a2a.get(waiting.id) if look == "get" else fold(a2a.subscribe(waiting.id))) == WORDED
    assert answer(a2a.send(message("2", task_id=waiting.id))) == "Because.\n台灯"


def test_a_server_that_did_not_show_an_a2a_status_goes_by_the_record(tmp_path):
    agent = obedient(ask_user, send, refund, journal=tmp_path / "runs.db")

    def afresh(text, **ids):
        with running(create_app(agent)) as url:
            return Official(f"{url}/a2a/agent").send(message(text, **ids))

    task_id = afresh(prompt(WHY, WHICH, SEND)).id
    assert asks(afresh("Because.", task_id=task_id)) == WORDED
    paused = agent.resume(task_id)
    agent.resume(task_id, results={paused.pending[0].id: "台灯"})
    assert "send(" in asks(afresh("ok", task_id=task_id))


def test_an_a2a_question_is_still_answered_after_an_approver_has_decided(server, a2a):
    waiting = a2a.send(message(prompt(REFUND, WHICH)))
    server.manager_approves()
    assert answer(a2a.send(message("2", task_id=waiting.id))) == "refunded\n台灯"


def test_an_a2a_tasks_history_has_the_answer_and_not_the_approvers_decision(server, a2a):
    waiting = a2a.send(message(prompt(WHICH, REFUND)))
    a2a.send(message("2", task_id=waiting.id))
    server.manager_approves()
    history = [get_message_text(each) for each in a2a.get(waiting.id).history]
    assert history == [prompt(WHICH, REFUND), "台灯", "台灯\nrefunded"]


@refunds
def test_no_a2a_reply_decides_for_the_approver(server, a2a, call):
    waiting = a2a.send(message(prompt(call)))
    assert "approval by manager" in asks(waiting)
    assert read_data(waiting.status.message.parts) == [{"pending": []}]
    for reply in ("yes", data_part({"approve": [server.latest().pending[0].id]})):
        with pytest.raises(Exception, match="no reply can give"):
            a2a.send(message(reply, task_id=waiting.id))
    assert server.ran() == []
    server.manager_approves()
    assert answer(a2a.get(waiting.id)) == "refunded"


def calling(server, call, reply):
    """An agent that hands `call` to ours, and proposes `reply` if that asks something."""

    def script(request):
        if not request.results:
            return Call("agent", {"message": prompt(call)})
        if len(request.results) == 1 and "question" in (got := json.loads(request.results[0])):
            return Call("agent", {"message": reply, **{k: got[k] for k in ("thread", "question")}})
        return request.results[-1]

    remote = A2A(f"{server.url}/a2a/agent", token="token-of-ann")
    return Agent(ScriptedModel(script), tools=[remote])


@pytest.mark.parametrize("call", [WHICH, through_helper(WHICH)], ids=["own", "sub-agent"])
def test_our_a2a_tool_has_a_person_approve_the_answer_to_a_question(server, call):
    caller = calling(server, call, "1")
    (proposed,) = (paused := caller.run("Ask them.")).pending
    assert proposed.arguments["question"] == WORDED and server.latest().status == "paused"
    done = caller.resume(
        paused.run_id, approve={proposed.id: proposed.arguments | {"message": "2"}}
    )
    assert '"answer":"台灯"' in done.text


def test_our_a2a_tool_waits_for_the_approver_and_then_gets_the_answer(server):
    result = calling(server, REFUND, "yes").run("Ask them.")
    told = json.loads(result.text)
    assert result.pending == [] and "approval by manager" in told["waiting"]

    def follow_up(thread):
        script = [Call("agent", {"message": "yes", "thread": thread}), lambda r: r.results[-1]]
        remote = A2A(f"{server.url}/a2a/agent", token="token-of-ann")
        return json.loads(Agent(ScriptedModel(script), tools=[remote]).run("And now?").text)

    task = server.latest().run_id
    assert follow_up(told["thread"]) == follow_up(f"task:{task}") == told and server.ran() == []
    server.manager_approves()
    assert "refunded" in follow_up(told["thread"])["answer"]
    assert (server.latest().run_id, server.ran()) == (task, ["refund"])
