"""A server's elicitation pauses the run, in both of the protocol's styles."""

import random
import time
from contextlib import suppress

import pytest
from mcp import Client
from support.agents import plan_of, serving
from support.mcp_servers import asking, call, listening
from support.serving import then_report
from support.waiting import wait_for

from callwright import MCP, Agent, background
from callwright.errors import ToolError
from callwright.hosting.questions import answer_to, worded
from callwright.record import claims
from callwright.record.export import export_lines
from callwright.remote.mcp import asking as rounds
from callwright.remote.mcp import connection, forms, open_calls
from callwright.replay import replay
from callwright.result import Pending
from callwright.server.mcp.forms import form_for
from callwright.testing import Call
from callwright.tools.questions import Question, Reply

WHOLE = {"people": 2, "smoking": False}


@pytest.fixture(scope="module")
def diner():
    with listening(asking(0)) as process:
        yield {"diner": {"url": f"{process.url}/mcp"}}


@pytest.fixture
def older(monkeypatch):
    """The handshake of 2025, with which the same server asks inside the call."""
    monkeypatch.setattr(connection, "Client", lambda *a, **k: Client(*a, **k | {"mode": "legacy"}))


@pytest.fixture(params=["2026", "2025"])
def either(request):
    return request.param == "2025" and request.getfixturevalue("older")


def answer(agent, result, given):
    return agent.resume(result.run_id, results={result.pending[0].id: given})


def book(name):
    return Call("book", {"name": name})


def booking(request):
    return " | ".join(request.results) or list(map(book, request.messages[-1]["content"].split()))


def test_a_form_is_asked_a_field_at_a_time_or_answered_whole_or_declined(diner, either):
    with MCP(diner) as mcp, serving(booking, tools=[mcp]) as (agent, _):
        before = call(mcp, "bookings").count("Li")
        result = agent.run("Li")
        (asked,) = result.pending
        assert (
            asked.question == "The MCP server 'diner' asks: Which table for Li?\n\nPeople: How many"
        )
        assert list(asked.form["properties"]) == ["people", "room", "smoking"]
        for wrong, why in (("two", "whole number"), ("9", "maximum of 8"), ({"pets": 1}, "pets")):
            result = answer(agent, result, wrong)
            assert why in result.pending[0].question
        for given, choices in (("４", ["hall", "garden", "Skip"]), ("Skip", ["Yes", "No"])):
            result = answer(agent, result, given)
            assert result.pending[0].choices == choices
        assert answer(agent, result, "否").text == "Li: people=4 room='hall' smoking=False"
        assert call(mcp, "bookings").count("Li") == before + 1
        assert (
            answer(agent, agent.run("Wu"), WHOLE).text == "Wu: people=2 room='hall' smoking=False"
        )
        result = agent.run("Xu")
        assert agent.resume(result.run_id, deny=result.pending).text == "decline"


@pytest.mark.parametrize(
    ("strategy", "made"),
    [
        ("plan", plan_of({"tool": "book", "arguments": {"name": "Ye"}})),
        ("code", Call("run_code", {"code": "print(book(name='Ye'))"})),
    ],
)
def test_in_a_plan_or_a_script_and_in_a_replay(diner, either, strategy, made, tmp_path):
    with MCP(diner) as mcp, serving(then_report(made), tools=[mcp], strategy=strategy) as (a, _):
        before = call(mcp, "bookings").count("Ye")
        done = answer(a, answer(a, a.run("Book for Ye."), "5"), {"smoking": False})
        assert "Ye: people=5" in done.text
        path = tmp_path / "run.jsonl"
        path.write_text("\n".join(export_lines(a.setup.journal, done.run_id)), "utf-8")
        assert replay(a, path).text == done.text
        assert call(mcp, "bookings").count("Ye") == before + 1


def test_each_call_gets_its_own_question(diner, either):
    with MCP(diner) as mcp, serving(booking, tools=[mcp]) as (agent, _):
        runs = {"ann": agent.run("A1 A2", owner="ann"), "bob": agent.run("B3", owner="bob")}
        for owner, result in runs.items():
            seats = {
                p.id: WHOLE | {"people": p.question.partition("?")[0][-1]} for p in result.pending
            }
            text = agent.resume(result.run_id, results=seats).text
            wanted = {"ann": ["A1: people=1", "A2: people=2"], "bob": ["B3: people=3"]}
            assert [part[:12] for part in text.split(" | ")] == wanted[owner]


def test_an_answer_reaches_the_server_from_another_client(diner, tmp_path):
    with MCP(diner) as mcp, serving(booking, tools=[mcp], journal=tmp_path / "j.db") as (agent, _):
        result = answer(agent, agent.run("Ma"), "3")
        mcp.close()
        with MCP(diner) as fresh:
            again = Agent(agent.setup.models[0], tools=[fresh], journal=tmp_path / "j.db")
            done = answer(again, result, {"smoking": True})
    assert done.text == "Ma: people=3 room='hall' smoking=True"


