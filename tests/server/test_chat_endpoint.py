import base64
import json

import httpx2
import openai
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel
from support.servers import running
from support.serving import SEND, assistant, pieces, site, then_report, user
from support.waiting import wait_for

from callwright import Agent, Hooks, Limits, Model, ToolError
from callwright import events as ev
from callwright.messages import Message, Usage
from callwright.server import create_app
from callwright.server.chat.narration import Narration
from callwright.testing import Call, Failure, Reply, ScriptedServer

both_ways = pytest.mark.parametrize("stream", [False, True])
PNG = base64.b64encode(b"\x89PNG....").decode()
HOLD = then_report(Call("hold"))


def test_history_and_system_text_reach_the_model_and_usage_comes_back():
    script = [Reply("你好！", usage={"input": 30, "output": 4, "cached": 8})]
    with site(script, instructions="Be kind.") as s:
        reply = s.ask({"role": "system", "content": "Be brief."}, "a", assistant("b"), "你好")
        sent = [m["content"] for m in s.model.requests[0].messages]
    assert sent == ["Be kind.\n\nBe brief.", "a", "b", "你好"]
    assert (reply.choices[0].message.content, reply.choices[0].finish_reason) == ("你好！", "stop")
    assert (reply.usage.total_tokens, reply.usage.prompt_tokens_details.cached_tokens) == (34, 8)
    assert reply.callwright["status"] == "done"


@pytest.mark.parametrize("on_disk", [False, True])
def test_a_stream_carries_each_delta_then_the_usage(on_disk, tmp_path):
    script = [Reply("Looking.", [Call("hold")], "Hmm."), "0123456789abcdefXYZ"]
    with site(script, app={"journal": tmp_path / "j.db"} if on_disk else {}) as s:
        stream = s.ask("go", stream=True, stream_options={"include_usage": True})
        chunks = [next(stream), next(stream)]  # By now it follows the run.
        s.desk.release.set()
        chunks += stream
    assert pieces(chunks) == ["Looking.", "\n\n01234567", "89abcdef", "XYZ"]
    assert chunks[1].choices[0].delta.reasoning_content == "Hmm."
    assert chunks[-2].choices[0].finish_reason == "stop"
    assert chunks[-1].choices == [] and chunks[-1].usage.total_tokens > 0


def test_a_reply_that_ended_before_it_was_followed_keeps_its_reasoning():
    replied = ev.ModelReplied("#1", "m", Message("assistant", "Hi.", reasoning="Hmm."), Usage(), 0)
    events = [replied, ev.ReasoningDelta("Hmm."), replied, replied]
    assert list(map(Narration().thought, events)) == ["Hmm.", "Hmm.", "", "Hmm."]


def test_models_are_the_agents():
    with ScriptedServer(lambda request: request.messages[0]["content"]) as model:
        agents = [
            Agent(Model("m", base_url=model.url), name=name, instructions=f"I am {name}")
            for name in ("ops", "助手")
        ]
        with (
            running(create_app(agents, journal=":memory:")) as url,
            openai.OpenAI(base_url=f"{url}/v1", api_key="none") as client,
        ):
            assert [m.id for m in client.models.list()] == ["ops", "助手"]
            assert client.models.retrieve("助手").id == "助手"
            reply = client.chat.completions.create(model="助手", messages=[user("who?")])
            assert reply.choices[0].message.content == "I am 助手"
            with pytest.raises(openai.NotFoundError, match="Choose from: ops, 助手"):
                client.chat.completions.create(model="gpt", messages=[user("who?")])


def test_a_retried_model_request_is_not_streamed_twice():
    text = "The same long answer, both times over."
    with site([Reply(text, cut=4), text]) as s:
        assert s.said("go", stream=True) == text
        assert len(s.model.requests) == 2


attempts = st.lists(st.text("ab", min_size=1, max_size=3), max_size=4)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(attempts, max_size=3), attempts.filter(bool), st.integers(0, 4))
def test_a_stream_always_ends_with_the_whole_answer(broken, last, heard):
    answer, narration = "".join(last), Narration()
    events = [e for a in broken for e in (*map(ev.TextDelta, a), ev.Retrying("", "", ""))]
    events += map(ev.TextDelta, last[:heard])
    events.append(ev.ModelReplied("", "", Message("assistant", answer), Usage(), 0))
    sent = "".join(map(narration.add, events)) + narration.conclude(answer)
    assert sent.split("\n\n")[-1] == answer
    if all(answer.startswith("".join(attempt)) for attempt in broken):
        assert sent == answer


