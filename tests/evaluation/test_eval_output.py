"""Scoring a typed answer field by field."""

import json
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from enum import Enum
from pathlib import Path
from typing import Any, NotRequired

import pytest
from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from callwright import Agent
from callwright.errors import ConfigError
from callwright.evaluation.cases import Case, read_cases
from callwright.evaluation.output_shape import check_shape
from callwright.evaluation.results import Trial
from callwright.evaluation.trials import judge
from callwright.testing import Call, Failure, ScriptedModel


class State(Enum):
    PAID = "paid"


class Buyer(TypedDict):
    city: str
    zip: NotRequired[str]


@dataclass
class Line:
    name: str
    count: int = 1


class Invoice(BaseModel):
    total: Decimal = Decimal("19.90")
    weight: float = 5
    urgent: bool = True
    due: date = date(2026, 3, 1)
    sent: datetime | None = None
    within: timedelta = timedelta(hours=1)
    state: State = State.PAID
    buyer: Buyer | None = None
    lines: list[Line] = []
    codes: list[int] = [1, 234]
    tags: set[str] = {"a", "ab"}
    counts: dict[str, int] = {}
    tax_id: str = Field("", alias="taxId")
    extra: Any = None
    replaces: "Invoice | None" = None


def agent(output, name="a", **more):
    return Agent(ScriptedModel([]), output=output, name=name, **more)


INVOICES = agent(Invoice).setup


def judged(wanted, answer, setup=INVOICES, **how):
    check_shape(wanted, setup, "It")
    trial = Trial("1", "a", "r", text=json.dumps(answer), **how)
    return judge(trial, Case("1", "Go.", output=wanted), setup)


@pytest.mark.parametrize(
    ("wanted", "answer"),
    [
        ({"total": 19.9, "weight": 5.0, "state": "paid", "due": "2026-03-01"}, {}),
        ({"total": "19.9", "weight": 5, "within": "PT60M"}, {"weight": 5.0}),
        ({"sent": "2026-03-01T08:00+08:00"}, {"sent": "2026-03-01T00:00:00Z"}),
        ({"sent": None, "buyer": {"zip": None}, "counts": {}}, {"buyer": {"city": "x"}}),
        ({"buyer.city": {"$any": ["x", "y"]}}, {"buyer": {"city": "y"}}),
        ({"buyer": {"$any": [None, {"city": "x"}]}}, {}),
        ({"lines": [{"count": 1}], "lines.0.name": "pen"}, {"lines": [{"name": "pen"}]}),
        ({"tags": [{"$any": ["a", "ab"]}, "a"], "codes": {"$contains": 234}}, {}),
        ({"due": {"$contains": "2026-03"}, "taxId": "7"}, {"taxId": "7"}),
        ({"counts": {"a.b": 1}}, {"counts": {"a.b": 1}}),
        ({"extra": {"a": [1]}, "replaces.weight": 5}, {"extra": {"a": [1]}, "replaces": {}}),
    ],
)
def test_right_fields(wanted, answer):
    trial = judged(wanted, answer)
    assert trial.faults == [] and trial.passed and all(trial.fields.values())


@pytest.mark.parametrize(
    ("wanted", "answer", "fault"),
    [
        ({"weight": "5"}, {"weight": 5.5}, 'weight: expected "5", got 5.5'),
        ({"weight": True}, {"weight": 1}, "weight: expected true, got 1.0"),
        ({"urgent": 1}, {}, "urgent: expected 1, got true"),
        ({"total": "much"}, {}, 'total: expected "much", got "19.90"'),
        ({"due": "2026-03-02"}, {}, 'due: expected "2026-03-02", got "2026-03-01"'),
        ({"weight": None}, {}, "weight: expected null, got 5"),
        ({"buyer": {"zip": None}}, {}, "buyer.zip: expected null, got nothing"),
        ({"sent": {"$contains": "null"}}, {}, 'sent: expected {"$contains":"null"}, got null'),
        ({"codes": [1]}, {}, "codes: expected [1], got [1,234]"),
        ({"counts": {}}, {"counts": {"a": 1}}, 'counts: expected {}, got {"a":1}'),
        ({"tags": ["a", "a"]}, {"tags": ["a"]}, 'tags: expected ["a","a"], got ["a"]'),
        (
            {"lines": [{"count": 2}]},
            {"lines": [{"name": "pen"}]},
            "lines.0.count: expected 2, got 1",
        ),
    ],
)
def test_wrong_fields(wanted, answer, fault):
    trial = judged(wanted, answer)
    assert (trial.faults, trial.passed, [*trial.fields.values()]) == ([fault], False, [False])


def test_an_answer_that_is_no_object():
    setup = agent(list[int] | None).setup
    assert judged([1, 2], [1, 2], setup).fields == {"output": True}
    assert judged(None, None, setup).passed and judged(None, [], setup).passed is False


