import asyncio
import json

import httpx2
import pytest
from mcp import Client, types
from mcp.shared.exceptions import MCPError
from support.agents import serving
from support.serving import SEND, site, then_report
from support.waiting import wait_for

from callwright import Agent, Media, Model, ToolContext, tool
from callwright.remote.mcp import MCP
from callwright.testing import Call, Failure, ScriptedServer
from callwright.tools.questions import Question

both_revisions = pytest.mark.parametrize("mode", ["auto", "legacy"])


def connected(s, work, **options):
    async def main():
        async with Client(f"{s.url}/mcp", **options) as client:
            try:
                return await work(client)
            except MCPError as error:
                return error

    return asyncio.run(main())


def call(s, name, arguments=None, **options):
    return connected(s, lambda client: client.call_tool(name, arguments), **options)


def answering(action, content=None, asked=None):
    async def callback(context, params):
        if asked is not None:
            asked.append(params.message)
        return types.ElicitResult(action=action, content=content)

    return {"elicitation_callback": callback}


@tool(repeatable=True)
def divide(a: int, b: int = 1) -> dict:
    """做除法。"""
    return {"商": a / b}


@both_revisions
def test_tools_and_agents_are_listed_and_called(mode):
    with site(["你好"], app={"tools": [divide]}, instructions="Greets.") as s:
        listed = connected(s, lambda client: client.list_tools(), mode=mode).tools
        assert [(t.name, t.description, t.annotations.idempotent_hint) for t in listed] == [
            ("divide", "做除法。", True),
            ("agent", "Hand a task to agent.", False),
        ]
        assert listed[0].input_schema == divide.parameters
        assert call(s, "divide", {"a": "6", "b": 3}, mode=mode).structured_content == {"商": 2}
        assert call(s, "agent", {"task": "hi"}, mode=mode).content[0].text == "你好"
        assert [(run.agent, run.status) for run in s.runs()] == [
            ("agent", "done"),
            ("mcp-tools", "done"),
        ]


def test_errors_say_what_went_wrong():
    with site([Failure(401, "bad key")], app={"tools": [divide]}) as s:
        for name, arguments, cause in [
            ("divide", {"a": 1, "b": 0}, "ZeroDivisionError"),
            ("divide", {"a": "many"}, "integer"),
            ("agent", {}, "task"),
            ("agent", {"task": "hi"}, "bad key"),
        ]:
            result = call(s, name, arguments)
            assert result.is_error and cause in result.content[0].text
        for hidden in ("send", "read_result"):
            assert "There is no tool" in str(call(s, hidden))


@both_revisions
def test_awkward_results_arrive(mode):
    def odd() -> dict:
        return {"name": "a\udcffb", "ratio": float("nan")}

    def attached() -> list:
        link = Media("image/png", url="https://example.com/a.png")
        return ["x" * 200_000, Media.of(b"%PDF", "application/pdf", "报告.pdf"), link]

    with site([], app={"tools": [odd, attached]}) as s:
        assert call(s, "odd", mode=mode).structured_content == {"name": "a?b", "ratio": None}
        text, pdf, link = call(s, "attached", mode=mode).content
    assert (len(text.text), pdf.resource.blob, link.type) == (200_000, "JVBERg==", "resource_link")


@both_revisions
def test_progress_arrives_while_the_agent_works(mode):
    with site(then_report(Call("hold"))) as s:
        seen = []

        async def note(progress, total, message):
            seen.append((progress, message))
            if message == "holding":
                s.desk.release.set()

        connected(
            s, lambda c: c.call_tool("agent", {"task": "go"}, progress_callback=note), mode=mode
        )
    assert seen == [(1, "Calling hold"), (2, "holding")]


@pytest.mark.parametrize(
    ("name", "arguments"), [("send", {"to": "李雷"}), ("agent", {"task": "go"})]
)
def test_a_call_runs_only_on_an_explicit_yes(name, arguments):
    with site(then_report(SEND)) as s:
        for action, content in [
            ("decline", {"approve": True}),
            ("cancel", None),
            ("accept", {}),
            ("accept", {"approve": "false"}),
        ]:
            assert (
                "denied" in call(s, name, arguments, **answering(action, content)).content[0].text
            )
        assert s.desk.sent == []
        asked = []
        result = call(s, name, arguments, **answering("accept", {"approve": True}, asked))
        assert result.content[0].text == "sent to 李雷" and s.desk.sent == ["李雷"]
        assert len(asked) == 1 and 'send {"to":"李雷"}' in asked[0]


