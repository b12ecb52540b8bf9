import csv
import re
import subprocess
from collections import Counter
from decimal import Decimal

import openpyxl
import pytest
from pypdf import PdfReader
from support.examples import EXAMPLES, run_example

from callwright.toolkit import Ocr

EXPECTED = {
    1: ["579"],
    2: ["北京市晴，21°C", "吉林市小雪，-3°C", "adcodes: 110000 220200"],
    3: ["send_email with 0 sent so far", "Delivered to admin@example.com: 北京市晴，21°C"],
    4: ["广州'}\nfinished", "北京：晴，21°C；上海：多云，24°C；广州：雷阵雨，29°C"],
    5: [
        "{'near': '虹桥机场'}",
        "booking: failed\nplan: again\n  book_hotel",
        "已预订虹桥机场星河酒店",
    ],
    8: ["offered 11 of 320", "find_tools: ok", "get_depot_parcel: ok", "明天送达"],
    10: ["哪里？ → cheap", "无理数。 → flagship", "颜色？ → vision"],
    11: ["(3+5)x12 = 96\n北京今天晴，气温 3°C。\n"],
    12: ["航班"],
    13: ["保修期为三年", "translate: 'The warranty lasts three years.'"],
    14: ["不能超过 12 个字", "done: 一杯龙井，半日春光"],
    16: [
        "Remembered: 我是销售总监",
        "800 元 [差旅制度.pdf, page 1]",
        "Source: 差旅制度.pdf, page 1",
    ],
    18: ["Approving closeTicket {'id': 7}, with 2 open", "Still open: 8"],
}


def test_every_example_is_run():
    numbers = {int(path.name[:2]) for path in EXAMPLES.glob("[0-9]*.py")}
    assert numbers == {*EXPECTED, 6, 7, 9, 15, 17}


@pytest.mark.parametrize("number", EXPECTED)
def test_an_example_says_what_it_should(number, tmp_path):
    printed = run_example(number, folder=tmp_path)
    for text in EXPECTED[number]:
        assert text in printed


def assert_one_complete_report(printed, folder, orders):
    assert re.findall("Delivered.*", printed) == ["Delivered: 未发货订单.pdf"]
    text = "".join(page.extract_text() for page in PdfReader(folder / "未发货订单.pdf").pages)
    assert re.findall(r"SO-\d{5}", text) == [f"SO-{n:05}" for n in range(3, orders + 1, 3)]


@pytest.mark.parametrize(("example", "orders"), [(6, 500), (6, 5000), (17, 500)])
def test_a_plan_or_a_script_keeps_orders_from_the_model(example, orders, tmp_path):
    printed = run_example(example, str(orders), folder=tmp_path)
    assert_one_complete_report(printed, tmp_path, orders)
    assert int(re.search(r"Largest request: (\d+)", printed)[1]) <= 8000


def test_the_workflows_report_is_complete_and_ocr_reads_its_chinese(tmp_path):
    import pypdfium2

    printed = run_example(7, folder=tmp_path)
    assert_one_complete_report(printed, tmp_path, 500)
    assert "Model requests: 1" in printed
    with pypdfium2.PdfDocument(tmp_path / "未发货订单.pdf") as pdf:
        pdf[0].render(scale=2).to_pil().crop((0, 0, 1190, 500)).save(tmp_path / "page.png")
    seen = Ocr(tmp_path).ocr_image("page.png")
    assert all(word in seen for word in ("未发货订单", "西部能源", "龙井茶"))


def test_a_long_conversation_levels_off_and_remembers(tmp_path):
    printed = run_example(9, folder=tmp_path)
    _, second, _, last = map(int, re.findall(r"(\d+) tokens a turn", printed))
    assert last < 1.1 * second
    assert "PD-2026" in printed


@pytest.mark.external
def test_libreoffice_recalculates_the_sales_reports_sum(tmp_path):
    printed = run_example(15, folder=tmp_path)
    assert re.findall("Approving.*", printed) == ["Approving send_email, with 0 sent so far"]
    assert re.findall("Delivered.*", printed) == ["Delivered: 地区销售额.png 地区销售额.xlsx"]
    orders = list(csv.reader((tmp_path / "销售明细.csv").read_text("gbk").splitlines()))[4:-1]
    expected = Counter()
    for _, _, region, _, amount in orders:
        expected[region] += Decimal(re.sub("[￥,]", "", amount))
    expected["合计"] = expected.total()
    assert len(orders) == 50_000

    def totals(path):
        _, *rows = openpyxl.load_workbook(path, data_only=True).active.values
        return {region: round(Decimal(total), 2) for region, total in rows}

    assert totals(tmp_path / "地区销售额.xlsx") == expected
    # Saving it again drops the formula's cached value, so LibreOffice has to calculate it.
    book = openpyxl.load_workbook(tmp_path / "地区销售额.xlsx")
    assert book.active["B7"].value == "=SUM(B2:B6)"
    book.save(tmp_path / "uncached.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "calculated"]
    subprocess.run([*command, "uncached.xlsx"], cwd=tmp_path, check=True, capture_output=True)
    assert totals(tmp_path / "calculated" / "uncached.xlsx") == expected
