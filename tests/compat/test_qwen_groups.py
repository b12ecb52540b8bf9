"""`Router` and `GroupChat`. test_qwen_comparison.py has what they share with the real ones."""

import io
import re
from contextlib import contextmanager

import pytest
from support.qwen import ASK, llm_at, typed

from callwright import tool
from callwright.compat.qwen_agent.agents import Agent, Assistant, GroupChat, Router, UserAgent
from callwright.compat.qwen_agent.agents.user_agent import PENDING_USER_INPUT
from callwright.compat.qwen_agent.llm.schema import Message
from callwright.errors import ConfigError
from callwright.testing import Call, Reply, ScriptedServer

SEND = Call("send", {"n": 1})


class Member(Agent):
    """Says its description."""

    def _run(self, messages, **kwargs):
        self.heard = messages
        yield [Message("assistant", self.description or "Here.")]


def members(*names):
    return [Member(name=name) for name in names]


@contextmanager
def model(*script):
    with ScriptedServer(list(script)) as server:
        yield llm_at(server), server
        assert server.refusals == []


def sender(sent, **how):
    @tool(**how)
    def send(n: int) -> str:
        sent.append(n)
        return f"Receipt {len(sent)}."

    return send


def said(bot, messages=ASK, **options):
    """Who said what."""
    reply = typed(bot.run(messages, **options))
    return [(message.get("name"), message["content"]) for message in reply]


@pytest.mark.parametrize(
    ("written", "reply"),
    [
        ("Call: Anna", [("Anna", "Here.")]),
        ("**Call:** `anna`.", [("Anna", "Here.")]),
        ("Call：小明吧", [("小明", "Here.")]),
        ("One moment.\nCall: Anna\nReply: Made up.", [(None, "One moment."), ("Anna", "Here.")]),
        ("Call: Nobody", [("Ann", "Here.")]),
        ("Call:", [("Ann", "Here.")]),
        ("In a fire? Call: 119", [(None, "In a fire? Call: 119")]),
        ("Take vitamin C", [(None, "Take vitamin C")]),
    ],
)
def test_routing(written, reply):
    with model(written) as (llm, _):
        assert said(Router(llm=llm, agents=members("Ann", "Anna", "小明"))) == reply


def test_the_router_knows_who_answered_before():
    earlier = [{"role": "assistant", "name": name, "content": "Hi."} for name in ("a", "desk")]
    with model("Call: a") as (llm, server):
        bot = Router(llm=llm, name="desk", agents=members("a"))
        said(bot, [*ASK, earlier[0], *ASK, earlier[1], *ASK])
    sent = [message["content"] for message in server.requests[0].messages]
    assert sent[2::2] == ["Call: a\nReply: Hi.", "Hi."]
    assert [message.content for message in bot.agents[0].heard] == ["Go.", "Hi."] * 2 + ["Go."]


def test_what_the_router_did_is_not_done_again_by_its_agent():
    sent = []
    with model(SEND, "Call: a", SEND, "Done.") as (llm, _):
        bot = Router([sender(sent)], llm, agents=[Assistant([sender(sent)], llm, name="a")])
        reply = said(bot)
    assert sent == [1] and reply[1] == ("send", "Receipt 1.") and reply[-1] == ("a", "Done.")


@pytest.mark.parametrize(("repeatable", "runs"), [(False, [1, 2]), (True, [1, 2, 1])])
def test_a_later_turn_repeats_no_side_effect_but_a_new_request_may(repeatable, runs):
    sent = []
    both = Reply("Sending.", [SEND, Call("send", {"n": 2})], "Two.")
    with model(both, "Sent.", SEND, "Again.", SEND, "Anew.") as (llm, server):
        clerk = Assistant([sender(sent, repeatable=repeatable)], llm, name="a")
        chat = GroupChat([clerk, *members("b")], "round_robin")
        reply = chat.run_nonstream(ASK)
        assert sent == runs and ("Receipt 1." in server.requests[-1].results[-1]) != repeatable
        assert chat.agents[1].heard[0].content == "user: Go.\na: Sending.\na: Sent.\nb: "
        chat.run_nonstream([*ASK, *reply, *ASK], max_round=1)
    assert sent == [*runs, 1]