@pytest.mark.parametrize("status", ["failed", "stopped", "paused"])
def test_an_unfinished_run_is_wrong_in_every_field(status):
    trial = judged({"weight": 5, "sent": None}, {}, status=status, reason="steps")
    assert trial.fields == {"weight": False, "sent": False} and trial.passed is False


@pytest.mark.parametrize(
    ("wanted", "said"),
    [
        ({"totl": 1}, r"no field totl \(output has: total, "),
        ({"buyer.town": "x"}, r"no field buyer.town \(buyer has: city, zip\)"),
        ({"lines": [{"$any": [{"price": 1}]}]}, "no field lines.0.price"),
        ({"replaces": {"replaces": {"x": None}}}, "no field replaces.replaces.x"),
        ({"due": {"year": 2026}}, "no field due.year"),
        ({"tax_id": "7"}, "taxId"),
        ({"weight": [5]}, "weight is not a list"),
        ({"tags": "a"}, "tags is a list"),
        ({"buyer": {}}, "buyer is never an empty object"),
    ],
)
def test_what_the_type_cannot_give_is_refused(wanted, said):
    with pytest.raises(ConfigError, match=said):
        check_shape(wanted, INVOICES, "It")


def test_the_type_is_that_of_the_agent_that_answered():
    team = agent(None, "desk", handoffs=[agent(Line, "shop"), agent(Invoice, "billing")]).setup
    answer = {"name": "pen"}
    assert judged({"weight": 5}, answer, team, agent="billing").passed
    assert judged({"weight": 5}, answer, team).passed, "an older result names no agent"
    assert judged({"weight": 5}, answer, team, agent="shop").fields == {"weight": False}
    assert judged({"count": 1}, answer, team, agent="desk").faults == ["desk gave no typed answer"]
    with pytest.raises(ConfigError, match=r"for shop, .* no field weight.*for billing, .* count"):
        check_shape({"weight": 5, "count": 1}, team, "It")


@pytest.mark.parametrize(
    ("more", "said"),
    [({"output": 1, "tools": []}, 'Remove "output"'), ({"output": {"a": {"$any": 1}}}, "write")],
)
def test_a_bad_case(tmp_path, more, said):
    (tmp_path / "c").write_text(json.dumps({"prompt": "x", **more}))
    with pytest.raises(ConfigError, match=f"line 1: .*{said}"):
        read_cases(tmp_path / "c")


APP = """
from dataclasses import dataclass
from callwright import Agent, Model

@dataclass
class Order:
    count: int
    buyer: dict[str, str]

clerk = Agent(Model("m", base_url=URL), output=Order, name="clerk")
desk = Agent(Model("m", base_url=URL), handoffs=[clerk], name="desk")
plain = Agent(Model("m", base_url=URL), name="plain")
"""


def test_the_command_scores_fields_and_judges_an_older_file_again(cli):
    def brain(request):
        if "transfer_to_clerk" in request.tools:
            return Call("transfer_to_clerk")
        if "broken" in str(request.messages):
            return Failure(400, "hiccup")
        return Call("final_answer", {"count": 2, "buyer": {"city": "上海"}})

    def run(cases, *flags):
        lines = (json.dumps({"prompt": prompt, "output": each}) for prompt, each in cases.items())
        Path("c.jsonl").write_text("\n".join(lines))
        return cli("eval", "c.jsonl", "--agent", "app.py:desk", *flags)

    Path("app.py").write_text(APP.replace("URL", repr(cli.serve(brain)[-1])))
    assert "no field cuont" in run({"a": {"cuont": 2}}).err
    assert "plain has no typed answer" in run({"a": {"count": 2}}, "--agent", "app.py:plain").err
    assert cli.server.requests == []

    code, out, _ = run({"a": {"count": 2, "buyer": {"city": "北京"}}}, "--min-accuracy", "1")
    assert code == 1 and 'buyer.city: expected "北京", got "上海"' in out
    rows = [line.split() for line in out.splitlines()[-3:]]
    assert rows == [["FIELD", "desk"], ["count", "1/1", "100.0%"], ["buyer.city", "0/1", "0.0%"]]

    stored = json.loads(cli.lines("c.results.jsonl")[0])
    assert (stored.pop("agent"), stored.pop("fields")["count"]) == ("clerk", True)
    Path("c.results.jsonl").write_text(json.dumps(stored))
    cases = {"a": {"count": 2, "buyer.city": "上海"}}
    assert run(cases, "--json").json[0]["passed"] == 1 and len(cli.server.requests) == 2

    fields = run(cases | {"broken": {"count": 2}}, "--json").json[0]["fields"]
    assert {name: of["accuracy"] for name, of in fields.items()} == {"count": 0.5, "buyer.city": 1}
