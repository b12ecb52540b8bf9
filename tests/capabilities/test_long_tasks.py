import json
import re

import pytest
from support.agents import last_result, of_type, serving

from callwright import Agent, Limits, Model, Price, Router, ToolSearch, errors, tool
from callwright import events as ev
from callwright.record.history import request_at
from callwright.testing import Call, Failure, ScriptedModel, ScriptedServer

PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)


def orders():
    return {"items": [{"id": n, "状态": "open" if n % 2 else "done"} for n in range(5000)]}


def test_large_json_is_previewed_paged_queried_and_passed_by_reference():
    def total(ids: list[int]) -> int:
        return sum(ids)

    query = "items[?\"状态\"=='open'].id"
    script = [
        Call("orders", id="o"),
        [
            Call("read_result", {"id": "o", "query": "length(items)"}),
            Call("read_result", {"id": "o", "query": "items", "start": 4000}),
            Call("read_result", {"id": "o", "query": "items[?"}),
            Call("total", {"ids": {"$result": "o", "query": query}}),
            Call("total", {"ids": json.dumps({"$result": "o", "query": "nothing"})}),
            Call("total", {"ids": {"$result": "other"}}),
        ],
        "ok",
    ]
    with serving(script, tools=[orders, total]) as (agent, server):
        result = agent.run("go")
    preview, length, page, bad_query, summed, no_match, no_id = server.requests[-1].results
    assert "list of 5,000" in preview and len(preview) < 1000
    assert (length, summed) == ("5000", str(2500**2))
    assert page.startswith('[{"id":4000,') and "Continue with start=" in page
    assert "JMESPath" in bad_query and "matches nothing" in no_match and "'other'" in no_id
    assert json.loads(result.messages[2]["content"]) == orders()
    assert (
        "read_result" not in server.requests[0].tools and "read_result" in server.requests[1].tools
    )


def test_large_text_can_be_read_whole_in_pages_or_searched():
    text = "".join(f"第{n}行 filler text\n" for n in range(3000)) + "the needle is here"
    pages = []

    def script(request):
        if not request.results:
            return Call("dump", id="d")
        if len(request.results) > 1:
            page, _, position = request.results[-1].rpartition("\n[")
            pages.append(page)
            if "Continue" not in position:
                return "ok"
        return Call("read_result", {"id": "d", "start": len("".join(pages))})

    tools = [tool(lambda: text, name="dump")]
    Agent(ScriptedModel(script), tools=tools).run("go")
    assert "".join(pages) == text
    search = [
        Call("dump", id="d"),
        Call("read_result", {"id": "d", "query": "needle"}),
        last_result,
    ]
    assert "the needle is here" in Agent(ScriptedModel(search), tools=tools).run("go").text


def test_half_a_megabyte_fits_a_small_model():
    small = {"context_window": 32_000}
    tools = [tool(lambda: "x" * 500_000, name="dump")]
    with serving([Call("dump"), last_result], tools=tools, server=small, model=small) as (agent, _):
        assert "500,000 characters" in agent.run("go").text


def busy_script(rounds, summaries):
    made = []

    def script(request):
        if "You condense" in str(request.messages[0]["content"]):
            summaries.append(request)
            return "Many items were saved."
        made.append(1)
        return Call("save", {"n": len(made)}) if len(made) <= rounds else "finished"

    return script


def save(n: int) -> str:
    return f"saved {n} " + "detail " * 60


@pytest.mark.parametrize("name", ["m", "claude-sonnet-5-6", "gpt-6-astra"])
def test_compaction_masks_then_summarises_and_keeps_what_matters(name):
    summaries, small = [], {"context_window": 4000}
    settings = {"tools": [save], "instructions": "Be exact", "limits": Limits(steps=None)}
    with serving(busy_script(150, summaries), name=name, server=small, model=small, **settings) as (
        agent,
        server,
    ):
        events = list(agent.stream("archive everything"))
    compactions = of_type(events, ev.Compacted)
    assert events[-1].result.text == "finished"
    assert not compactions[0].messages and summaries and len(compactions) < 25
    system, opening = server.requests[-1].messages[:2]
    assert system["content"] == "Be exact"
    assert all(s in opening["content"] for s in ("archive everything", "Many items", "save({"))
    assert len(events[-1].result.messages) == 302


def test_the_record_shows_exactly_what_was_sent(tmp_path):
    small = {"context_window": 3000}
    settings = {"tools": [save], "journal": tmp_path / "j.db", "instructions": "Hi"}
    with serving(busy_script(45, []), model=small, **settings) as (agent, server):
        events = list(agent.stream("go", run_id="r"))
    assert any(event.messages for event in of_type(events, ev.Compacted))
    for asked, request in zip(of_type(events, ev.ModelAsked), server.requests, strict=True):
        sent = request_at(agent.setup.journal, "r", asked.seq)
        assert (sent["messages"], sent["tools"]) == (
            request.messages,
            request.body.get("tools", []),
        )