@pytest.mark.parametrize(
    "options", [{}, {"mode": "legacy", **answering("accept", {"approve": True})}]
)
def test_a_client_that_cannot_be_asked_runs_nothing(options):
    with site(then_report(SEND)) as s:
        direct = call(s, "send", {"to": "李雷"}, **options)
        delegated = call(s, "agent", {"task": "go"}, **options)
        paused, cancelled = s.runs()
        assert direct.is_error and "needs approval" in direct.content[0].text
        assert delegated.is_error and paused.id in delegated.content[0].text
        assert (paused.status, cancelled.reason, s.desk.sent) == ("paused", "cancelled", [])


def post(s, name, token="none", client=None, **params):
    meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}},
    }
    headers = {
        "mcp-protocol-version": "2026-07-28",
        "mcp-method": "tools/call",
        "mcp-name": name,
        "authorization": f"Bearer {token}",
    }
    params |= {"name": name, "_meta": meta}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    return (client or s.http).post("/mcp", json=body, headers=headers).json()["result"]


def test_an_answer_counts_once_for_its_own_owner_and_arguments():
    with site([], app={"tokens": ["none", "other"]}) as s:
        question = post(s, "send", arguments={"to": "李雷"})
        yes = {"action": "accept", "content": {"approve": True}}
        answer = {
            "requestState": question["requestState"],
            "inputResponses": dict.fromkeys(question["inputRequests"], yes),
        }
        assert "no run" in json.dumps(post(s, "send", "other", **answer))
        assert post(s, "send", requestState=question["requestState"]) == question
        assert s.desk.sent == []
        for _ in range(2):
            result = post(s, "send", arguments={"to": "someone else"}, **answer)
            assert result["content"][0]["text"] == "sent to 李雷"
        assert s.desk.sent == ["李雷"]


def test_a_caller_who_leaves_does_not_cut_a_call_short():
    with site([], app={"max_runs": 1}) as s:
        with httpx2.Client(base_url=s.url, timeout=httpx2.Timeout(60, read=0.2)) as hasty:
            while not s.desk.entered.is_set():
                try:
                    post(s, "hold", client=hasty)
                except httpx2.ReadTimeout:
                    continue
        assert "cannot take another run" in json.dumps(post(s, "hold"))
        s.desk.release.set()
        wait_for(lambda: not s.runs(status="running"))
        assert len(s.desk.finished) == 1


def test_one_callwright_uses_anothers_tools():
    with (
        site([], app={"tools": [divide], "tokens": "t"}) as s,
        MCP({"far": {"url": f"{s.url}/mcp", "headers": {"Authorization": "Bearer t"}}}) as far,
        ScriptedServer(then_report(Call("divide", {"a": 8, "b": 2}))) as model,
    ):
        assert Agent(Model("m", base_url=model.url), tools=[far]).run("8/2").text == '{"商":4.0}'


SEATS = {"type": "object", "properties": {"seats": {"type": "integer"}}, "required": ["seats"]}


def reserve(context: ToolContext) -> str:
    """Asks with a form, and then without one."""
    if (reply := context.reply) is None:
        raise Question("How many?", form=SEATS)
    if reply.declined:
        return "declined"
    if reply.state is None:
        raise Question("Where?", choices=["hall", "garden"], state=reply.answer)
    return f"{reply.state} {reply.answer}"


def test_a_tools_question_is_passed_on_with_its_form():
    schemas = []

    async def fill(context, params):
        schemas.append(params.requested_schema)
        content = {"seats": 2} if params.requested_schema == SEATS else {"answer": "2"}
        return types.ElicitResult(action="accept", content=content)

    with site(["unused"], app={"tools": [reserve]}) as s:
        assert (
            call(s, "reserve", elicitation_callback=fill).content[0].text == "{'seats': 2} garden"
        )
        assert call(s, "reserve", **answering("decline")).content[0].text == "declined"
        assert "How many?" in call(s, "reserve").content[0].text
    assert len(schemas) == 2


@pytest.mark.parametrize(
    ("made", "answers", "said", "sent"),
    [
        (SEND, ["Yes"], "sent to 李雷", ["李雷"]),
        (SEND, ["perhaps", "No"], "denied", []),
        (Call("agent", {"task": "Send it."}), ["Yes"], "sent to 李雷", ["李雷"]),
        (Call("reserve", {}), ["many", "3", "1"], "{'seats': 3} hall", []),
    ],
)
def test_the_user_of_a_callwright_client_decides(made, answers, said, sent):
    with (
        site(then_report(SEND), app={"tools": [reserve]} if made.name == "reserve" else {}) as s,
        MCP({"office": {"url": f"{s.url}/mcp"}}) as mcp,
        serving(then_report(made), tools=[mcp]) as (agent, _),
    ):
        result = agent.run("Write to 李雷.")
        for answer in answers:
            (asked,) = result.pending
            assert asked.question.startswith("The MCP server 'office' asks")
            assert not s.desk.sent
            result = agent.resume(result.run_id, results={asked.id: answer})
    assert said in result.text
    assert s.desk.sent == sent
