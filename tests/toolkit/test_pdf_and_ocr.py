import io
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pylopdf_fonts_zh_cn
import pypdf
import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, NumberObject, TextStringObject

from callwright.errors import ConfigError, ToolError
from callwright.toolkit.ocr import Ocr
from callwright.toolkit.pdf import Pdf
from callwright.tools.context import ToolContext
from callwright.tools.documents import read_pages

LINES = ["北京市朝阳区建国路八十八号", "Invoice total 1280 yuan", "请在月底之前付款"]
ORDER_IDS = [f"ORD{number:05}" for number in range(300)]


@pytest.fixture
def pdf(tmp_path):
    return Pdf(tmp_path)


@pytest.fixture(scope="module")
def orders(tmp_path_factory):
    folder = tmp_path_factory.mktemp("orders")
    rows = "".join(f"| {order} | 张伟 | 无线蓝牙耳机 |\n" for order in ORDER_IDS)
    Pdf(folder).make_pdf("a.pdf", f"# 未发货订单\n\n| 订单号 | 客户 | 商品 |\n|-|-|-|\n{rows}")
    return folder / "a.pdf"


def picture(lines=LINES, size=(480, 200), mode="RGB", paper="white", ink="black", step=50):
    image = Image.new(mode, size, paper)
    font = ImageFont.truetype(pylopdf_fonts_zh_cn.sans_path(), 28)
    for number, line in enumerate(lines):
        for column, text in enumerate(line.split("\t")):
            ImageDraw.Draw(image).text((30 + 300 * column, 25 + step * number), text, ink, font)
    return image


def encoded(image, kind="PNG", **options):
    output = io.BytesIO()
    image.save(output, kind, **options)
    return output.getvalue()


def squeezed(text):
    return "".join(text.split())


def test_a_long_table_has_each_row_once_and_its_header_on_every_page(orders):
    pages = read_pages(orders.read_bytes(), "a.pdf")
    assert len(pages) > 5
    assert re.findall(r"ORD\d+", "".join(pages)) == ORDER_IDS
    assert all("订单号 客户 商品" in page for page in pages)


def test_every_font_is_embedded(orders):
    fonts = [
        font.get_object()["/DescendantFonts"][0].get_object()["/FontDescriptor"]
        for page in pypdf.PdfReader(orders).pages
        for font in page["/Resources"]["/Font"].values()
    ]
    assert fonts
    assert all("NotoSansSC" in font["/FontName"] and "/FontFile3" in font for font in fonts)


def test_ocr_reads_the_rendered_chinese_back(orders, tmp_path):
    with pypdfium2.PdfDocument(orders) as document:
        document[0].render(scale=1.5, crop=(0, 680, 0, 0)).to_pil().save(tmp_path / "page.png")
    assert Ocr(tmp_path).ocr_image("page.png").splitlines()[:3] == [
        "未发货订单",
        "订单号\t客户\t商品",
        "ORD00000\t张伟\t无线蓝牙耳机",
    ]


def test_page_ranges_are_labelled(orders):
    text = Pdf(orders.parent).read_pdf("a.pdf", "2,4-5")
    assert re.findall(r"\[Page (\d+) of \d+\]", text) == ["2", "4", "5"]
    assert ORDER_IDS[0] not in text


def test_threads_can_read_at_once(orders):
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(Pdf(orders.parent).read_pdf, ["a.pdf"] * 16))) == 1


def test_markup_stays_text(pdf):
    text = '#read("/x") $a^2$ <b>b</b> @ref // note "quoted" -- ~\n\n[1]: source'
    pdf.make_pdf("a.pdf", text)
    assert squeezed(pdf.read_pdf("a.pdf")) == squeezed(text + "1 / 1")


@pytest.mark.parametrize(
    "markdown",
    [
        "q" * 600,
        f"# {'q' * 600}",
        f"```\n{'q' * 600}\n```",
        f"> - **{'q' * 600}**",
        f"|a|b|\n|-|-|\n|{'q' * 600}|c|",
        f"|a|b|\n|-|-|\n|{'qqq<br>' * 200}|c|",
        f"|{'qqq<br>' * 200}|b|\n|-|-|",
        "|a" * 30 + "\n" + "|-" * 30 + "\n" + ("|" + "q" * 20) * 30,
    ],
    ids=["word", "heading", "code", "nested", "cell", "tall row", "tall header", "wide table"],
)
def test_nothing_runs_off_the_page(pdf, tmp_path, markdown):
    pdf.make_pdf("a.pdf", markdown)
    with pypdfium2.PdfDocument(tmp_path / "a.pdf") as document:
        assert sum(page.get_textpage().get_text_bounded().count("q") for page in document) == 600


