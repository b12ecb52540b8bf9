"""What goes back to the server: reasoning, paired calls and results, and the end of a loop."""

import asyncio
from itertools import count, permutations

import pytest
from pydantic import BaseModel
from support.faults import B7, chunk, fragment, play, shop, streamed

from callwright import Agent, CallwrightError, Limits, Model, tool
from callwright import events as ev
from callwright.errors import JournalError
from callwright.journal.memory import MemoryJournal
from callwright.journal.sqlite import SQLiteJournal
from callwright.run import driver
from callwright.testing import Call, Failure, Raw, Reply, ScriptedServer

THINKS = Reply(reasoning="need stock", calls=[Call(*B7)])
# A model's name, and the server that plays its provider.
SERVICES = {
    "deepseek-flash": "deepseek",
    "qwen3.8-max": "dashscope",
    "gemini-3.8-flash": "gemini",
    "claude-opus-5-5": None,
    "gpt-6.2-sol": "openai",
    "m": "vllm",
}


def thoughtful(request):
    answered = request.messages[-1]["role"] == "tool"
    return Reply(f"Done {len(request.messages)}.", reasoning="so") if answered else THINKS


def converse(name, journal, stream=True, **agent):
    """One run by a new agent and a new model, which know only what the journal holds."""
    with ScriptedServer(thoughtful, provider=SERVICES[name]) as server:
        model = Model(name, base_url=server.url, stream=stream)
        result = Agent(model, tools=shop([]), journal=journal, **agent).run("Go.", conversation="c")
    assert (result.status, server.refusals) == ("done", [])
    return server.requests


@pytest.mark.parametrize("name", SERVICES)
def test_reasoning_goes_back_also_after_a_reload(name, stream, tmp_path):
    before = converse(name, tmp_path / "runs.db", stream)[-1].messages[1]
    # Other instructions, because some signatures cover everything that came before.
    after = converse(name, tmp_path / "runs.db", stream, instructions="New.")[0].messages[2]
    assert after == before
    if name.startswith("gemini"):
        assert "skip" not in after["tool_calls"][0]["extra_content"]["google"]["thought_signature"]
    else:
        assert after["reasoning" if name == "m" else "reasoning_content"] == "need stock"


def test_a_conversation_moves_between_any_two_providers():
    for first, second in permutations(SERVICES, 2):
        journal = MemoryJournal()
        converse(first, journal)
        assert converse(second, journal)[0].results == ["ok"]


@pytest.mark.parametrize("given", ["reasoning_content", "reasoning"])
@pytest.mark.parametrize(
    ("name", "sent"), [("vllm:m", "reasoning"), ("deepseek:m", "reasoning_content")]
)
def test_reasoning_in_a_given_history_is_sent_under_this_servers_name(name, sent, given):
    turn = {"role": "assistant", "content": "Hi."}
    prompt = [
        {"role": "user", "content": "Hi"},
        turn | {given: "hm"},
        {"role": "user", "content": "So?"},
    ]
    assert play(["Done."], name=name, prompt=prompt).requests[0].messages[1] == turn | {sent: "hm"}


def test_sealed_reasoning_goes_back_whole():
    piece = {"type": "reasoning.text", "index": 0}
    sealed = {"type": "reasoning.encrypted", "index": 0, "data": "x"}
    reply = streamed(
        chunk(encrypted_content="ab", reasoning_details=[piece | {"text": "need "}]),
        chunk(encrypted_content="cd", reasoning_details=[piece | {"text": "it"}]),
        chunk(reasoning_details=[piece | {"signature": "s"}, sealed]),
        fragment("{}", "now", id="a"),
    )
    turn = play([reply, "Done."]).requests[1].messages[1]
    assert turn["encrypted_content"] == "abcd"
    assert turn["reasoning_details"] == [piece | {"text": "need it", "signature": "s"}, sealed]


