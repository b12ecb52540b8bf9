"""`callwright eval`, from a file of cases to its scores."""

import json
import signal
from pathlib import Path

import pytest
from support.waiting import wait_for

from callwright.testing import Call, Failure, Reply

WEATHER = {"name": "weather", "arguments": {"city": "北京"}}
GOOD = {"prompt": "北京天气", "calls": [WEATHER], "answer": 21, "group": "weather"}
BAD = {"id": "上海", "prompt": "上海天气", "answer": 25}
FACTORIAL = {
    "name": "math.factorial",
    "parameters": {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]},
}


def brain(request):
    prompt = request.messages[-1]["content"]
    if request.results:
        return Reply(request.results[-1], usage={"input": 900, "output": 0})
    if request.body["model"] == "lazy":
        return "No idea."
    calls = {"mail": Call("send", {"to": "a"}), "pay": Call("charge", {"amount": 5})}
    return Reply(calls=[calls.get(prompt, Call(**WEATHER))], usage={"input": 90, "output": 10})


def write(*cases):
    Path("c.jsonl").write_text("".join(f"{json.dumps(case)}\n" for case in cases))


def results(cli):
    return [json.loads(line) for line in cli.lines("c.results.jsonl")]


@pytest.fixture
def words(cli):
    return ["eval", "c.jsonl", *cli.serve(brain), "-t", "tools.py"]


def test_scores_and_failures(cli, words):
    write(GOOD, BAD)
    code, out, _ = cli(*words, "--price", "1,1")
    assert code == 0 and "✗ case 上海" in out and "the answer lacks 25" in out
    row = next(line.split() for line in out.splitlines() if line.startswith("m "))
    assert row[:6] == ["m", "1/2", "50.0%", "9.5-90.5%", "2.0", "1,000"] and row[-1] == "0.002"
    first = results(cli)[0]
    assert first["passed"] and first["calls"] == [WEATHER | {"outcome": "ok"}]
    journal = out.partition("--journal ")[2].split()[0]
    assert "← weather" in cli("show", first["run_id"], "--journal", journal).out
    assert [cli(*words, "--min-accuracy", share).code for share in (0.5, 0.6)] == [0, 1]


def test_every_model_with_every_strategy(cli, words):
    write(GOOD)
    scores = cli(*words, "-m", "lazy", "--strategy", "react,plan", "--json").json
    accuracy = {score["contestant"]: score["groups"]["weather"]["accuracy"] for score in scores}
    assert accuracy == {"m react": 1, "m plan": 1, "lazy react": 0, "lazy plan": 0}
    assert sum("run_plan" in request.tools for request in cli.server.requests) == 3


def test_own_agents_are_compared(cli):
    write(GOOD)
    Path("mine.py").write_text(
        "from callwright import Agent, Model\nfrom tools import weather\n"
        f"url = {cli.serve(brain)[-1]!r}\n"
        "all = [Agent(Model(n, base_url=url), tools=[weather], name=n) for n in ('keen', 'lazy')]"
    )
    scores = cli("eval", "c.jsonl", "--agent", "mine.py:all", "--json").json
    assert [(score["contestant"], score["passed"]) for score in scores] == [
        ("keen", 1),
        ("lazy", 0),
    ]


def test_only_what_changed_runs_again(cli, words):
    def requests(*flags):
        before = len(cli.server.requests)
        assert cli(*words, *flags).code == 0
        return len(cli.server.requests) - before

    write(GOOD, BAD)
    assert requests() == 4
    write(GOOD, BAD | {"answer": 21})
    assert requests() == 0 and [line["passed"] for line in results(cli)] == [True, True]
    write(GOOD, BAD | {"prompt": "苏州天气"})
    assert requests() == 2
    file = Path("c.results.jsonl")
    file.write_bytes(file.read_bytes()[:-40])
    assert requests() == 0 and len(results(cli)) == 2
    assert requests("--fresh") == 4
    file.unlink()
    assert requests() == 4 and requests("--instructions", "Be brief.") == 4


def test_approval_needs_yes(cli, words):
    write({"prompt": "mail", "calls": [{"name": "send"}]}, {"prompt": "mail", "answer": "sent"})
    assert "--yes lets it run" in cli(*words).out and cli.lines("sent.txt") == []
    assert [line["passed"] for line in results(cli)] == [True, False]
    assert cli(*words, "--yes", "--json").json[0]["passed"] == 2
    assert cli.lines("sent.txt") == ["a", "a"]


def test_with_own_schemas_only_the_first_reply_counts(cli):
    case = {"prompt": "5!", "tools": [{"type": "function", "function": FACTORIAL}]}
    expected = {"calls": [{"name": "math.factorial", "arguments": {"n": 5}}]}
    write(case | expected, case | expected, case | {"calls": []}, case)

    def calling(*arguments):
        return lambda request: [Call(request.tools[0], each) for each in arguments]

    script = [calling({"n": "5"}), calling({}, {"n": 5}), "I cannot.", calling({"n": 1})]
    score = cli("eval", "c.jsonl", *cli.serve(script), "--concurrency", "1", "--json").json[0]
    assert (score["cases"], score["judged"], len(cli.server.requests)) == (4, 3, 4)
    assert [line["passed"] for line in results(cli)] == [True, False, True, None]
    assert results(cli)[0]["calls"] == [expected["calls"][0] | {"outcome": "proposed"}]


def test_an_error_is_tried_again_without_its_side_effect(cli):
    write({"prompt": "mail", "answer": "done"})
    flags = cli.serve([Call("send", {"to": "a"}), Failure(400, "hiccup"), "done"])
    words = ["eval", "c.jsonl", *flags, "-t", "tools.py", "--yes"]
    first = cli(*words)
    assert first.code == 5 and "hiccup" in first.out
    assert cli(*words, "--json").json[0]["passed"] == 1 and cli.lines("sent.txt") == ["a"]


def test_a_refused_key_ends_it_at_once(cli):
    write(*[{"prompt": "x", "answer": 1}] * 50)
    refused = cli("eval", "c.jsonl", *cli.serve(lambda _: Failure(401)), "--concurrency", "1")
    assert refused.code == 5 and len(cli.server.requests) == 1


def test_concurrent_with_a_progress_bar_and_resumable_after_ctrl_c(cli):
    def slow_until_told(request):
        held = request.messages[-1]["content"] == "slow" and not Path("go").exists()
        return Reply("1", delay=100 * held)

    write(*({"prompt": prompt, "answer": 1} for prompt in ("slow", "slow", "a", "b")))
    words = ["eval", "c.jsonl", *cli.serve(slow_until_told)]
    terminal = cli.terminal(*words)
    terminal.expect("2/4")
    wait_for(lambda: len(cli.server.requests) == 4)
    terminal.type("\x03")
    assert terminal.finish() == 130 and "to carry on" in terminal.text
    Path("go").touch()
    assert cli(*words, "--json").json[0]["passed"] == 4 and len(cli.server.requests) == 6


def test_a_kill_repeats_no_side_effect(cli, words):
    write({"prompt": "pay", "answer": "paid"})
    process = cli.spawn(*words)
    wait_for(lambda: cli.lines("charged.txt"))
    process.send_signal(signal.SIGKILL)
    process.wait()
    assert "may have taken effect" in cli(*words, "--yes").out
    assert cli.lines("charged.txt") == ["5"]


def test_another_file_is_never_overwritten(cli, words):
    write(GOOD)
    for name in ("c.jsonl", "tools.py"):
        before = Path(name).read_bytes()
        assert "left alone" in cli(*words, "--results", name, "--fresh").err
        assert Path(name).read_bytes() == before