def test_an_answer_that_a_hook_refuses_is_never_streamed():
    def check(text):
        if "secret" in text:
            raise ToolError("Leave that out.")

    with site(["the secret", "nothing"], hooks=Hooks(before_answer=check)) as s:
        assert s.said("go", stream=True) == "nothing"


@both_ways
def test_typed_output_is_json(stream):
    class City(BaseModel):
        name: str

    with site([Call("final_answer", {"name": "吉林"})], output=City) as s:
        text = s.said("go", stream=stream, response_format={"type": "json_object"})
    assert json.loads(text) == {"name": "吉林"}


def test_a_limit_is_reported_as_length():
    with site([Call("hold"), "Not finished."], limits=Limits(steps=1)) as s:
        s.desk.release.set()
        reply = s.ask("go")
    assert (reply.choices[0].finish_reason, reply.callwright["reason"]) == ("length", "steps")


@both_ways
@pytest.mark.parametrize(("word", "sent"), [(" Approve.", ["李雷"]), ("拒绝", [])])
def test_the_next_message_decides_and_repeating_it_does_nothing(stream, word, sent):
    with site(then_report(SEND)) as s:
        notice = s.said("write", stream=stream)
        assert 'send {"to":"李雷"}' in notice and s.desk.sent == []
        answers = {s.said("write", assistant(notice), word, stream=stream) for _ in range(2)}
        assert s.desk.sent == sent and len(s.runs()) == 1
        assert answers == {"sent to 李雷" if sent else "Not run: the user denied this call."}


def test_an_old_approval_does_not_answer_a_later_call():
    with site([SEND, Call("send", {"to": "韩梅梅"})]) as s:
        notice = s.said("write")
        for _ in range(2):
            reply = s.ask("write", assistant(notice), "批准")
            assert reply.callwright["pending"][0]["arguments"] == {"to": "韩梅梅"}
        assert s.desk.sent == ["李雷"]


def test_approval_needs_the_real_notice_and_the_same_owner():
    with site(then_report(SEND), app={"tokens": ["none", "other"]}) as s:
        notice = s.said("write")
        with pytest.raises(openai.ConflictError, match="Nothing was run"):
            s.said("write", assistant(notice.replace("李雷", "nobody")), "approve")
        with pytest.raises(openai.NotFoundError):
            other = {"Authorization": "Bearer other"}
            s.said("write", assistant(notice), "approve", extra_headers=other)
        assert s.desk.sent == []


def test_arguments_cannot_break_out_of_the_notice():
    with site([Call("send", {"to": "a\n```\n\u202eb"})]) as s:
        notice = s.said("write")
    assert notice.count("```") == 2 and "\u202e" not in notice


@both_ways
def test_a_failed_run_is_not_started_again_by_the_client(stream):
    with site([Call("hold"), Failure(401, "bad key")]) as s:
        s.desk.release.set()
        with pytest.raises(openai.APIError, match="bad key") as caught:
            s.said("go", stream=stream)
        assert [run.status for run in s.runs()] == ["failed"]
    assert caught.value.code == "AuthError" and (stream or caught.value.status_code == 502)


def test_a_client_that_times_out_and_retries_rejoins_its_run():
    with site(HOLD) as s:
        tries = []

        def count(request):
            tries.append(request)
            if s.desk.entered.is_set() and len(tries) > 1:
                request.extensions["timeout"]["read"] = 60
                s.desk.release.set()

        s.http.event_hooks["request"].append(count)
        patient = s.client.with_options(timeout=httpx2.Timeout(60, read=0.3), max_retries=20)
        reply = patient.chat.completions.create(model="agent", messages=[user("go")])
        assert reply.choices[0].message.content == "released"
        assert len(tries) > 1 and len(s.runs()) == 1
        s.said("go", extra_headers={"x-stainless-retry-count": "1"})
        assert len(s.runs()) == 1  # That answer was sent, but may not have arrived.


@both_ways
def test_an_idempotency_key_carries_a_failed_run_on_and_replays_a_finished_one(stream):
    with site([Call("hold"), Failure(401), "Done."]) as s:
        s.desk.release.set()
        keyed = {"extra_headers": {"Idempotency-Key": "k1"}, "stream": stream}
        with pytest.raises(openai.APIError):
            s.said("go", **keyed)
        assert s.said("go", **keyed) == s.said("go", **keyed) == "Done."
        assert len(s.desk.finished) == 1
        with pytest.raises(openai.ConflictError, match="another prompt"):
            s.said("something else", **keyed)