def test_gemini_signs_only_the_first_of_parallel_calls():
    signed = {"google": {"thought_signature": "s"}}
    reply = streamed(fragment("", "now", extra_content=signed), fragment('{"a":1}', "add", 1))
    calls = play([reply, "Done."], name="gemini-3.8-flash").requests[1].messages[1]["tool_calls"]
    assert [call.get("extra_content") for call in calls] == [signed, None]


def test_redacted_thinking_keeps_its_place():
    blocks = [
        {"type": "redacted_thinking", "data": "x"},
        {"type": "text", "text": "So."},
        {"type": "redacted_thinking", "data": "y"},
        {"type": "tool_use", "id": "a", "name": "now", "input": {}},
    ]
    script = [Raw(body={"content": blocks, "stop_reason": "tool_use"}), "Done."]
    assert play(script, {"protocol": "anthropic"}).bodies[1]["messages"][1]["content"] == blocks


def test_the_phase_of_a_responses_message_goes_back():
    said = {"type": "message", "phase": "commentary", "content": [{"text": "So."}]}
    call = {"type": "function_call", "call_id": "a", "name": "now", "arguments": "{}"}
    played = play([Raw(body={"output": [said, call]}), "Done."], {"protocol": "responses"})
    assert played.bodies[1]["input"][1]["phase"] == "commentary"


@pytest.mark.parametrize("protocol", ["anthropic", "responses"])
def test_a_signature_that_is_no_longer_valid_is_left_out(protocol):
    stale = Failure(400, "Invalid `signature` in `thinking` block")
    played = play([THINKS, Call("now"), stale, "Done."], {"protocol": protocol})
    assert ["need stock" in str(body) for body in played.bodies] == [False, True, True, False]


def test_an_empty_reply_is_asked_for_again_in_other_words(wire):
    played = play([Call(*B7), "", Reply(" \n", reasoning="Hm."), "Done."], wire)
    assert (played.result.status, played.result.text, played.ran) == ("done", "Done.", [B7])
    assert len({str(body) for body in played.bodies}) == 4
    result = play(lambda _: "", wire).result
    assert (result.status, result.reason, result.usage.steps) == ("stopped", "empty_reply", 4)


class Report(BaseModel):
    count: int


def test_a_typed_answer_leaves_the_tools_free(wire):
    script = [Call(*B7), "There are three.", Call("final_answer", {"count": 3})]
    played = play(script, wire, output=Report)
    assert (played.ran, played.result.output) == ([B7], Report(count=3))
    assert ["tool_choice" in body for body in played.bodies] == [False, False, True]
    assert not any(body.keys() & {"response_format", "text"} for body in played.bodies)


def test_one_system_message_leads_and_later_ones_change_role(wire):
    said = [("system", "Be brief"), ("developer", "So far"), ("user", "hi"), ("system", "Late")]
    prompt = [{"role": role, "content": text} for role, text in said]
    system, *rest = play(["Done."], wire, prompt=prompt, instructions="Ours").requests[0].messages
    assert system == {"role": "system", "content": "Ours\n\nBe brief\n\nSo far"}
    assert [(m["role"], m["content"]) for m in rest] == [("user", "hi"), ("user", "Late")]


def test_a_damaged_history_is_made_acceptable_and_loses_nothing(wire):
    def calls(*ids):
        function = {"name": "add", "arguments": '{"a": 3,'}
        return {"role": "assistant", "tool_calls": [{"id": i, "function": function} for i in ids]}

    def result(id_):
        return {"role": "tool", "tool_call_id": id_, "content": f"result {id_}"}

    user = {"role": "user", "content": "Go."}
    prompt = [user, calls("b"), result("a"), result("b"), calls("b", ""), user]
    (request,) = play(["Done."], wire, prompt=prompt).requests
    assert request.results[0] == "result b" and "result a" in str(request.messages)
    assert ["outcome unknown" in text for text in request.results] == [False, True, True]