def drawn_pdf(content, font_entries=""):
    """One page in Helvetica. Object 5 maps its letters to private-use characters."""
    mapping = "1 beginbfrange <20> <7e> <e020> endbfrange"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 400]/Contents 4 0 R/Resources"
        f"<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica{font_entries}>>>>>>>>",
        *(f"<</Length {len(text)}>>stream\n{text}\nendstream" for text in (content, mapping)),
    ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>".encode()


def test_one_digit_cells_stay_apart_and_in_their_row():
    cells = (f"BT /F 10 Tf {20 + n % 3 * 150} {300 - n // 3 * 12} Td ({n}) Tj ET" for n in range(9))
    assert read_pages(drawn_pdf("\n".join(cells)), "a.pdf") == ["0 1 2\n3 4 5\n6 7 8"]


def test_a_garbled_text_layer_is_read_by_ocr():
    data = drawn_pdf("BT /F 20 Tf 50 300 Td (Invoice) Tj ET", "/ToUnicode 5 0 R")
    with pypdfium2.PdfDocument(data) as document:
        assert "Invoice" not in document[0].get_textpage().get_text_bounded()
    assert read_pages(data, "a.pdf") == ["Invoice"]


def test_rare_characters_in_names_survive(pdf):
    pdf.make_pdf("a.pdf", "王𬀩\n刘䶮")
    assert pdf.read_pdf("a.pdf").startswith("王𬀩\n刘䶮")


PIECES = [
    "q",
    "q",
    "中",
    " ",
    "\n",
    "\n\n",
    "# ",
    "- ",
    "1. ",
    "> ",
    "**",
    "*",
    "`",
    "~~",
    "\\",
    "<br>",
]
PIECES += ["[]()", "[a](http://example.com)", "![]()", "---", "\n|a|b|\n|-|-|\n", "|", "\t", "\0"]


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(st.lists(st.sampled_from(PIECES), max_size=14))
def test_any_markdown_keeps_its_text(tmp_path_factory, pieces):
    pdf, markdown = Pdf(tmp_path_factory.mktemp("any")), "".join(pieces) + "q"
    try:
        pdf.make_pdf("a.pdf", markdown)
    except ToolError as error:
        assert "more cells" in str(error)
    else:
        assert pdf.read_pdf("a.pdf").count("q") == markdown.count("q")


def test_characters_outside_the_font_never_vanish(pdf):
    assert "lacks 😀" in pdf.make_pdf("a.pdf", "好 ✅ ❌ 😀")
    assert pdf.read_pdf("a.pdf").startswith("好 ✓ × [grinning face]")
    with pytest.raises(ToolError, match=r"lacks 한 국.*font="):
        pdf.make_pdf("b.pdf", "한국")


def test_a_font_of_ones_own(tmp_path):
    Pdf(tmp_path, font=pylopdf_fonts_zh_cn.serif_path()).make_pdf("a.pdf", "宋体")
    data = (tmp_path / "a.pdf").read_bytes()
    assert b"NotoSerifSC" in data
    assert b"NotoSansSC" not in data
    with pytest.raises(ConfigError, match="not a file"):
        Pdf(tmp_path, font=tmp_path / "absent.ttf")
    with pytest.raises(ConfigError, match="not a usable font"):
        Pdf(tmp_path, font=tmp_path / "a.pdf").make_pdf("b.pdf", "宋体")


def test_make_pdf_makes_only_pdfs(pdf):
    with pytest.raises(ToolError, match=r"must end in \.pdf"):
        pdf.make_pdf("notes.txt", "text")


def rewritten(writer):
    output = io.BytesIO()
    writer.write(output)
    return output.getvalue()


def test_unreadable_pdfs_name_the_cause(orders):
    def encrypted(password):
        writer = pypdf.PdfWriter(orders)
        writer.encrypt(password, "owner")
        return rewritten(writer)

    cases = {"encrypted": encrypted("x"), "damaged": orders.read_bytes()[:900], "not a PDF": b"<p>"}
    for cause, data in cases.items():
        with pytest.raises(ToolError, match=cause):
            read_pages(data, "a.pdf")
    assert "未发货订单" in read_pages(encrypted(""), "a.pdf")[0]


def test_what_was_typed_into_a_form_is_read(orders):
    writer = pypdf.PdfWriter(orders)
    entries = {
        "/Subtype": NameObject("/Widget"),
        "/FT": NameObject("/Tx"),
        "/T": TextStringObject("name"),
        "/V": TextStringObject("Ada Lovelace"),
        "/DA": TextStringObject("/Helv 12 Tf 0 g"),
        "/Rect": ArrayObject(map(NumberObject, (50, 5, 250, 25))),
    }
    field = writer.add_annotation(
        0, DictionaryObject({NameObject(k): v for k, v in entries.items()})
    )
    fields = {NameObject("/Fields"): ArrayObject([field.indirect_reference])}
    writer.root_object[NameObject("/AcroForm")] = DictionaryObject(fields)
    assert "Ada Lovelace" in read_pages(rewritten(writer), "a.pdf")[0]


