"""A result as a workbook or a chart, and a chart in a report."""

import datetime
import io
import json
import zipfile

import openpyxl
import pytest
from PIL import Image
from pypdf import PdfReader
from support.tables import in_process, save, tables  # noqa: F401
from support.toolkit import refusal

from callwright import Agent
from callwright.testing import Call, ScriptedModel
from callwright.toolkit import Files, Pdf, Tables

# ruff: noqa: F811
SALES = "地区,金额\n华东,0.1\n华东,0.2\n华南,5\n"
QUERY = {"sql": "SELECT 地区, sum(金额) AS 金额 FROM t GROUP BY 1 ORDER BY 1"}
ROWS = {"$result": "q"}


def cells(path, **options):
    return list(map(list, openpyxl.load_workbook(path, **options).active.values))


def test_a_workbook_has_real_values_and_a_real_sum(tables, tmp_path):
    result = tables.query_tables("""FROM (VALUES
        ('=1+1', '007', 2024, DATE '2025-03-01', 0.1, 2.5, 110101199003071234),
        ('<r>x</r>', '2025-03-01', 2025, NULL, 0.2, 3.5, 1)
    ) v(name, id, year, day, amount, avg_price, card)""")
    said = tables.save_table("o.xlsx", result, totals=True)
    assert "a total of amount." in said and "text, in card" in said
    assert cells(tmp_path / "o.xlsx")[1:] == [
        ["=1+1", "007", 2024, datetime.datetime(2025, 3, 1), 0.1, 2.5, "110101199003071234"],
        ["<r>x</r>", "2025-03-01", 2025, None, 0.2, 3.5, 1],
        ["Total", None, None, None, "=SUM(E2:E3)", None, None],
    ]
    assert cells(tmp_path / "o.xlsx", data_only=True)[3][4] == 0.3
    assert zipfile.ZipFile(tmp_path / "o.xlsx").read("xl/worksheets/sheet1.xml").count(b"<f>") == 1

    assert "1 row(s)" in tables.save_table("query.csv", "SELECT 1 AS a")
    tables.save_table("o.csv", result["rows"], totals=True)
    lines = (tmp_path / "o.csv").read_text("utf-8-sig").splitlines()
    assert lines[1].startswith("'=1+1,007,2024,2025-03-01,0.1,") and lines[3] == "Total,,,,0.3,,"


@pytest.mark.parametrize("kind", ["bar", "line", "pie"])
def test_a_chart_draws_chinese(kind, tmp_path, recwarn):
    result = [{"地区": "华东 $a_{ 与 $b", "金额": 3}, {"地区": "华南", "金额": 1}]
    Tables(tmp_path).save_chart("c.png", result, kind, "销售额")
    assert Image.open(tmp_path / "c.png").size == (1280, 768)
    assert not [warning for warning in recwarn if "Glyph" in str(warning.message)]


@pytest.mark.parametrize(
    ("result", "kind", "said"),
    [
        ("call_1", "bar", '{"$result": "ID"}'),
        ([{"a": "x", "b": "y"}], "bar", "numbers after it"),
        ([{"a": "x", "b": 1}, {"a": "x", "b": 2}], "bar", "a repeats"),
        ([{"a": n, "b": n} for n in range(61)], "bar", "holds 60 labels"),
        ([{"a": "x", "b": -1}], "pie", "negative"),
        ([{"a": "서울", "b": 1}], "bar", "font lacks"),
    ],
)
def test_what_cannot_be_drawn_says_why(result, kind, said, tmp_path):
    assert said in refusal(lambda: Tables(tmp_path).save_chart("c.png", result, kind))
    assert not list(tmp_path.iterdir())


