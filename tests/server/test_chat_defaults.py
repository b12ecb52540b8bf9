"""A reply that passes a notice over, and the options of a chat request."""

import json
from typing import Literal

import openai
import pytest
from pydantic import BaseModel
from support.serving import SEND, assistant, pieces, site, then_report

from callwright.testing import Call, Reply

both_ways = pytest.mark.parametrize("stream", [False, True])


def send_unless_sent(request):
    return "Sent." if "sent to" in str(request.messages) else SEND


@both_ways
@pytest.mark.parametrize("after", [["yes?"], ["好的，发吧"], ["hm", "go on"]])
def test_another_reply_to_a_notice_leaves_one_approval(stream, after):
    with site(send_unless_sent) as s:
        first = s.said("write", stream=stream)
        second = s.said("write", assistant(first), *after, stream=stream)
        assert sorted(run.status for run in s.runs()) == ["paused", "stopped"]
        assert "cancelled" in s.said("write", assistant(first), "approve")
        assert s.said("write", assistant(first), *after, assistant(second), "approve") == "Sent."
        assert s.desk.sent == ["李雷"] and s.model.refusals == []


def test_the_next_run_knows_of_a_call_that_was_approved_elsewhere():
    with site(send_unless_sent) as s:
        notice = s.said("write")
        s.said("write", assistant(notice), "approve")
        assert s.said("write", assistant(notice), "go on") == "Sent."
        assert s.desk.sent == ["李雷"]


def test_only_its_owners_real_notice_withdraws_a_run():
    with site([SEND, "a", "b"], app={"tokens": ["none", "other"]}) as s:
        notice = s.said("write")
        s.said("write", assistant(notice.replace("李雷", "nobody")), "hm")
        s.said("write", assistant(notice), "hm", extra_headers={"Authorization": "Bearer other"})
        assert sorted(run.status for run in s.runs()) == ["done", "done", "paused"]


def answer(s, stream, **options):
    reply = s.ask("go", stream=stream, **options)
    if not stream:
        return reply.choices[0].message.content, reply.choices[0].finish_reason
    chunks = list(reply)
    return "".join(pieces(chunks)), chunks[-1].choices[0].finish_reason


@both_ways
@pytest.mark.parametrize("stop", ["END", ["two", "END", "absent"]])
def test_the_answer_ends_before_a_stop_word(stream, stop):
    with site([Reply("END of looking.", [Call("hold")]), "It is: END two"]) as s:
        s.desk.release.set()
        assert answer(s, stream, stop=stop) == ("It is: ", "stop")


@both_ways
@pytest.mark.parametrize("name", ["max_tokens", "max_completion_tokens"])
def test_the_answer_ends_at_the_token_limit_by_the_models_count(stream, name):
    with site(lambda _: Reply("word " * 90, usage={"input": 1, "output": 90})) as s:
        assert answer(s, stream, **{name: 5}) == ("word " * 5, "length")
        text, finish = answer(s, stream, **{name: 90})
        assert (text.strip(), finish) == (("word " * 90).strip(), "stop")


@both_ways
def test_a_notice_is_never_cut(stream):
    with site(then_report(SEND)) as s:
        notice, _ = answer(s, stream, max_tokens=3, stop="\n")
        assert s.said("go", assistant(notice), "approve") == "sent to 李雷"


def test_the_defaults_that_clients_send_are_taken():
    usual = {"temperature": 0.7, "top_p": 1, "n": 1, "stop": [], "logit_bias": {}, "user": "ann"}
    usual |= {"logprobs": False, "presence_penalty": 0, "tools": [], "modalities": ["text"]}
    with site(lambda _: "0123456789abcdef") as s:
        for limit in (None, -1, 4096):
            reply = s.ask("go", stream=True, max_tokens=limit, **usual)
            assert pieces(reply) == ["01234567", "89abcdef"]


@pytest.mark.parametrize(
    "option",
    [
        {"logprobs": True},
        {"logit_bias": {"1": -100}},
        {"modalities": ["text", "audio"]},
        {"web_search_options": {}},
        {"guided_choice": ["a", "b"]},
        {"stop": [1]},
        {"max_tokens": "five"},
    ],
)
def test_an_option_that_cannot_hold_is_refused(option):
    with site(["OK"]) as s, pytest.raises(openai.BadRequestError, match=next(iter(option))):
        s.ask("go", extra_body=option)


class Street(BaseModel):
    name: str
    next: "Street | None" = None


class Place(BaseModel):
    city: str
    size: Literal["big", "small"] = "big"
    streets: list[Street] = []


def form(schema):
    return {"type": "json_schema", "json_schema": {"name": "x", "strict": True, "schema": schema}}


@pytest.mark.parametrize(
    "schema",
    [
        {"type": "object", "properties": {"title": {"type": "string"}}, "required": ["title"]},
        {"properties": {"city": {"type": "integer"}}},
        {"properties": {"city": {"type": "string", "maxLength": 3}}},
        {"properties": {"size": {"enum": ["big"]}}},
        {"properties": {"city": {"type": "string"}}, "additionalProperties": False},
        {"properties": {"streets": {"items": {"required": ["number"]}}}},
        {"type": "array"},
        {"required": 5},
        "text",
    ],
)
def test_a_schema_that_the_answer_may_not_fit_is_refused_before_the_run(schema):
    with site([Call("final_answer", {"city": "x"})], output=Place) as s:
        with pytest.raises(openai.BadRequestError, match="response_format"):
            s.ask("go", response_format=form(schema))
        assert s.runs() == []


def test_the_agents_own_schema_is_met_strictly():
    with site([Call("final_answer", {"city": "x"})], output=Place) as s:
        messages = [{"role": "user", "content": "go"}]
        reply = s.client.chat.completions.parse(model="m", messages=messages, response_format=Place)
    assert json.loads(reply.choices[0].message.content) == Place(city="x").model_dump()


def test_a_wider_schema_and_one_that_is_no_object():
    with site([Call("final_answer", {"value": [1]})], output=list[int]) as s:
        schema = {"type": "array", "items": {"type": "number"}}
        assert s.said("go", response_format=form(schema)) == "[1]"
