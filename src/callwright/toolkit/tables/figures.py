"""Numbers as people write them."""

import re
import unicodedata
from typing import NamedTuple

_CURRENCIES = {
    **dict.fromkeys(["¥", "元", "RMB", "CNY", "人民币", "CN¥"], "¥"),
    **dict.fromkeys(["元整", "元正", "圆", "圆整", "圆正"], "¥"),
    **dict.fromkeys(["$", "US$", "USD", "美元"], "$"),
    **dict.fromkeys(["€", "EUR", "欧元"], "€"),
    **dict.fromkeys(["£", "GBP", "英镑"], "£"),
    **dict.fromkeys(["HK$", "HKD", "港元", "港币"], "HKD"),
    **dict.fromkeys(["JPY", "円", "日元"], "JPY"),
    **{sign: sign for sign in re.split(" ", "₹ ₩ ₽ R$ A$ C$ S$ NT$ CHF CAD AUD SGD INR KRW kr zł")},
}
_MEASURES = (
    "% kg g t lb lbs oz km m cm mm ml L h min pcs kWh MB GB °C "
    "吨 公斤 千克 克 斤 米 公里 平方米 升 件 个 台 套 箱 张 次 人 天 小时 分钟 岁"
)
# Powers of ten, the longest name first.
SCALES = {"万亿": 12, "千亿": 11, "百亿": 10, "十亿": 9, "千万": 7, "百万": 6, "十万": 5}
SCALES |= {"亿": 8, "万": 4, "千元": 3}
SIMPLIFIED = str.maketrans("萬億", "万亿")
# One that is not multiplied out, or a second one, leaves a value unread.
_OTHER_SCALE = (
    r"[0-9] ?([十百千仟佰兆]|[kKMBwW]|(?i:bn|mn|thousand|[mb]illion|trillion))"
    r"([^A-Za-z万亿元克米瓦卡]|$)|[十百千]{2}|万万|亿[万亿]"
)
# Those who write these use a decimal point.
_WITH_POINTS = {"¥", "£", "$", "HKD", "JPY"}


def _either(signs: list[str]) -> str:
    return "|".join(map(re.escape, sorted(signs, key=len, reverse=True)))


_FIGURE = re.compile(
    rf"""(?P<a>[-+(]?)\ ?(?P<before>{_either([*_CURRENCIES])})?\ *(?P<b>[-+(]?)
    (?P<digits>[.,]?[0-9](?:[0-9.,'\ ]{{0,60}}[0-9])?)(?P<exponent>[eE][-+]?[0-9]{{1,3}})?
    (?P<c>\)?)\ ?(?P<scale>万亿|[十百千]?[万亿]|千(?=元))?
    (?P<after>{_either([*_CURRENCIES, *_MEASURES.split()])})?(?P<d>[-)]?)""",
    re.VERBOSE,
)
_SIGNS = {"": False, "+": False, "-": True, "()": True}
_WHOLE = r"[0-9]*|[1-9][0-9]{{0,2}}(?:[{0}' ][0-9]{{3}})+|[1-9][0-9]?(?:,[0-9]{{2}})+{0}[0-9]{{3}}"
_DIGITS = {
    mark: re.compile(rf"({_WHOLE.format(re.escape(group))})(?:[{mark}]([0-9]+))?")
    for mark, group in (".,", ",.")
}
_NOTHING = re.compile(r"|[¥$€£]? *[-–—−/]+|#?n[/.]?a\.?|null|none|nan|nil|\\n|无|暂无|空", re.I)
_PLAIN_SIGNS = str.maketrans("−–’", "--'") | SIMPLIFIED

_LABEL = re.compile(
    r"[号號码碼]$|版本|章节|条款|电话|手机|邮编|身份证|年份|年度$|^年$|月份|^月$|年月|期间"
    r"|(?<![a-z])(?:id|no|code|version|section|clause|phone|zip|sku|year|month|period)$",
    re.IGNORECASE,
)
_AMOUNT = re.compile(
    r"(?:[额額价價费費量]|收入|营收|支出|成本|利润|资产|负债|市值|产值|预算|合计|总计|元"
    r"|amount|revenue|sales|income|cost|price|profit|assets|budget|balance|total|gdp|bytes)"
    r"(?:_?(?:[万亿]?元|usd|eur|cny|[0-9]+))?$",
    re.IGNORECASE,
)
_NOT_ADDITIVE = re.compile(
    r"均|单价|价格|率|排[名行]|名次|序|最[高低大小]|中位|[年工司]龄|[同环占]比(?!.*[额量])|比[例重值]"
    r"|百分|份额|增[幅速]|增长$|[涨跌降]幅|[指系]数|%"
    r"|(?<![a-z])(?:avg|average|mean|median|price|rate|ratio|rank|ranking|min|max|per|margin|age"
    r"|growth|share|pct|percent|percentage|yoy|mom|qoq|index|stddev)(?![a-z])",
    re.IGNORECASE,
)

