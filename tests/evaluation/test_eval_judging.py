"""Reading cases, and judging against them."""

import itertools
import json
import random

import pytest

from callwright.errors import ConfigError
from callwright.evaluation.answer_matching import contains
from callwright.evaluation.cases import Case, read_cases
from callwright.evaluation.judging import faults, interval, matches


@pytest.mark.parametrize(
    ("text", "wanted", "found"),
    [
        ("答案是579。", 579, True),
        ("It is 140,264,251.", 140264251, True),
        ("共５７９元", "579", True),
        ("2.50 or 3.0", [2.5, 3], True),
        ("100，200", 200, True),
        ("10-20 degrees", 20, True),
        ("it is −5", -5, True),
        ("In NEW\n York", "new york", True),
        ("天气sunny吗", {"$any": ["晴", "sunny"]}, True),
        ("5790 1579 1.579 579.5 -579 1,579", 579, False),
        ("3-5", -5, False),
        ("I know nothing", "no", False),
        ("晴", ["晴", "21"], False),
    ],
)
def test_finding_an_answer(text, wanted, found):
    assert contains(text, wanted) is found


@pytest.mark.parametrize(
    ("wanted", "value", "same"),
    [
        ({"a": 1}, {"a": 1.0, "b": 2}, True),
        ({"a": {"$any": [None, "c"]}}, {}, True),
        ({"body": {"$contains": [21, "晴"]}}, {"body": "晴，21度"}, True),
        ({"a": 1}, {"a": True}, False),
        ({"a": 1}, {"a": "1"}, False),
        ({"a": [1, 2]}, {"a": [2, 1]}, False),
        ({"a": [1]}, {"a": [1, 2]}, False),
        ({"a": 1}, {}, False),
    ],
)
def test_matching_arguments(wanted, value, same):
    assert matches(wanted, value) is same


def call(n, outcome="ok"):
    return {"name": "f", "arguments": {"n": n}, "outcome": outcome}


def test_calls_match_if_any_order_of_them_does():
    rng = random.Random(3)
    for _ in range(300):
        choices = [rng.sample(range(4), rng.randint(1, 3)) for _ in range(rng.randint(0, 4))]
        made = rng.choices(range(4), k=len(choices) + (rng.random() < 0.1))
        case = Case("1", "x", [{"name": "f", "arguments": {"n": {"$any": c}}} for c in choices])
        possible = len(made) == len(choices) and any(
            all(map(list.__contains__, choices, order)) for order in itertools.permutations(made)
        )
        assert (not faults(case, [call(n) for n in made], "")) == possible


def test_a_corrected_call_is_forgiven():
    case = Case("1", "x", [{"name": "f"}])
    assert not faults(case, [call("x", "invalid"), call(1, "error"), call(1)], "")
    assert faults(case, [call("x", "invalid")], "")
    assert faults(Case("1", "x", []), [call(1, "error")], "")


def test_the_interval_is_wilsons():
    assert interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
    assert interval(20, 20)[1] == 1


def test_a_file_as_windows_saves_it(tmp_path):
    path = tmp_path / "c.jsonl"
    path.write_bytes('\ufeff{"prompt": "一\u2028二"} \r\n\r\n{"id": 7, "prompt": "三"}'.encode())
    assert [(c.id, c.prompt) for c in read_cases(path)] == [("1", "一\u2028二"), ("7", "三")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"prompt": "x",', "one JSON object on one line"),
        ('[{"prompt": "x"}]', "not in a list"),
        ('{"prompt": "x", "expected": 1}', "'expected' is not a field"),
        ('{"id": 1, "prompt": "x"}', "used twice"),
        ('{"answer": 1}', 'needs a "prompt"'),
        ('{"prompt": "x", "answer": ""}', "expected text"),
        ('{"prompt": "x", "calls": ["f"]}', "a call looks like"),
        ('{"prompt": "x", "calls": [{"name": "f", "arguments": {"a": {"$any": 1}}}]}', "any"),
        ('{"prompt": "x", "tools": ["calculator"]}', "OpenAI-style tool"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_bad_case_is_named(tmp_path, line, cause):
    path = tmp_path / "c.jsonl"
    path.write_text(f'{{"prompt": "fine"}}\n{line}\n')
    with pytest.raises(ConfigError, match=f"line 2: .*{cause}"):
        read_cases(path)


def test_any_json_is_refused_or_can_be_judged(tmp_path):
    rng = random.Random(5)
    keys = ["name", "arguments", "$any", "$contains", "function", "parameters", "role", "content"]

    def value(depth):
        if depth == 0 or rng.random() < 0.25:
            return rng.choice([None, True, 0, 1.5, "", "f", "user", [], {}])
        if rng.random() < 0.4:
            return [value(depth - 1) for _ in range(rng.randint(1, 2))]
        return {key: value(depth - 1) for key in rng.sample(keys, rng.randint(1, 2))}

    path, accepted = tmp_path / "c.jsonl", 0
    for _ in range(1500):
        field = rng.choice(["id", "prompt", "calls", "answer", "tools", "group"])
        shaped = {
            "calls": [{"name": "f", "arguments": rng.choice([value(2), {"n": value(3)}])}],
            "tools": [{"name": "f", rng.choice(["parameters", "description"]): value(2)}],
        }
        chosen = shaped[field] if field in shaped and rng.random() < 0.7 else value(3)
        path.write_text(json.dumps({"prompt": "x", field: chosen}))
        try:
            (case,) = read_cases(path)
        except ConfigError:
            continue
        accepted += isinstance(faults(case, [call(1)], case.task), list)
    assert accepted > 100