def test_a_member_may_insist_and_may_make_a_call_that_was_refused():
    ran = []

    def mail(to: str) -> str:
        ran.append(to)
        return "Sent."

    def insist(request):
        return Call("call_again", {"id": re.search(r'id="(.*?)"', request.results[-1])[1]})

    call = Call("mail", {"to": "bo@example.com"})
    with model(call, "To whom?", call, "Sent.", call, call, insist, "Twice.") as (llm, _):
        knows = Member(name="b", description="It is bo@example.com.")
        chat = GroupChat([Assistant([mail], llm, name="a"), knows], "round_robin")
        reply = chat.run_nonstream(ASK, max_round=5)
    results = [message["content"] for message in reply if message["role"] == "function"]
    assert "nobody gave" in results[0] and results[1] == "Sent." and "not run" in results[2]
    assert len(ran) == 2


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ("@Anna, @小明你好 and @Anna", ["Anna", "小明", "first"]),
        ("Anna, mail bo@Anna.com or @Annabel or @nobody", ["first", "Ann", "Anna"]),
    ],
)
def test_mentions(text, speakers):
    chat = GroupChat(members("first", "Ann", "Anna", "小明"), "round_robin")
    chat.agents[2].description = "I am @Anna."
    assert [name for name, _ in said(chat, [{"role": "user", "content": text}])] == speakers


@pytest.mark.parametrize(
    ("choice", "speakers"),
    [
        (Reply('Next: "B".', reasoning="Not a."), ["b"]),
        ("Nobody", ["a"]),
        ("[STOP].", []),
        ("stop", []),
    ],
)
def test_the_host_chooses(choice, speakers):
    with model(choice) as (llm, _):
        chat = GroupChat(members("a", "b"), llm=llm)
        assert [message.name for message in chat.run_nonstream([], max_round=1)] == speakers


def test_a_persons_turn_ends_the_run_and_its_marker_reaches_no_member():
    chat = GroupChat([*members("a"), UserAgent(name="Bo")], "round_robin")
    reply = chat.run_nonstream(ASK)
    assert reply[-1] == {"role": "user", "content": PENDING_USER_INPUT, "name": "Bo"}
    chat.run_nonstream([*ASK, *reply, {"role": "user", "name": "Bo", "content": "More."}])
    assert chat.agents[0].heard[-1].content == "Bo: More.\na: "


def test_a_config_and_the_users_files_reach_a_member(tmp_path):
    for name in ("known", "given"):
        (tmp_path / f"{name}.txt").write_text(f"The {name} text.")
    entry = {"name": "a", "instructions": "Rhyme.", "knowledge_files": [tmp_path / "known.txt"]}
    content = [{"text": "Go."}, {"file": str(tmp_path / "given.txt")}]
    with model("Done.") as (llm, server):
        chat = GroupChat({"background": "A pub.", "agents": [entry]}, "random", llm=llm)
        said(chat, [{"role": "user", "content": content}], max_round=1)
    told = str(server.requests[0].messages)
    assert all(text in told for text in ("A pub.", "Rhyme.", "known text", "given text"))


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        (lambda: Router(), "list of one or more"),
        (lambda: Router(agents=members(None)), "name="),
        (lambda: GroupChat(members("a", "a"), "random"), "Two agents are named 'a'"),
        (lambda: GroupChat(members("a"), "vote"), "round_robin"),
        (lambda: GroupChat(members("a")), "llm="),
        (lambda: GroupChat({"agents": [{"name": "a"}]}, "random"), "llm="),
        (lambda: GroupChat({"agents": ["a"]}), "each with a name"),
        (lambda: said(GroupChat(members("a"), "random"), max_round=None), "such as 3"),
        (lambda: said(GroupChat(members("a"), "random"), mentioned_agents_name=["x"]), "from: a"),
        (lambda: said(GroupChat(members("a"), "manual")), "standard input"),
    ],
)
def test_bad_input(code, advice, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    with pytest.raises(ConfigError, match=advice):
        code()