@pytest.fixture
def mixed(pdf, tmp_path):
    """A typed page, a scan with a typed watermark, and a blank page."""
    pdf.make_pdf("typed.pdf", "扫描全能王")
    writer = pypdf.PdfWriter(tmp_path / "typed.pdf")
    scan = pypdf.PdfReader(io.BytesIO(encoded(picture(size=(595, 500)), "PDF"))).pages[0]
    writer.add_page(pypdf.PdfReader(tmp_path / "typed.pdf").pages[0]).merge_page(scan)
    writer.add_blank_page()
    writer.write(tmp_path / "mixed.pdf")
    return tmp_path / "mixed.pdf"


def test_only_scanned_pages_go_to_ocr(pdf, mixed):
    progress = []
    text = pdf.read_pdf("mixed.pdf", context=ToolContext(_report=progress.append))
    assert progress == ["Reading page 2 of 3 with OCR"]
    assert "\n".join(["[Page 2 of 3]", "扫描全能王", *LINES]) in text
    assert text.endswith("[Page 3 of 3]\n(no text)")


def test_without_ocr_the_typed_pages_are_still_read(mixed):
    program = """
import sys
sys.modules["rapidocr"] = None
from callwright.toolkit.pdf import Pdf
print(ascii(Pdf().read_pdf("mixed.pdf")))
Pdf().read_pdf("mixed.pdf", 2)
"""
    ran = subprocess.run([sys.executable, "-c", program], cwd=mixed.parent, capture_output=True)
    assert re.search(rb"Page 1 of 3.*Page 2 of 3.*Not read: .*\[ocr\]", ran.stdout)
    assert re.search(rb"MissingExtra: .*\[ocr\]", ran.stderr)


def test_too_many_scans_are_refused_before_any_is_read():
    dot = Image.new("RGB", (9, 9))
    for kind in ("PDF", "TIFF"):
        with pytest.raises(ToolError, match="101 scanned pages"):
            read_pages(encoded(dot, kind, save_all=True, append_images=[dot] * 100), f"a.{kind}")


@pytest.mark.parametrize("angle", [0, 90, 180, 270])
def test_a_photo_reads_in_order_whichever_way_up(angle):
    photo = picture().rotate(angle, expand=True)
    assert read_pages(encoded(photo, "JPEG"), "a.jpg") == ["\n".join(LINES)]


def test_lines_that_read_both_ways_do_not_decide_which_way_is_up():
    photo = picture([*["z" * 28] * 4, *LINES], (480, 400)).rotate(180)
    assert read_pages(encoded(photo), "a.png")[0].splitlines()[-3:] == LINES


def test_the_cameras_orientation_is_honoured():
    exif = Image.Exif()
    exif[0x0112] = 5  # mirrored as well as turned, which no amount of turning would undo
    photo = picture().transpose(Image.Transpose.TRANSPOSE)
    assert read_pages(encoded(photo, "JPEG", exif=exif), "a.jpg") == ["\n".join(LINES)]


def test_a_tilted_table_keeps_its_rows():
    rows = ["苹果手机壳\t35.00", "无线蓝牙耳机\t199.00", "数据线两条\t24.50"]
    photo = picture(rows).rotate(8, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    assert read_pages(encoded(photo), "a.png") == ["\n".join(rows)]


@pytest.mark.parametrize(
    "style",
    [
        {"mode": "RGBA", "paper": (0, 0, 0, 0)},
        {"mode": "RGBA", "paper": (255, 255, 255, 0), "ink": "white"},
        {"mode": "I;16", "paper": 60_000, "ink": 9_000},
    ],
    ids=["black on clear", "white on clear", "16-bit"],
)
def test_pixel_formats(style):
    assert read_pages(encoded(picture(LINES[:1], (480, 90), **style)), "a.png") == LINES[:1]


def test_a_long_screenshot_has_each_line_once():
    lines = ["第一条消息", "第二条消息", "第三条消息"]
    screenshot = picture(lines, (220, 4100), step=1945)  # the second line lies across a seam
    assert read_pages(encoded(screenshot), "a.png") == ["\n".join(lines)]


def test_pictures_with_nothing_to_read(tmp_path):
    Image.new("RGB", (1, 1)).save(tmp_path / "dot.png")
    assert Ocr(tmp_path).ocr_image("dot.png") == "(no text)"
    cases = {
        "cut.png": (encoded(picture())[:500], "damaged"),
        "a.heic": (b"", "Export it as JPEG"),
        "a.txt": (b"", "not a picture"),
        "thin.png": (encoded(Image.new("1", (1, 50_000))), "too long"),
        "vast.png": (encoded(Image.new("1", (14_000, 14_000))), "megapixels"),
    }
    for name, (data, cause) in cases.items():
        (tmp_path / name).write_bytes(data)
        with pytest.raises(ToolError, match=cause):
            Ocr(tmp_path).ocr_image(name)
