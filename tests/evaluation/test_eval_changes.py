"""A result is reused only while what gave it is unchanged."""

import json
import shlex
from pathlib import Path

import pytest
from support.terminal import PROGRAM

from callwright.testing import Call

SHOP = '''
from pathlib import Path
import rates

def price() -> int:
    """The price."""
    import fees
    return 2 * rates.RATE + fees.FEE + int(Path("base.txt").read_text())
'''
# As version 0.1.0 wrote it.
RELEASED = (
    '{"id":"1","contestant":"m","run_id":"5f0c1d2e3a4b6978","group":"","passed":true,"faults":[],'
    '"calls":[],"text":"9","status":"done","reason":"","usage":{"input_tokens":1,'
    '"output_tokens":1,"steps":2,"cost":null},"seconds":0.1}\n'
)


@pytest.fixture
def words(cli, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    files = {"shop.py": SHOP, "rates.py": "RATE = 3", "fees.py": "FEE = 1", "base.txt": "2"}
    for name, text in (files | {"c.jsonl": '{"prompt": "价格？", "answer": 9}'}).items():
        Path(name).write_text(text, "utf-8")
    flags = cli.serve(lambda request: request.results[-1] if request.results else Call("price", {}))
    return ["eval", "c.jsonl", *flags, "--min-accuracy", "1"]


def anew(cli, *words):
    """In a process of its own, which imports the files again."""
    return cli.shell(shlex.join([PROGRAM, *words]))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("shop.py", SHOP.replace("2 *", "5 *")),
        ("rates.py", "RATE = 4"),
        ("fees.py", "FEE = 7"),
        ("base.txt", "50"),
    ],
    ids=["the tool", "its import", "an import in its body", "a file that it reads"],
)
def test_a_change_runs_the_case_again(cli, words, name, text):
    assert anew(cli, *words, "-t", "shop.py").code == 0
    Path(name).write_text(text)
    again = anew(cli, *words, "-t", "shop.py")
    assert again.code == 1 and f"{name} has changed" in again.err


def test_without_a_change_nothing_runs(cli, words):
    assert anew(cli, *words, "-t", "shop.py").code == 0
    Path("shop.py").write_text(SHOP)
    Path("unrelated.py").write_text("x = 1")
    assert "Reusing 1 result" in anew(cli, *words, "-t", "shop.py").err
    assert len(cli.server.requests) == 2


def test_another_file_with_the_same_schemas_is_run(cli, words):
    Path("other.py").write_text(SHOP.replace("2 *", "5 *"))
    assert [cli(*words, "-t", name).code for name in ("shop.py", "other.py")] == [0, 1]


def test_a_tool_that_starts_a_program_is_always_run(cli, words):
    Path("shop.py").write_text(
        "import subprocess\ndef price() -> str:\n"
        "    return subprocess.check_output(['cat', 'base.txt'], text=True)"
    )
    for base, code in (("9", 0), ("8", 1)):
        Path("base.txt").write_text(base)
        assert cli(*words, "-t", "shop.py").code == code


def test_an_expected_call_that_fails_does_not_pass(cli, words):
    Path("c.jsonl").write_text('{"prompt": "x", "calls": [{"name": "price"}]}')
    Path("base.txt").unlink()
    outcome = cli(*words, "-t", "shop.py")
    assert outcome.code == 1 and "failed call: price()" in outcome.out


def test_prices(cli, words):
    def cost(price):
        return cli(*words, "-t", "shop.py", "--price", price, "--json").json[0]["cost"]

    assert cost("1,1") < cost("9,9")
    assert "one model at a time" in cli(*words, "-m", "other", "--price", "1,1").err


def test_released_results_open_but_vouch_for_no_code(cli, words):
    other = RELEASED.replace('"m"', '"other"')
    Path("c.results.jsonl").write_text(RELEASED + other)
    Path("base.txt").write_text("50")
    assert cli(*words, "-t", "shop.py").code == 1
    kept, new = map(json.loads, cli.lines("c.results.jsonl"))
    assert kept == {"agent": "", "fields": {}} | json.loads(other) and new["text"] == "57"


def test_a_number_is_matched_whole(cli):
    wrong = {
        5: "5万|5 千|5多万|5e3|5k|$5M|5 million|5²|5×10^3|.5|5:30|负5|零下5度|-$5|3万5|5 1/2",
        2: r"1/2|2/3|1 / 2|½|\frac{1}{2}|3分之2|10^2|8 m²|1e-2|√2",
        52: "5²",
        "5万": "5万3千|5万亿|15万",
        "五": "十五|五万|五分之一",
    }
    right = {
        5: "5千克|5km|5 m|5%|3-5|问题1：5|5元/件|5 个百分点|5万不对，是5。|答案是**5**|Done.5",
        "1/2": r"½|\frac{1}{2}",
        "5万": "约5万元",
        "5:30": "5：30",
        0.00001: "0.00001",
    }
    cases = [
        {"id": f"{wanted} in {text}", "prompt": text, "answer": wanted, "group": group}
        for group, table in (("wrong", wrong), ("right", right))
        for wanted, texts in table.items()
        for text in texts.split("|")
    ]
    Path("c.jsonl").write_text("\n".join(map(json.dumps, cases)))
    cli("eval", "c.jsonl", *cli.serve(lambda request: request.messages[-1]["content"]))
    results = [json.loads(line) for line in cli.lines("c.results.jsonl")]
    assert len(results) == len(cases)
    assert [r["id"] for r in results if r["passed"] != (r["group"] == "right")] == []