def test_a_question_that_the_server_has_forgotten_is_not_sent_afresh(either, tmp_path):
    with serving(booking) as (bare, _), MCP({"diner": asking()}) as first:
        settings = {"model": bare.setup.models[0], "journal": tmp_path / "j.db"}
        result = Agent(tools=[first], **settings).run("Ma")
        with MCP({"diner": asking()}) as second:
            text = answer(Agent(tools=[second], **settings), result, WHOLE).text
            assert call(second, "bookings") == "none"
    assert ("no longer open" if either is None else "had expired") in text


def test_open_calls_are_bounded_in_number_and_time(diner, older, monkeypatch):
    monkeypatch.setattr(rounds, "MAX_HELD", 1)
    with MCP(diner) as mcp, serving(booking, tools=[mcp]) as (agent, _):
        first = agent.run("One")
        assert "1 questions waiting" in agent.run("Two").text
        monkeypatch.setattr(rounds, "SECONDS_HELD", 0)
        second = answer(agent, first, "2")
        assert "no longer open" in answer(agent, second, WHOLE).text
        assert not {"One", "Two"} & set(call(mcp, "bookings").split(","))


def test_on_stdio_a_question_goes_to_the_only_call_that_it_can_be_for(older, monkeypatch):
    with MCP({"diner": asking()}) as mcp:
        with serving(then_report(Call("slow", {}), book("Ann")), tools=[mcp]) as (agent, _):
            anns = agent.run("go", owner="ann")
            assert [pending.name for pending in anns.pending] == ["book"]
        monkeypatch.setattr(open_calls, "_SECONDS_TO_TELL_APART", 0.05)
        with serving(booking, tools=[mcp]) as (agent, _):
            assert "cannot tell which call" in agent.run("Bob", owner="bob").text
            assert "for Amy" in agent.run("Amy", owner="ann").pending[0].question


@pytest.mark.parametrize("how", ["cancelled", "withdrawn", "deleted"])
def test_an_abandoned_question_makes_way_for_another_owners(older, how, tmp_path):
    with (
        MCP({"diner": asking()}) as mcp,
        serving(booking, tools=[mcp], journal=tmp_path / "j.db") as (agent, _),
    ):
        journal, anns = agent.setup.journal, agent.run("Ann", owner="ann")
        if how == "cancelled":
            agent.cancel(anns.run_id)
        elif how == "withdrawn":
            background.wait(claims.withdraw_own(journal, anns.run_id))
        else:
            journal.delete(anns.run_id)
        assert answer(agent, agent.run("Bob", owner="bob"), WHOLE).text.startswith("Bob: people=2")


def test_the_server_is_told_of_a_cancel_though_no_other_call_comes(older, monkeypatch):
    told, real = [], open_calls.OpenCall.answer
    monkeypatch.setattr(rounds, "_SECONDS_BETWEEN_LOOKS", 0.01)
    monkeypatch.setattr(open_calls.OpenCall, "answer", lambda *a: (told.append(a[0]), real(*a)))
    with MCP({"diner": asking()}) as mcp, serving(booking, tools=[mcp]) as (agent, _):
        agent.cancel(agent.run("Ann").run_id)
        wait_for(lambda: told and told[0].task.done())
        assert told[0].task.result()["content"][0]["text"] == "cancel"


@pytest.mark.parametrize(
    ("name", "given", "said"),
    [("pay", "Done", "accept"), ("pay", "Cancel", "decline"), ("connect", "Done", "connected")],
)
def test_a_page_to_open(diner, older, name, given, said):
    with MCP(diner) as mcp, serving(then_report(Call(name, {})), tools=[mcp]) as (agent, _):
        result = agent.run("go")
        assert "\nhttps://pay.example/" in result.pending[0].question
        assert answer(agent, result, given).text == said


def fill(fields, *answers):
    request = {"message": "?", "requestedSchema": {"properties": fields, "required": [*fields]}}
    state, reply = {}, None
    for given in answers:
        try:
            forms.fill("s", request, state, reply)
        except Question as question:
            state, reply = question.state, Reply(question.state, given, False)
    return forms.fill("s", request, state, reply)["content"]


def test_titles_lists_and_formats():
    titled = [{"const": "r", "title": "Red"}, {"const": "g", "title": "Green"}]
    fields = {
        "one": {"type": "string", "oneOf": titled},
        "many": {"type": "array", "items": {"anyOf": titled}, "minItems": 2},
        "mail": {"type": "string", "format": "email"},
        "mode": {"type": "string", "enum": ["Skip", "Stop"], "default": "Stop"},
        "code": {"type": "string"},
    }
    answers = "blue", "green", "red", "Red，g", "nobody", "a@b.example", "Skip", "007"
    wanted = {"one": "g", "many": ["r", "g"], "mail": "a@b.example", "mode": "Skip", "code": "007"}
    assert fill(fields, *answers) == wanted


def shown(field, reply=None):
    request = {"message": "Which?", "requestedSchema": {"properties": {"x": field}}}
    try:
        result = forms.fill("s", request, {}, reply)
    except Question as question:
        return Pending("id", "tool", question.arguments, kind="question")
    return result.get("content", {}).get("x", result["action"])


