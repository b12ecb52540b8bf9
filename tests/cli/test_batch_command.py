"""`callwright batch`, as a user runs it."""

import csv
import datetime
import json
import shlex
import signal
import threading
from pathlib import Path
from unittest.mock import Mock

import openpyxl
import pytest
from support.waiting import wait_for

from callwright import Agent, Model
from callwright.cli.batch import command, reading
from callwright.models.pace import Allowance
from callwright.testing import Call

CLEAN = 'id,客户 评价\n007,"很好, {id}"\n008,"two\nlines"\n'
ASK = ["--prompt", "{{Rate}} {客户 评价}"]
ASKED = ["{Rate} two\nlines", "{Rate} 很好, {id}"]
MAILER = '''
def mail(to: str) -> str:
    """Send a mail."""
    with open("sent.txt", "a") as sent:
        sent.write(f"{to}\\n")
    return "sent"
'''
TYPED = """
from pydantic import BaseModel
from callwright import Agent

class Review(BaseModel):
    id: int
    status: str
    tags: list[str]
    mood: str = "calm"

agent = Agent("openai:m", output=Review)
"""


def echo(request):
    return f"Re: {request.messages[-1]['content']}"


def acting(tool):
    def script(request):
        last = request.messages[-1]
        to = last["content"].split()[-1]
        return Call(tool, {"to": to}) if last["role"] == "user" else "Sent."

    return script