def test_a_report_waits_for_its_chart_and_holds_it(tables, tmp_path):
    save(tables, SALES)
    report = "# 报告\n\n见图 ![各地区](图.png) 所示。"
    script = [
        Call("query_tables", QUERY, id="q"),
        [
            Call("save_chart", {"path": "图.png", "result": ROWS}),
            Call("make_pdf", {"path": "r.pdf", "markdown": report}),
            Call("write_file", {"path": "r.docx", "content": report}),
        ],
        "Done.",
    ]
    model = ScriptedModel(script)
    result = Agent(model, tools=[tables, Pdf(tmp_path), Files(tmp_path)]).run("写报告")
    assert sorted(map(str, result.files)) == [
        str(tmp_path / n) for n in ("r.docx", "r.pdf", "图.png")
    ]
    assert json.loads(model.requests[1].results[0])["id"] == "q"
    [page] = PdfReader(tmp_path / "r.pdf").pages
    assert [image.image.size for image in page.images] == [(1280, 768)]
    assert page.extract_text().split()[1:4] == ["见图", "各地区", "所示。"]
    word = zipfile.ZipFile(tmp_path / "r.docx")
    assert Image.open(io.BytesIO(word.read("word/media/image1.png"))).size == (1280, 768)


def test_only_the_workspaces_pictures_go_into_a_report(tmp_path):
    (tmp_path / "work" / "sub").mkdir(parents=True)
    for path in ("outside.png", "work/.hidden.png", "work/code.png", "work/sub/a b.jpg"):
        Image.new("RGB", (30, 20)).save(tmp_path / path)
    (tmp_path / "work" / "text.png").write_text("no picture")
    left = ["../outside.png", ".hidden.png", "none.png", "text.png", "https://example.com/a.png"]
    markdown = "".join(f"![x]({to})\n\n" for to in left) + "`![x](code.png)`\n\n- ![](a%20b.jpg)"
    said = Pdf(tmp_path / "work").make_pdf("sub/r.pdf", markdown)
    [page] = PdfReader(tmp_path / "work/sub/r.pdf").pages
    assert len(page.images) == 1 and said.count("A picture is missing") == 4
    assert all(address in page.extract_text() for address in [*left, "![x](code.png)"])


def test_replacing_waits_for_approval_and_another_agent_can_resume(tables, tmp_path):
    save(tables, SALES)
    (tmp_path / "o.xlsx").write_text("old")
    script = [
        Call("query_tables", QUERY, id="q"),
        Call("save_table", {"path": "o.xlsx", "result": ROWS}),
    ]
    journal = tmp_path / "runs.db"
    paused = Agent(ScriptedModel(script), tools=[tables], journal=journal).run("存成 o.xlsx")
    assert (tmp_path / "o.xlsx").read_text() == "old"
    (tmp_path / "t.csv").unlink()
    later = Agent(ScriptedModel(["Done."]), tools=[Tables(tmp_path)], journal=journal)
    later.resume(paused.run_id, approve=[call.id for call in paused.pending])
    assert cells(tmp_path / "o.xlsx") == [["地区", "金额"], ["华东", 0.3], ["华南", 5]]


def test_a_plan_passes_a_large_result_of_an_attachment_along(tables, tmp_path):
    steps = [
        {"id": "q", "tool": "query_tables", "arguments": {"sql": "FROM sent"}},
        {"id": "s", "tool": "save_table", "arguments": {"path": "o.xlsx", "result": "{{q}}"}},
    ]
    model = ScriptedModel([Call("run_plan", {"steps": steps}), "Done."])
    export = "表\n单号,客户,金额\n" + "".join(f"{n:05},客户{n},{n}元\n" for n in range(3000))
    Agent(model, tools=[tables], strategy="plan").run(
        "转换", files=[("sent.csv", export.encode("gbk"))]
    )
    saved = cells(tmp_path / "o.xlsx")
    assert len(saved) == 3001 and saved[-1] == ["02999", "客户2999", 2999]


def test_a_sub_agent_queries_its_owners_files_and_nobody_elses(tables):
    def last_result(owner, *calls):
        model = ScriptedModel([*calls, "Done."])
        analyst = Agent(model, tools=[tables], name="analyst", description="Works on tables.")
        lead = ScriptedModel([Call("analyst", {"task": "Go."}), "Done."])
        Agent(lead, tools=[analyst]).run("Go.", owner=owner)
        return model.requests[-1].results[-1]

    query = Call("query_tables", {"sql": "SELECT who FROM pay"})
    for owner in ("ann", "bob"):
        saving = Call("save_table", {"path": "pay.csv", "result": [{"who": owner, "pay": 1}]})
        assert json.loads(last_result(owner, saving, query))["rows"] == [{"who": owner}]
    assert "No CSV or Excel file" in last_result("cy", query)
    assert "No CSV or Excel file" in last_result("cy", Call("list_tables"))