# For a column that could not be settled, once somebody has said how it is meant.
MACROS = rf"""
CREATE MACRO plain_figure(x) AS translate(x, '０１２３４５６７８９．，％（－−–￥萬億',
    '0123456789.,%(---¥万亿');
CREATE MACRO as_number(x, mark) AS CASE WHEN regexp_matches(plain_figure(x),
        '^[^0-9]*[0-9][0-9.,''’ \x{{a0}}\x{{202f}}]*[^0-9]*$')
        AND NOT regexp_matches(plain_figure(x), '{_OTHER_SCALE}') THEN
    try_cast(replace(regexp_replace(plain_figure(x), '[^0-9' || mark || ']', '', 'g'), ',', '.')
        AS DECIMAL(24, 6))
    * CASE WHEN regexp_matches(plain_figure(x), '^[^0-9]*[-(]|-$') THEN -1 ELSE 1 END
    * CASE {" ".join(f"WHEN '{s}' IN plain_figure(x) THEN {10**n}" for s, n in SCALES.items())}
        WHEN contains(plain_figure(x), '%') THEN 0.01 ELSE 1 END END;
CREATE MACRO unit_of(x) AS regexp_replace(plain_figure(x), '[-+0-9.,()）\s万亿]', '', 'g');
"""


class Figure(NamedTuple):
    # The digits before and after each decimal mark that it can be read with.
    readings: dict[str, tuple[str, str]]
    negative: bool
    power: int
    unit: str
    exponent: bool

    @property
    def marks(self) -> set[str]:
        """The decimal marks that it allows."""
        both = len(self.readings) == 2
        return {"."} if both and self.unit in _WITH_POINTS else set(self.readings)

    @property
    def depends_on_mark(self) -> bool:
        return len(set(self.readings.values())) == 2


def plain(text: str) -> str:
    """Without full-width forms, odd spaces, or what keeps a spreadsheet from converting it."""
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN_SIGNS).strip()
    return text[2:-1] if text.startswith('="') and text.endswith('"') else text.removeprefix("'")


def is_nothing(text: str) -> bool:
    return _NOTHING.fullmatch(plain(text)) is not None


def figure(text: str) -> Figure | None:
    if not (found := _FIGURE.fullmatch(plain(text))):
        return None
    parts = found.groupdict("")
    negative = _SIGNS.get("".join(parts[at] for at in "abcd"))
    units = {_CURRENCIES.get(sign, sign) for sign in (parts["before"], parts["after"]) if sign}
    readings = {
        mark: (re.sub(r"\D", "", digits[1]), digits[2] or "")
        for mark, pattern in _DIGITS.items()
        if (digits := pattern.fullmatch(parts["digits"]))
    }
    if negative is None or len(units) > 1 or not readings:
        return None
    unit = "".join(units)
    power = (SCALES | {"千": 3, "": 0})[parts["scale"]] - 2 * (unit == "%")
    if parts["exponent"] and (power or unit or parts["c"] or parts["d"]):
        return None
    return Figure(readings, negative, power, unit, bool(parts["exponent"]))


def value(text: str, marks: str) -> float | None:
    """Near enough to compare. `marks` are the decimal marks of its file."""
    if not (found := figure(text)) or found.exponent:
        return None
    either = next(iter(found.readings.values()))
    whole, fraction = found.readings.get("," if marks == "," else ".", either)
    return float(f"{'-' * found.negative}0{whole}.{fraction}e{found.power}")


def is_unit(text: str) -> bool:
    """Such as "kg", "万元", or anything in brackets."""
    text = plain(text)
    found = None if any(map(str.isdigit, text)) else figure(f"1{text}")
    return text.startswith(("(", "[")) or bool(found and (found.unit or found.power))


def names_label(heading: str) -> bool:
    """Whether its figures name things, and so are not to be added up."""
    return _LABEL.search(heading) is not None or re.search("[a-z]I[Dd]$", heading) is not None


def is_additive(heading: str) -> bool:
    if re.match("(?:sum|total|count)(?![a-z])", heading.lower()):
        return True
    return not (names_label(heading) or _NOT_ADDITIVE.search(heading))


def names_amount(heading: str) -> bool:
    return _AMOUNT.search(heading) is not None and not names_label(heading)