def titles(*pairs):
    return {"type": "string", "oneOf": [{"const": v, "title": title} for title, v in pairs]}


NUMBER, TEXT = {"type": "integer", "default": 5}, {"type": "string"}
TWINS = titles(("张伟", "c3"), ("张伟", "c4"), ("张伟 (c3)", "c5"))
SKIPS = {"type": "string", "enum": ["Overwrite", "Skip"], "default": "Overwrite"}
CITIES = {"type": "array", "items": {"enum": ["red", "Paris, France", "Paris", "甲、乙"]}}
DAY, MOMENT = TEXT | {"format": "date"}, TEXT | {"format": "date-time"}


@pytest.mark.parametrize(
    ("field", "typed", "sent"),
    [
        (NUMBER, "1", 1),
        (NUMBER, "Skip", 5),
        (TEXT, "1", "1"),
        ({"type": "integer", "enum": [-1, -2]}, "-2", -2),
        (TWINS, "1", "c3"),
        (TWINS, "2", "c4"),
        (TWINS, "3", "c5"),
        (SKIPS, "2", "Skip"),
        (SKIPS, "skip", "Skip"),
        (SKIPS, "3", "Overwrite"),
        (TEXT, "拒绝", "拒绝"),
        (TEXT, "／拒绝", "decline"),
        (NUMBER, "/Decline", "decline"),
        (TEXT, "//decline", "/decline"),
        (CITIES, "paris，france, red,Paris、甲、乙", ["Paris, France", "red", "Paris", "甲、乙"]),
        *((DAY, day, "2027-01-05") for day in ("2027/1/5", "２０２７年1月5日", "20270105")),
        *((DAY, day, "2027-01-05") for day in ("5 Jan 2027", "January 5th, 2027")),
        (MOMENT, "2027-01-05 14:30+08:00", "2027-01-05T14:30:00+08:00"),
        (MOMENT, "Jan 5, 2027 at 2pm UTC", "2027-01-05T14:00:00+00:00"),
        (MOMENT, "2027-01-05T14:30:00.5Z", "2027-01-05T14:30:00.5Z"),
    ],
)
def test_what_is_typed_is_what_the_server_gets(field, typed, sent):
    asked = shown(field)
    assert len(set(asked.choices)) == len(asked.choices) and "/decline" in worded(asked)
    decided = answer_to(asked, typed)
    assert shown(field, Reply({}, decided.value, decided.verdict == "deny")) == sent


def test_a_time_with_no_offset_is_local_and_the_question_says_so(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CST-8")
        time.tzset()
        asked, sent = shown(MOMENT), shown(MOMENT, Reply({}, "2027年1月5日 下午2点30分", False))
    time.tzset()
    assert "UTC+08:00" in asked.question and sent == "2027-01-05T14:30:00+08:00"


@pytest.mark.parametrize(
    ("field", "typed"),
    [(DAY, "5/1/2027"), (DAY, "2027-02-30"), (MOMENT, "2027-01-05"), (TWINS, "张伟")],
)
def test_an_answer_that_is_in_doubt_is_asked_for_again(field, typed):
    assert "will not do" in shown(field, Reply({}, typed, False)).question


def test_a_programs_answer_is_a_value_and_not_a_title_or_a_command():
    assert shown(titles(("a", "b"), ("b", "a")), Reply({}, {"x": "a"}, False)) == "a"
    assert shown(TEXT, Reply({}, {"x": "skip"}, False)) == "skip"


def test_a_form_is_passed_on_without_its_first_fields_label():
    field = NUMBER | {"title": "People"}
    assert form_for(shown(field)).message == "The MCP server 's' asks: Which?"
    again = form_for(shown(field, Reply({}, {"x": "many"}, False)))
    assert "will not do for People" in again.message and "description" not in again.requested_schema


@pytest.mark.parametrize(
    "url", ["javascript:alert(1)", "file:///etc/passwd", "https://a.example/ b"]
)
def test_only_a_web_address_is_shown_as_a_page(url):
    with pytest.raises(ToolError, match="malformed"):
        forms.fill("s", {"mode": "url", "message": "Open it.", "url": url}, {}, None)


def test_any_form_and_answer_gives_a_value_of_its_type_or_a_question_or_a_refusal():
    rng, accepted = random.Random(1), 0
    odd = [None, True, 3, -1, 2.5, "", "yes", "3", "1e999", "a,b", "date", [], ["a", 1], [{}], {}]
    kinds = {"string": str, "integer": int, "number": int | float, "boolean": bool, "array": list}
    keys = ["title", "minimum", "maxLength", "format", "items", "oneOf", "enumNames", "enum"]
    for _ in range(2000):
        field = {key: rng.choice(odd) for key in rng.sample(keys, rng.randrange(3))}
        field["type"] = rng.choice([*kinds, "object", ["string"]])
        with suppress(ToolError):
            value = fill({"f": field}, rng.choice(odd))["f"]
            assert "enum" in field or isinstance(value, kinds[field["type"]])
            accepted += 1
    assert accepted > 100