def test_compaction_never_parts_a_call_from_its_result(wire):
    numbers = count()

    async def page(n: int):
        return f"{n} " * 40

    def script(request):
        if "condense a conversation" in str(request.messages[0]):
            return "Summary."
        if (n := next(numbers)) == 10:
            return "Done."
        return Reply("Reading. " * 30, [Call("page", {"n": 3 * n + i}) for i in range(3)])

    played = play(script, wire, tools=[page], model={"context_window": 1500})
    assert played.result.text == "Done."
    assert any(event.messages for event in played.of(ev.Compacted))


def test_a_strategy_that_skips_a_call_is_stopped_before_the_request():
    async def careless(run):
        await run.turn()
        await run.turn()

    assert len(play([Call(*B7), "Done."], strategy=careless, fails=CallwrightError).requests) == 1


def test_a_conversation_goes_on_after_a_cancel_in_mid_call(wire, monkeypatch):
    monkeypatch.setattr(driver, "GRACE_SECONDS", 0.05)

    async def main(server):
        began = asyncio.Event()

        async def slow():
            began.set()
            await asyncio.Future()

        agent = Agent(Model("m", base_url=server.url, **wire), tools=[slow])
        running = asyncio.create_task(agent.arun("Go.", conversation="c"))
        await began.wait()
        running.cancel()
        await asyncio.wait([running])
        return await agent.arun("never mind", conversation="c")

    with ScriptedServer([Call("slow"), "Fine."]) as server:
        assert asyncio.run(main(server)).text == "Fine."
    assert "outcome unknown" in server.requests[1].results[0]


class Flaky(SQLiteJournal):
    failures = 1

    def append(self, run_id, lease, event, *, durable=False):
        if isinstance(event, ev.CallFinished) and self.failures:
            self.failures -= 1
            raise JournalError("The disk is busy.")
        super().append(run_id, lease, event, durable=durable)


def test_a_failed_write_is_repeated_and_its_tool_is_not(stream, tmp_path):
    ran = []

    @tool(approval=True)
    def refund():
        ran.append(1)
        return "refunded"

    journal = Flaky(str(tmp_path / "runs.db"))
    journal.patience = 60
    with ScriptedServer([Call("refund"), "Done."]) as server:
        model = Model("m", base_url=server.url, stream=stream)
        agent = Agent(model, tools=[refund], journal=journal)
        paused = agent.run("Go.")
        assert agent.resume(paused.run_id, approve=[paused.pending[0].id]).text == "Done."
    assert (ran, journal.failures, server.requests[1].results) == ([1], 0, ["refunded"])


def may_call(request):
    return request.tools and request.body.get("tool_choice") not in ("none", {"type": "none"})


def test_the_step_limit_holds_even_if_the_last_reply_calls_again(wire):
    played = play(
        lambda r: Reply("So far.", [Call("add", {"a": len(r.results)})]),
        wire,
        limits=Limits(steps=3),
    )
    assert (played.result.reason, played.result.text, len(played.ran)) == ("steps", "So far.", 3)
    assert [bool(may_call(request)) for request in played.requests] == [True, True, True, False]


def test_the_same_call_and_result_get_a_warning_and_then_a_stop(wire):
    played = play(lambda request: Call(*B7) if may_call(request) else "Stuck.", wire)
    assert (played.result.reason, played.result.text, len(played.ran)) == ("loop", "Stuck.", 4)
    assert "Do not repeat" in played.requests[2].messages[-1]["content"]


def test_two_calls_in_turn_are_a_loop_too():
    assert play(lambda r: Call("add", {"a": len(r.results) % 2})).result.reason == "loop"


def test_polling_whose_result_changes_goes_on(wire):
    progress = count()

    async def status():
        return next(progress)

    played = play([*[Call("status")] * 7, "Done."], wire, tools=[tool(status, repeatable=True)])
    assert (played.result.status, played.of(ev.Noted)) == ("done", [])


def test_dashscopes_own_loop_detector_ends_the_run_with_an_answer():
    script = [Call(*B7), Failure(400, "Repetitive tool calls detected"), "Stuck."]
    result = play(script, name="qwen3.8-max").result
    assert (result.reason, result.text) == ("loop", "Stuck.")
