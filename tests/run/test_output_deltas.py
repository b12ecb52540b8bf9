import json
import random
from dataclasses import dataclass

import pytest
from support.agents import of_type, serving

from callwright import Agent, Hooks, events
from callwright.models.offer import WireTool
from callwright.models.partial_answer import PartialAnswer
from callwright.testing import Call, ScriptedModel


@dataclass
class Report:
    标题: str
    total: int
    lines: list[str]


WHOLE = {
    "标题": "三月的销售报告，含各地区",
    "total": 123456789012,
    "lines": ["first line", "second"],
}


def partials(agent):
    return [event.partial for event in of_type(agent.stream("go"), events.OutputDelta)]


def is_start_of(part, whole):
    if isinstance(part, dict):
        return all(is_start_of(value, whole[key]) for key, value in part.items())
    if isinstance(part, list):
        return len(part) <= len(whole) and all(map(is_start_of, part, whole))
    return whole.startswith(part) if isinstance(part, str) else part == whole


@pytest.mark.parametrize("protocol", ["chat", "anthropic", "responses"])
def test_a_typed_answer_grows_to_the_whole(protocol):
    def answer(request):  # Some providers know the Chinese key by an alias.
        (spec,) = request.body["tools"]
        schema = spec.get("input_schema") or spec.get("function", spec)["parameters"]
        return Call("final_answer", dict(zip(schema["properties"], WHOLE.values(), strict=True)))

    with serving(answer, model={"protocol": protocol}, output=Report) as (agent, _):
        seen = partials(agent)
    assert len(seen) > 4 and seen[-1] == WHOLE
    assert all(is_start_of(each, WHOLE) for each in seen)


def test_a_list_is_not_shown_in_its_wrapper():
    model = ScriptedModel([Call("final_answer", {"value": [*range(100, 120)]})])
    seen = partials(Agent(model, output=list[int]))
    assert len(seen) > 2 and all(each == [*range(100, 100 + len(each))] for each in seen)


def test_an_answer_that_may_be_refused_comes_only_once_it_has_passed():
    answers = [Call("final_answer", WHOLE | {"total": n}) for n in (1, 2)]
    hooks = Hooks(before_answer=lambda report: report.total == 2)
    assert partials(Agent(ScriptedModel(answers), output=Report, hooks=hooks)) == [
        WHOLE | {"total": 2}
    ]


def test_an_agent_within_shows_none():
    helper = Agent(ScriptedModel([Call("final_answer", WHOLE)]), name="helper", output=Report)
    assert (
        partials(Agent(ScriptedModel([Call("helper", {"task": "t"}), "ok"]), tools=[helper])) == []
    )


def read(text, sizes):
    seen, parts = [], []
    answer = PartialAnswer(WireTool({}, {}, {}), seen.append)
    at = 0
    while at < len(text):
        parts.append(text[at : (at := at + next(sizes))])
        answer.grew(parts)
    return seen


@pytest.mark.parametrize("seed", range(30))
def test_split_anywhere_it_shows_nothing_that_the_whole_lacks(seed):
    chance = random.Random(seed)

    def value(depth):
        plain = [True, None, -12.5e-7, 1234567, 'a "quoted" \\ 12e', "汉字😀\n", ""]
        if depth and chance.random() < 0.6:
            members = [value(depth - 1) for _ in range(chance.randint(0, 3))]
            return chance.choice([members, {f"k{at}": each for at, each in enumerate(members)}])
        return chance.choice(plain)

    whole = {name: value(3) for name in "abc"}
    text = json.dumps(whole, ensure_ascii=seed % 2, indent=seed % 3 or None)
    assert all(
        is_start_of(each, whole) for each in read(text, iter(lambda: chance.randint(1, 4), 0))
    )


def test_a_long_answer_is_read_a_bounded_number_of_times_over():
    seen = read(json.dumps({"text": "x" * 400_000}), iter(lambda: 4, 0))
    assert 400_000 < sum(len(each["text"]) for each in seen) < 40 * 400_000
