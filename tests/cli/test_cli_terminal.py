"""What a person sees, on a real pseudo-terminal."""

import io
import random
import re
from pathlib import Path

from rich.console import Console
from support.waiting import wait_for

from callwright.cli.prose import Prose
from callwright.testing import Call, Failure, Raw, Reply


def delta(text):
    return {"choices": [{"index": 0, "delta": {"content": text}}]}


def test_text_streams_and_a_retry_wipes_it(cli):
    def until_seen():
        yield delta("".join(f"wrong {number}\n" for number in range(60)))
        while not Path("seen").exists():
            yield delta("")

    answer = "**北京** List<T> [site](http://example.com) \x1b]0;title\x07\n\n"
    answer += "".join(f"- item {number}.\n" for number in range(60))
    terminal = cli.terminal("run", "x", *cli.serve([Raw(until_seen(), pause=0.05), answer]))
    terminal.expect("wrong 59")
    Path("seen").touch()
    assert terminal.finish() == 0
    text = terminal.text
    assert "wrong" not in text and text.startswith("Retrying")
    assert "北京 List<T> site (http://example.com) \\u001b]0;title" in text
    assert re.findall(r"• item (\d+)\.", text) == list(map(str, range(60)))
    assert terminal.screen.title == "" and not terminal.screen.cursor.hidden
    assert text.splitlines()[-1].startswith("done · 1 step · ")


def test_approve_deny_edit_and_leave_for_later(cli):
    calls = [Call("send", {"to": name, "body": "long " * 80 + "END"}) for name in "abcd"]
    flags = cli.serve([calls, lambda request: " / ".join(request.results)])
    terminal = cli.terminal("run", "x", *flags, "-t", "tools.py", "--run-id", "r")
    terminal.type("y\r")  # Typed too early to count.
    terminal.answer("later:", "n\r")
    assert "END" in terminal.text
    terminal.answer("Reason", "不要\r")
    terminal.answer("later:", "y\r", 2)
    terminal.answer("later:", "e\r", 3)
    terminal.answer("Arguments:", '\x15{"too": "c"}\r')
    terminal.answer("later:", "e\r", 4)
    assert "too" in terminal.text
    terminal.answer("Arguments:", '\x15{"to": "李"}\r', 2)
    terminal.answer("later:", "l\r", 5)
    assert terminal.finish() == 3 and "To approve, run" in terminal.text
    assert sorted(cli.lines("sent.txt")) == ["b", "李"]
    assert "Their reason: 不要" in cli("resume", "r", "--yes").out


def test_a_person_says_what_happened(cli):
    flags = cli.serve([Call("charge", {"amount": 5}), lambda request: request.results[0]])
    process = cli.spawn("run", "x", *flags, "-t", "tools.py", "--run-id", "r")
    wait_for(lambda: cli.lines("charged.txt"))
    process.kill()
    process.wait()
    terminal = cli.terminal("resume", "r")
    terminal.answer("later:", "r\r")
    assert "charge may have taken effect" in terminal.text
    terminal.answer("What happened:", "receipt 77\r")
    assert terminal.finish() == 0
    assert cli.server.requests[-1].results == ["receipt 77"] and cli.lines("charged.txt") == ["5"]


def test_chat_survives_ctrl_c(cli):
    script = [Reply("never", delay=100), Call("send", {"to": "a"}), "Hello **you**"]
    terminal = cli.terminal("chat", *cli.serve(script), "-t", "tools.py")
    terminal.answer("\n>", "你好\r")
    wait_for(lambda: cli.server.requests)
    terminal.type("\x03")
    terminal.answer("\n>", "mail\r", 2)
    terminal.answer("later:", "\x03")
    terminal.answer("\n>", "hi\r", 3)
    terminal.answer("\n>", "\x04", 4)
    assert terminal.finish() == 0
    assert "Cancelled run" in terminal.text and "Hello you" in terminal.text
    assert not cli.server.refusals and cli.lines("sent.txt") == []


def test_chat_says_that_a_refused_message_is_left_out(cli):
    terminal = cli.terminal("chat", *cli.serve([Failure(400, "No images"), Failure(401, "No")]))
    for turn, typed in enumerate(["refused\r", "failed\r", "\x04"], 1):
        terminal.answer("\n>", typed, turn)
    assert terminal.finish() == 0 and terminal.text.count("will not see that message") == 1


def test_no_markdown_acts_on_the_terminal():
    pieces = ["&#27;", "&#13;", "&#x202e;", "\x1b[2J", "\x9b", "\ud800", "[a](b)", "![a](b)", "<b>"]
    pieces += [
        "```",
        "\n",
        "\n\n",
        "> ",
        "- ",
        "| a |",
        "\n|-|\n",
        "**",
        "# ",
        "[red]",
        "北京",
        "  ",
    ]
    rng = random.Random(1)
    for _ in range(200):
        console = Console(file=io.StringIO(), force_terminal=True, width=rng.choice([4, 80]))
        console.print(Prose("".join(rng.choices(pieces, k=20)), tail=rng.random() < 0.5))
        drawn = re.sub(r"\x1b\[[\d;]*m", "", console.file.getvalue())
        assert drawn.replace("\n", "").isprintable()
