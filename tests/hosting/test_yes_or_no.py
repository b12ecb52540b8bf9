"""Every way in that takes a typed answer reads the same words in the same way."""

import re
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from a2a.utils.errors import InvalidParamsError
from rich.console import Console
from support.a2a_sdk import Official, answer, message, state
from support.serving import SEND, site, then_report

from callwright import yes_or_no
from callwright.cli import approval
from callwright.result import Pending
from callwright.yes_or_no import Answer, read_answer

YES, NO = yes_or_no.YES.split("|"), yes_or_no.NO.split("|")
SAID_YES = [*YES, " Approve.", "YES!!", "ｙｅｓ", "ＯＫ．", "　同意。", "同 意", "“批准”", "好的！"]
SAID_NO = [*NO, "No.", "ＮＯ！", "“拒绝”。", "不 同意", "no..."]
REASONS = ["No, wrong address", "不同意，地址错了", "deny: yes is for Ann to say"]
UNCLEAR = ["yes?", "好？", "ok...", "好……", "yes, but to Ann", "好的，发吧", "yes no", "yes. no"]
UNCLEAR += ["no problem", "not ok", "不错", "是不是", "可以吗", "不批准", "yesterday", "1", "。"]
READINGS = {
    **dict.fromkeys(SAID_YES, Answer(yes=True)),
    **dict.fromkeys(SAID_NO, Answer(yes=False)),
    **{typed: Answer(yes=False, reason=typed) for typed in REASONS},
    **dict.fromkeys(UNCLEAR),
}


def effect(said, sent):
    """What the model was told of the call, as the answer that would have that effect."""
    assert sent == (["李雷"] if said == "sent to 李雷" else [])
    if sent:
        return Answer(yes=True)
    return Answer(False, said.partition("Their reason: ")[2] or None) if "denied" in said else None


@contextmanager
def chat(monkeypatch):
    def reply(typed):
        s.desk.sent.clear()
        notice = {"role": "assistant", "content": s.said("write")}
        return effect(s.said("write", notice, typed), s.desk.sent)

    with site(then_report(SEND)) as s:
        yield reply


@contextmanager
def a2a(monkeypatch):
    def reply(typed):
        s.desk.sent.clear()
        task = client.send(message("write"))
        with suppress(InvalidParamsError):
            return effect(answer(client.send(message(typed, task_id=task.id))), s.desk.sent)
        assert state(client.get(task.id)) == "input_required" and not s.desk.sent
        return None

    with site(then_report(SEND)) as s:
        client = Official(f"{s.url}/a2a/agent")
        yield reply


def type_in(monkeypatch, *lines):
    typed = iter(lines)
    monkeypatch.setattr(approval, "_read", lambda question: next(typed).strip())
    monkeypatch.setattr(approval, "_forget_typing", lambda: None)


@contextmanager
def terminal(monkeypatch):
    def reply(typed):
        type_in(monkeypatch, typed, "", "later")  # No reason if asked for one, and then away.
        decision = approval.ask(Pending("c1", "send", {}), Console(quiet=True), lambda _: None)
        return decision and Answer(decision.verdict == "approve", decision.value)

    yield reply


@pytest.mark.parametrize("way_in", [chat, a2a, terminal])
def test_each_way_in_reads_the_same_words(way_in, monkeypatch):
    with way_in(monkeypatch) as reply:
        assert {typed: reply(typed) for typed in READINGS} == READINGS


def test_only_a_yes_trusts_another_persons_journal(monkeypatch):
    type_in(monkeypatch, *READINGS)
    assert [typed for typed in READINGS if approval.confirm("Go on? ")] == SAID_YES


def test_a_reason_with_a_file_is_a_new_request_so_that_the_file_arrives():
    file = {"type": "file", "file": {"filename": "a.txt", "file_data": "data:,Ann lives here"}}
    reply = {"role": "user", "content": [{"type": "text", "text": "No, see this"}, file]}
    with site([SEND, "Seen."]) as s:
        assert s.said("write", {"role": "assistant", "content": s.said("write")}, reply) == "Seen."
        assert "Ann lives here" in str(s.model.requests[-1].messages) and not s.desk.sent


def test_the_docs_list_every_word_and_their_doubtful_examples_are_neither():
    page = (Path(__file__).parents[2] / "docs/serving.md").read_text(encoding="utf-8")
    section = page.partition("### Yes and no")[2].partition("\n#")[0]
    rows = [words for line in section.splitlines() if (words := re.findall("`(.+?)`", line))]
    assert rows[:2] == [YES, NO]
    assert rows[2] and not any(map(read_answer, rows[2]))
