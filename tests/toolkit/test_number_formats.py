import datetime
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from callwright.tools.documents.workbooks.formats import BUILT_IN, Format

seeded = settings(derandomize=True, database=None, deadline=None)
ACCOUNTING = '_ "¥"* #,##0.00_ ;_ "¥"* \\-#,##0.00_ ;_ "¥"* "-"??_ ;_ @_ '


@pytest.mark.parametrize(
    ("code", "value", "shown"),
    [
        ("General", 0.1 + 0.2, "0.3"),
        ("General", 1.5e-7, "0.00000015"),
        ("General", 1e300, "1e+300"),
        ("0", 622202020011223344, "622202020011223344"),
        ("#,##0.00", 1234.5678, "1234.5678"),
        ("0.00_ ", 2.5, "2.5"),
        ("0.00_);[Red]\\(0.00\\)", -2.5, "-2.5"),
        ("0;[Red]0", -2, "-2"),
        ('0.0"万元"', 12.5, "12.5万元"),
        ('General" days"', 3, "3 days"),
        ("0.00 USD", 3, "3 USD"),
        ("0\\m", 3, "3m"),
        ('"¥"0.00', 9, "¥9"),
        ('"$"#,##0_);\\("$"#,##0\\)', -1234.5, "-$1234.5"),
        ("#,##0.00\\ [$€-407];\\-#,##0.00\\ [$€-407]", -5, "-5 €"),
        ("[$USD]\\ 0", -5, "USD -5"),
        (ACCOUNTING, -3, "-¥3"),
        (ACCOUNTING, 0, "¥0"),
        ('0;-0;"-"', 0, "0"),
        ("0.0%", 0.07512, "7.512%"),
        ('0"%"', 7, "7%"),
        ('#,##0,"K"', 1234567, "1234.567K"),
        ('0.0,,"M"', 1234567, "1.234567M"),
        ('0\\.0,"万"', 123456, "12.3456万"),
        ('0"."00,,"亿"', 123456789, "1.23456789亿"),
        ('0!.0000"万元"', 123456, "12.3456万元"),
        ('[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', 2500, "2.5K"),
        ('[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', -25, "-25"),
        ("#\\,##\\,##0", 1234567, "1234567"),
        ("000000", 501, "000501"),
        ('"No."0000', 7, "No.0007"),
        ("000\\-0000\\-0000", 13800138000, "138-0013-8000"),
        ("[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", 2125551234, "(212) 555-1234"),
        ("# ?/?", 1.5, "1.5"),
        ('# ??/16" in"', 0.25, "0.25 in"),
        ("0.00E+00", 12345, "12345"),
        ("@", 12, "12"),
        ('[$-804]yyyy"年"m"月"d"日";@', 45658, "2025-01-01"),
        ("[DBNum1][$-804]m月d日", 45658, "2025-01-01"),
        ("[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", 45658.5, "2025-01-01 12:00:00"),
        ("d/m/yy h:mm AM/PM", 45658.99999999, "2025-01-02"),
        ("yyyy-mm-dd", 59, "1900-02-28"),
        ("yyyy-mm-dd", 20250101, "20250101"),
        ("yyyy-mm-dd", -1, "-1"),
        ('上午/下午h"时"mm"分"', 0.75, "18:00:00"),
        ("[h]:mm", 1.5, "36:00:00"),
        ("[mm]:ss", -0.25, "-06:00:00"),
        ("mm:ss.00", 61.25 / 86400, "00:01:01.250"),
    ],
)
def test_a_number_keeps_its_digits_and_its_meaning(code, value, shown):
    assert Format(code).number(value) == shown


@pytest.mark.parametrize(
    ("code", "value", "shown", "behind"),
    [
        ('[=1]"男";[=0]"女"', 0, "女", "0"),
        ('[>=60]"pass";"fail"', 42, "fail", "42"),
        ("aaaa", 45658, "星期三", "2025-01-01"),
        ("dddd", 45658, "Wednesday", "2025-01-01"),
        ("h:mm", 1.25, "06:00:00", "30:00:00"),
        (";;;", 5, "", "5"),
    ],
)
def test_a_value_that_the_format_masks_is_kept(code, value, shown, behind):
    text = Format(code).number(value)
    assert (text, text.value) == (shown, behind)


def test_formats_for_text():
    assert Format('@"先生"').text("张") == "张先生"
    assert Format(ACCOUNTING).text(" a ") == " a " and Format("0;;").text("a") == "a"


@pytest.mark.parametrize("number", [*range(14, 23), *range(27, 37), *range(50, 59)])
def test_every_built_in_date_and_time(number):
    style = Format(BUILT_IN[number])
    assert style.number(45658.375) == "2025-01-01 09:00:00"
    if number in (18, 19, 20, 21, 32, 33, 34, 35, 55, 56):
        assert style.number(0.375) == "09:00:00"


@seeded
@given(st.dates(datetime.date(1904, 1, 2)))
def test_both_date_systems(day):
    assert Format("d/m/y").number((day - datetime.date(1899, 12, 30)).days) == day.isoformat()
    assert Format("d/m/y", True).number((day - datetime.date(1904, 1, 1)).days) == day.isoformat()


@seeded
@given(st.floats(-1e12, 1e12), st.sampled_from(["0", "#,##0.0;(#,##0.0)", ACCOUNTING, "0.0E+0"]))
def test_no_format_rounds_or_loses_a_sign(value, code):
    assert float(Format(code).number(value).replace("¥", "")) == pytest.approx(value, 1e-14, 0)


@settings(seeded, max_examples=300)
@given(st.text('0#?.,;%"\\_*[]<=$-/@Eeymdhs !', max_size=12), st.floats())
def test_any_format_gives_the_value_some_text(code, value):
    text = Format(code).number(value)
    assert re.search(r"\d|inf|nan", text + getattr(text, "value", ""), re.IGNORECASE)
    assert "word" in (shown := Format(code).text("word")) or shown.value == "word"