@pytest.mark.parametrize("provider", ["dashscope", "openai", "gemini", "llamacpp"])
def test_context_too_long_compacts_and_retries(provider):
    cheap = ScriptedModel(lambda _: "A summary.")
    with ScriptedServer(busy_script(45, []), context_window=2500, provider=provider) as server:
        model = Model(f"{provider}:m", base_url=server.url, context_window=100_000)
        assert Agent(model, tools=[save], summarizer=cheap).run("go").text == "finished"
    assert model.context_window == 2500 and cheap.requests and len(server.refusals) <= 1


def test_a_prompt_that_can_never_fit_is_an_error():
    with pytest.raises(errors.ContextTooLong):
        Agent(ScriptedModel(["never"], context_window=500)).run("word " * 2000)


def many_tools():
    tools = [tool(lambda: 0, name=f"t{n}", description=f"Gadget number {n}") for n in range(200)]
    return [
        *tools,
        tool(lambda: "晴", name="weather", description="查询城市的天气"),
        tool(lambda: "sent", name="mail", description="Send an email"),
    ]


def test_many_tools_are_searched_and_found_ones_stay():
    script = [
        Call("find_tools", {"query": "email"}),
        Call("mail"),
        Call("weather"),
        "ok",
        "ok",
        "hi",
    ]
    with serving(script, tools=many_tools()) as (agent, server):
        agent.run("北京天气如何", conversation="c")
        agent.run("again", conversation="c")
        agent.run("hi")
    offered = [set(request.tools) - {"find_tools"} for request in server.requests]
    assert offered == [{"weather"}, *[{"weather", "mail"}] * 4, set()]


def test_tool_search_can_be_tuned_or_turned_off():
    for search, count in ((None, 30), (ToolSearch(offer=3), 4)):
        model = ScriptedModel(["ok"])
        Agent(model, tools=many_tools()[:30], tool_search=search).run("gadget")
        assert len(model.requests[0].tools) == count


def router(cheap_script=None):
    def model(name, script=None, **settings):
        return ScriptedModel(script or (lambda _: name), name, price=Price(1, 1), **settings)

    return Router(model("cheap", cheap_script, vision=False), model("flagship"), model("vision"))


@pytest.mark.parametrize(
    ("prompt", "files", "chosen"),
    [
        ("你好", (), "cheap"),
        ("证明素数有无穷多个", (), "flagship"),
        ("What is this?", [PNG], "vision"),
    ],
)
def test_the_router_chooses_and_says_why(prompt, files, chosen):
    events = list(Agent(router()).stream(prompt, files=files))
    (routed,) = of_type(events, ev.Routed)
    assert events[-1].result.text == routed.model == chosen and routed.reason


@pytest.mark.parametrize("trouble", [Call("invented"), "", Failure(402)])
def test_a_failing_cheap_model_hands_over(trouble):
    result = Agent(router(lambda _: trouble), tools=[save]).run("hi")
    assert result.text == "flagship" and result.usage_by_model["flagship"].cost > 0


def test_documents_arrive_as_text_and_long_ones_as_passages(tmp_path):
    (tmp_path / "笔记.md").write_text("会议在周五", encoding="utf-8-sig")
    long = "\n\n".join(f"Paragraph {n} about nothing much at all." for n in range(3000))
    files = [
        tmp_path / "笔记.md",
        ("long.txt", f"{long}\n\nThe code is 4711.\n\nZebras nap.".encode()),
    ]
    script = [Call("read_result", {"id": "long.txt", "query": "zebras"}), last_result]
    model = ScriptedModel(script, context_window=8000)
    assert "Zebras nap." in Agent(model).run("What is the code?", files=files).text
    assert all(s in model.requests[0].messages[0]["content"] for s in ("会议在周五", "4711"))
    with pytest.raises(errors.ConfigError, match=r"missing\.png"):
        Agent(model).run("go", files=[tmp_path / "missing.png"])


def test_a_first_request_that_a_summary_clipped_can_still_be_read(tmp_path):
    def script(request):
        system, last = request.messages[0]["content"], request.messages[-1]
        if system.startswith("You condense"):
            return "They chatted."
        if last["content"].endswith("What was the code?"):
            assert "K-7731" not in str(request.messages)
            (name,) = re.findall(r'read_result\(id="(\w+)"\) shows all', str(request.messages))
            return Call("read_result", {"id": name, "query": "code"})
        return last["content"] if last["role"] == "tool" else "Noted. " * 150

    def agent_for(server):
        return Agent(Model("m", base_url=server.url, context_window=4000), journal=tmp_path / "j")

    with ScriptedServer(script) as server:
        first = "Be polite. " * 200 + "\n\nThe code is K-7731.\n\n" + "Be brief. " * 200
        for prompt in (first, *["Go on. " * 100] * 12):
            agent_for(server).run(prompt, conversation="c")
        assert "K-7731" in agent_for(server).run("What was the code?", conversation="c").text