def test_closing_a_stream_cancels_the_run_but_not_its_call_in_progress():
    with site([Call("hold"), Reply("Too late.", delay=60)]) as s:
        with s.ask("go", stream=True):
            assert s.desk.entered.wait(60)
        s.http.get("/health")
        s.desk.release.set()
        wait_for(lambda: s.runs()[0].reason == "cancelled")
        assert len(s.desk.finished) == 1


def test_runs_beyond_the_limit_get_429_until_there_is_room():
    with site(HOLD, app={"max_runs": 1}) as s:
        first = s.ask("go", stream=True)
        refused = s.http.post("/v1/chat/completions", json={"messages": [user("go")]})
        assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")
        s.desk.release.set()
        assert "".join(pieces(first)) == s.said("go") == "released"


def test_images_go_to_the_model_and_documents_are_read():
    note = base64.b64encode("会议在三点".encode()).decode()
    parts = [
        {"type": "text", "text": "When?"},
        {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{PNG}"}},
        {"type": "file", "file": {"filename": "../a.txt", "file_data": note}},
    ]
    with site(["OK"]) as s:
        s.said(user(parts))
        image, text = s.model.requests[0].messages[-1]["content"]
    assert image["image_url"]["url"].endswith(PNG)
    assert text["text"] == 'When?\n\n<file name="a.txt">\n会议在三点\n</file>'


def test_no_part_reads_a_local_file_or_fetches_a_private_address(tmp_path):
    (path := tmp_path / "private.txt").write_text("private")
    with site([]) as s:
        for address in (str(path), path.as_uri(), f"{s.model.url}/a.png"):
            for kind, inner in {
                "image_url": {"url": address},
                "video_url": address,
                "input_audio": {"data": address, "format": "wav"},
                "file": {"file_data": address},
            }.items():
                if (kind, address) == ("file", str(path)):
                    inner["file_data"] += " !"  # Lest the path happen to be base64.
                tool_result = {"role": "tool", "content": [{"type": kind, kind: inner}]}
                with pytest.raises(openai.BadRequestError) as caught:
                    s.said(tool_result, "look")
                assert ("private or local" in str(caught.value)) == address.startswith("http")
        assert s.runs() == [] and s.model.requests == []


def test_bad_requests_are_told_why():
    hello = {"messages": [user("hello")]}
    cases = [
        (b"{", "not JSON"),
        ('{"messages": "你好"}'.encode("gbk"), "UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        (b"[]", "one JSON object"),
        ({}, "messages is a list"),
        ({"messages": [user("")] * 10_001}, "1 to 10,000"),
        ({"messages": [user(" ")]}, "prompt is empty"),
        ({"messages": ["hello"]}, "Message 1 cannot be read"),
        ({"messages": [{"role": "king", "content": "x"}]}, "'king' is unknown"),
        ({"messages": [user([{"type": "file", "file": {"file_id": "f"}}])]}, "file_data"),
        (hello | {"n": 2}, "one answer"),
        (hello | {"stream": "false"}, "true or false"),
        (hello | {"tool_choice": "required"}, "its own tools"),
        (hello | {"response_format": {"type": "yaml"}}, "has a type"),
    ]
    with site([]) as s:
        for body, cause in cases:
            content = body if isinstance(body, bytes) else json.dumps(body)
            response = s.http.post("/v1/chat/completions", content=content)
            assert response.status_code == 400 and cause in response.json()["error"]["message"]


def test_no_body_causes_a_server_error():
    words = ["text", "file", "image_url", "input_audio", "data:,", "approve", "\ud800", ""]
    keys = st.sampled_from(["type", "url", "file_data", "data", "function", "name", *words[:4]])
    junk = st.recursive(
        st.sampled_from([None, 1, True, *words]),
        lambda inner: st.lists(inner, max_size=2) | st.dictionaries(keys, inner, max_size=3),
        max_leaves=5,
    )
    part = st.sampled_from(words[:4]).flatmap(lambda k: junk.map(lambda v: {"type": k, k: v}))
    message = st.fixed_dictionaries(
        {"role": st.sampled_from(["user", "assistant", "tool", "system", []])},
        optional={"content": junk | st.lists(part, max_size=2), "tool_calls": junk},
    )
    with site(lambda request: "OK") as s:

        @settings(max_examples=100, derandomize=True, deadline=None)
        @given(st.lists(message | junk, max_size=3))
        def check(messages):
            body = json.dumps({"messages": messages})
            assert s.http.post("/v1/chat/completions", content=body).status_code in (200, 400)

        check()