def put(name, text, encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return name


def workbook(name, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(name)
    return book


def records(name="out.csv"):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def column(name):
    return [row[name] for row in records()]


def asked(cli):
    return sorted(request.messages[-1]["content"] for request in cli.server.requests)


@pytest.fixture
def batch(cli):
    def serving(script=echo, *always, **settings):
        flags = [*cli.serve(script, **settings), *always]
        return lambda name, *words, to="out.csv": cli("batch", name, "-o", to, *flags, *words)

    return serving


def test_rows_keep_their_order_and_columns_through_every_format(cli, batch):
    run = batch()
    done = run(put("in.csv", CLEAN), *ASK)
    assert done.code == 0 and done.err.startswith("2 done · ") and done.err.count("\n") == 1
    assert Path("out.csv").read_bytes().startswith("\ufeffid,客户 评价,answer,status,".encode())
    first = records()
    assert [list(row.values())[:5] for row in first] == [
        ["007", "很好, {id}", "Re: {Rate} 很好, {id}", "done", ""],
        ["008", "two\nlines", "Re: {Rate} two\nlines", "done", ""],
    ]

    run("in.csv", *ASK, to="a.xlsx")
    run("a.xlsx", *ASK, to="b.jsonl")
    assert "Reused the results of 2 rows" in run("b.jsonl", *ASK, to="c.csv").err
    for before, after in zip(first, records("c.csv"), strict=True):
        assert before.items() <= after.items() and after["answer_3"] == before["answer"]
    assert asked(cli) == ASKED


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("\ufeff" + CLEAN.replace("\n", "\r\n"), "utf-8"),
        ('\nid;客户 评价;;\n007;很好, {id};;\n\n008;"two\nlines";;\n;;;\n', "gb18030"),
        ('id\t客户 评价\n007\t很好, {id}\n008\t"two\nlines"', "utf-16"),
        ('id, 客户 评价\n007, "很好, {id}"\n008, "two\nlines"', "utf-8"),
        ('sep=|\nid|客户 评价\n007|很好, {id}\n008|"two\nlines"', "utf-8"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(cli, batch, text, encoding):
    done = batch()(put("in.csv", text, encoding), *ASK)
    assert done.code == 0 and ("guessed: gb18030" in done.err) == (encoding == "gb18030")
    assert asked(cli) == ASKED and column("id") == ["007", "008"] and len(records()[0]) == 6


def test_a_stated_encoding_is_not_guessed(cli, batch):
    done = batch()(put("in.csv", "prompt\n£5", "cp1252"), "--encoding", "cp1252")
    assert asked(cli) == ["£5"] and "guessed" not in done.err


def test_mistakes_are_refused_before_any_request(cli, batch, monkeypatch):
    run = batch()
    monkeypatch.setattr(reading, "MAX_ROWS", 4)
    workbook("two.xlsx", 一=[["a"], ["x"]], 二=[["a"], ["=1+1"]])
    put("gbk.csv", CLEAN, "gbk")
    put("empty.csv", "")
    for name, text, flags, wanted in [
        ("a.csv", "id,text\n1,x\n", "-p {txet}", "Did you mean 'text'?"),
        ("a.csv", "id,text\n1,x\n", "-p {text", "brace"),
        ("a.csv", "id,text\n1,x\n", "-p Hello", "names no column"),
        ("a.csv", "id,text\n1,x\n", "", "The columns are: id, text."),
        ("a.csv", "a,a\n1,x\n", "-p {a}", "several columns"),
        ("a.csv", "k,prompt\n1,x\n\n1,y\n,z\n", "--key k", "2 and 4 both have '1', row 5 has none"),
        ("a.csv", "k,prompt\n1,x\n2,y,z\n", "", "Row 3 of a.csv has 3 cells"),
        ("a.csv", "k,prompt\n1,x\ny\n", "", "Row 3 of a.csv has 1 cell,"),
        ("a.csv", 'a\nx\n"y\nz\n', "", "Row 3 of a.csv is not valid CSV"),
        ("a.csv", "a,b;c\n1;2\n", "", "--delimiter"),
        ("a.csv", "a\n", "", "no rows"),
        ("a.csv", "a\nx\0\n", "--encoding utf-8", "Line 2 of a.csv has a NUL"),
        ("a.csv", "a\n" * 6, "", "over 4 rows"),
        ("a.csv", "a\nx\n", "--encoding klingon", "not an encoding"),
        ("a.csv", "a\nx\n", "--sheet one", "Drop --sheet"),
        ("a.ods", "a\nx\n", "", "does not end in"),
        ("a.xlsx", "a\nx\n", "", "not really .xlsx"),
        ("a.jsonl", '{"a": 1}\n[1]\n', "", "Line 2 of a.jsonl"),
        ("a.jsonl", '{"a": 1, "a": 2}\n', "", "a name twice"),
        ("a.jsonl", "{}\n", "", "no columns"),
        ("gbk.csv", None, "--encoding utf-8", "--encoding gb18030"),
        ("a.csv", "\0\3\4\5" * 9, "", "a.csv is not text"),
        ("empty.csv", None, "", "no rows"),
        ("none.csv", None, "", "There is no file"),
        ("two.xlsx", None, "", "--sheet: 一, 二."),
        ("two.xlsx", None, "--sheet 二", "formula in A2"),
    ]:
        refused = run(put(name, text) if text else name, *flags.split())
        assert refused.code == 2 and wanted in refused.err, refused.err
    assert asked(cli) == [] and not Path("out.csv").exists()


def test_excel_values_survive(cli, batch):
    day, run = datetime.datetime(2026, 3, 1), batch()
    rows = [["zip", "card", "day", "share", "n"], [123, "6222020200112233445", day, 0.25, 1.5]]
    book = workbook("in.xlsx", data=rows)
    book["data"]["A2"].number_format, book["data"]["D2"].number_format = "00000", "0%"
    book.save("in.xlsx")
    for to in ("out.xlsx", "out.jsonl"):
        assert run("in.xlsx", "-p", "{zip} {card} {day} {share} {n}", to=to).code == 0
    assert asked(cli) == ["00123 6222020200112233445 2026-03-01 25% 1.5"]
    cells = openpyxl.load_workbook("out.xlsx").active[2]
    assert [cell.value for cell in cells[:5]] == ["00123", *rows[1][1:]]
    assert cells[3].number_format == "0%"
    kept = [*json.loads(cli.lines("out.jsonl")[0]).values()][:5]
    assert kept == ["00123", "6222020200112233445", "2026-03-01", 0.25, 1.5]


def test_json_values_survive(cli, batch):
    line = '{"prompt": "a", "n": 12345678901234567890, "v": 1.10, "deep": {"x": [1.10, null]}'
    run = batch()
    put("in.jsonl", line + '}\n\n{"late": true}\n')
    for to in ("out.jsonl", "out.csv", "out.xlsx"):
        assert run("in.jsonl", to=to).code == 0
    assert cli.lines("out.jsonl")[0].startswith(line + ',"answer":"Re: a"')
    assert column("v") == ["1.10", ""] and column("status") == ["done", "skipped"]
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert [sheet[at].value for at in ("B2", "C2", "E3")] == ["12345678901234567890", 1.1, True]


def test_text_stays_text_and_nothing_is_cut(batch):
    answers = {"=1+1": "@SUM(A1)", "-5": "a\n- b\x07", "long": "😀" * 20_000 + "end"}
    run = batch(lambda request: answers[request.messages[-1]["content"]], chunk_size=10_000)
    put("in.csv", "\n".join(["=q", *answers]))
    assert "Put a ' before 3 values" in run("in.csv").err
    assert column("'=q") == ["'=1+1", "-5", "long"]
    assert column("answer") == ["'@SUM(A1)", "a\n- b\x07", answers["long"]]

    assert "answer goes on in answer_part2" in run("in.csv", to="out.xlsx").err
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert {cell.data_type for row in sheet for cell in row if cell.value} == {"s"}
    assert (sheet["A2"].value, sheet["B3"].value) == ("=1+1", "a\n- b[U+0007]")
    assert sheet["B4"].value + sheet["C4"].value == answers["long"]
    assert len(sheet["B4"].value.encode("utf-16-le")) <= 2 * 32_767


def test_a_typed_answer_has_a_column_for_each_field(batch):
    answer = Call("final_answer", {"id": 5, "status": "good", "tags": ["好"]})
    run = batch(lambda request: answer, "--agent", put("app.py", TYPED))
    for _ in range(2):
        assert run(put("in.csv", "id,prompt,error\n1,x,mine\n")).code == 0
        (row,) = records()
        assert row.pop("run_id") and row == {
            "id": "1",
            "prompt": "x",
            "error": "mine",
            "status": "done",
            "error_2": "",
            "answer_id": "5",
            "answer_status": "good",
            "tags": '["好"]',
            "mood": "calm",
        }


def test_only_its_own_output_is_replaced(cli, batch):
    run = batch()
    put("in.csv", "a\nx\n")
    Path("link.csv").symlink_to("in.csv")
    assert "is the input" in run("in.csv", "--overwrite", to="link.csv").err
    assert "journal" in run("in.csv", "--journal", "j.csv", "--overwrite", to="j.csv").err
    assert "cannot be written" in run("in.csv", to="none/out.csv").err
    assert "--overwrite" in run("in.csv", to=put("out.csv", "mine")).err
    assert asked(cli) == [] and cli.lines("out.csv") == ["mine"]

    assert run("in.csv", "--overwrite").code == run(put("in.csv", "a\nx\ny\n")).code == 0
    assert "--overwrite" in run(put("other.csv", "a\nz\n")).err
    assert column("a") == ["x", "y"] and not [*Path().glob(".*.part")]
    assert "--overwrite" in run("in.csv", to=put("out.csv", "edited")).err


def test_a_file_that_appears_meanwhile_is_kept(cli, batch):
    refused = batch(lambda request: put("out.csv", "mine"))(put("in.csv", "a\nx\n"))
    assert refused.code == 2 and "results are in the journal" in refused.err
    assert cli.lines("out.csv") == ["mine"]


def test_rows_are_known_as_map_knows_them(cli, batch):
    run = batch(echo, "--journal", "runs.db")
    agent = Agent(Model("m", base_url=cli.server.url), journal="runs.db")
    first, second = agent.map(["好", "好"])
    run(put("in.csv", "a\nnew\n好\n好\n"))
    assert column("run_id")[1:] == [first.run_id, second.run_id] and len(asked(cli)) == 3


def test_without_a_key_no_edit_repeats_a_side_effect(cli, batch):
    run = batch(acting("mail"), "--tools", put("mailer.py", MAILER))
    run(put("in.csv", "to\nHi a@x.com\n"))
    run(put("in.csv", "to\nHi b@x.com\nHi a@x.com\n"), to="elsewhere.csv")
    assert run(put("copy.csv", "to\nHi a@x.com\n"), to="copy.jsonl").code == 0
    for changed in (
        run("in.csv", "--prompt", "Please: {to}"),
        run("in.csv", "--key", "to"),
        run(put("in.csv", "to\nHi b@x.com\nHello a@x.com\n")),
    ):
        assert changed.code == 2 and "would act again" in changed.err
    assert run(put("in.csv", "to\nHi b@x.com\n")).code == 0
    assert cli.lines("sent.txt") == ["a@x.com", "b@x.com"]

    run(put("in.csv", "to\nHi b@x.com\nHi c@x.com\n"), "--accept-changes")
    run("copy.csv", "--name", "again", to="copy.jsonl")
    assert cli.lines("sent.txt")[2:] == ["c@x.com", "a@x.com"]


def test_with_a_key_an_edited_row_is_redone_but_does_not_act_again(cli, batch):
    run = batch(acting("mail"), "--tools", put("mailer.py", MAILER), "--key", "id")
    run(put("in.csv", "id,prompt\n1,Hi a@x.com\n"))
    assert run(put("in.csv", "id,prompt\n1,Hello a@x.com\n")).code == 0
    assert run(put("in.csv", "id,prompt\n1.0,Hello a@x.com\n")).code == 0  # As pandas saves it.
    assert column("run_id")[0].endswith("-2") and cli.lines("sent.txt") == ["a@x.com"]
    other = run(put("other.csv", "id,prompt\n1,Hi b@x.com\n"), to="other.jsonl")
    assert other.code == 2 and "give it a --name" in other.err


@pytest.mark.parametrize("flags", [[], ["--journal", "runs.db", "--owner", "ann"]])
def test_paused_rows_are_decided_as_it_says(cli, batch, flags):
    run = batch(acting("send"), "--tools", "tools.py:send", *flags)
    paused = run(put("in.csv", "to\na@x.com\nb@x.com\n"))
    assert paused.code == 3 and all("send needs approval" in why for why in column("error"))

    def follow(text, verb):
        words = shlex.split(next(line for line in text.splitlines() if f" {verb}" in line))
        return cli(*words[words.index(verb) :])

    assert follow(paused.err, "resume").code == 0
    assert follow(follow(paused.err, "inbox").out, "resume").code == 0
    assert run("in.csv").code == 0 and column("answer") == ["Sent.", "Sent."]
    assert sorted(cli.lines("sent.txt")) == ["a@x.com", "b@x.com"]


def test_a_wrong_key_ends_the_job_early(cli, batch):
    run = batch(echo, "--concurrency", "1", api_key="the-right-key")
    put("in.csv", "\n".join(map(str, range(31))))
    failed = run("in.csv", "--api-key", "the-wrong-key")
    assert failed.code == 5 and "10 failed, 20 unfinished" in failed.err
    assert column("error")[0].startswith("AuthError: ")
    assert run("in.csv", "--api-key", "the-right-key").code == 0
    assert column("answer") == [f"Re: {number}" for number in range(1, 31)]

    again = run("in.csv", "--api-key", "the-wrong-key", "--name", "other")
    assert "out.csv is unchanged" in again.err and set(column("status")) == {"done"}


def test_a_limit_stops_a_row(batch):
    run = batch(acting("weather"), "--tools", "tools.py:weather", "--max-steps", "1")
    assert run(put("in.csv", "a\nx\n")).code == 4
    assert column("status") == ["stopped"] and "steps" in column("error")[0]


def test_the_pace_goes_to_a_model_made_from_flags(cli, batch, monkeypatch):
    monkeypatch.setattr(command, "Batch", spy := Mock(wraps=command.Batch))
    assert batch()(put("in.csv", "a\nx\n"), "--rpm", "600", "--tpm", "9000").code == 0
    assert spy.call_args.args[0].models[0].allowance == Allowance(600, 9000)
    own = cli("batch", "in.csv", "-o", "out.csv", "--agent", put("app.py", TYPED), "--rpm", "6")
    assert own.code == 2 and "need --model" in own.err


def test_ctrl_c_keeps_what_was_finished(cli):
    reached, released = threading.Event(), threading.Event()

    def script(request):
        if request.messages[-1]["content"] == "slow":
            reached.set()
            released.wait(60)
        return echo(request)

    put("in.csv", "a\nquick\nslow\nlast\n")
    words = ["batch", "in.csv", "-o", "out.csv", "--concurrency", "1", *cli.serve(script)]
    terminal = cli.terminal(*words)
    terminal.expect("1/3")
    wait_for(reached.is_set)
    terminal.process.send_signal(signal.SIGINT)
    code = terminal.finish()
    released.set()
    assert code == 130 and "run the same command again" in terminal.text
    assert column("status") == ["done", "unfinished", "unfinished"]
    assert cli(*words).code == 0 and asked(cli) == ["last", "quick", "slow", "slow"]
