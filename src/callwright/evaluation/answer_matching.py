"""Whether an answer holds the text or the number that a case expects."""

import re
import unicodedata
from decimal import Decimal
from typing import Any

_DIGITS = "零〇一二两兩三四五六七八九十"
_POWERS = "百千万萬亿億"
# 千克 and 百分点 are units, so "5千克" does hold a 5.
_POWER = r"(?:[十万萬亿億]|百(?!分|帕)|千(?![克米瓦卡焦帕伏赫字]))"
_FIGURE = r"(?:\d+(?:\.\d+)*|(?<![\w.])\.\d+)(?:e[-+]?\d+)?"
# All that is written as one number. Part of one is another number.
_NUMBER = re.compile(
    rf"""
    (?: (?<![\da-z)%]) -[$¥€£]? )?
    (?: [$¥€£] {_FIGURE} [mb](?![a-z])
      | √? {_FIGURE}
        (?: (?: [ ]?/[ ]? | : | \^[({{]?-? | 分之 | (?:又|[ ])(?=\d+/\d)
              | [ ]?(?:[x×*]|\\times)[ ]?(?=10\^) ) {_FIGURE}
          | [ ]?[多余]?{_POWER}+ (?:零?{_FIGURE})?
          | (?:[kw]|bn)(?![a-z])
          | [ ]?(?:hundred|thousand|[mb]illion|trillion|dozen)
        )*
    )
    | \^[({{]?-?\d+
    | 负?[{_DIGITS}] (?:[{_DIGITS}]|{_POWER}|(?:点|分之)(?=[{_DIGITS}]))*
    """,
    re.VERBOSE,
)


def contains(text: str, wanted: Any) -> bool:
    """Ignores case, width and thousands separators. 5 is not found in 57 or 5万, nor no in know."""
    if isinstance(wanted, list):
        return all(contains(text, part) for part in wanted)
    if isinstance(wanted, dict):
        return any(contains(text, choice) for choice in wanted["$any"])
    if isinstance(wanted, float) and contains(text, f"{Decimal(str(wanted)):f}"):
        return True  # Python would write 0.00001 as 1e-05.
    needle, text = _plain(str(wanted)), _plain(text)
    pattern = re.sub("[:：]", "[:：]", re.escape(needle))
    before = r"(?<!\d)" if needle.startswith("-") else ""
    before += "(?<![a-z])" if re.match("[a-z]", needle) else ""
    after = "(?![a-z])" if re.search("[a-z]$", needle) else ""
    inside = {at for n in _NUMBER.finditer(text) for at in range(n.start() + 1, n.end())}
    opens = re.match(rf"[$¥€£.]?[\d{_DIGITS}]", needle)
    closes = re.search(rf"[\d{_DIGITS}{_POWERS}]$", needle)
    return any(
        not (opens and found.start() in inside) and not (closes and found.end(1) in inside)
        for found in re.finditer(f"{before}(?=({pattern}){after})", text)
    )


def _plain(text: str) -> str:
    # Before normalising, which would turn the Chinese comma in "100，200" into a separator,
    # 5² into 52, 1½ into 11/2 and ①5 into 15.
    text = re.sub(r"(?<=\d)(?:[,\u2009\u202f]|\{,\})(?=\d{3}(?!\d))", "", text)
    text = re.sub("⁻?[⁰¹²³⁴-⁹]+", r"^\g<0>", text)
    text = re.sub("[¼-¾⅐-⅞①-⑳]", r" \g<0> ", text)
    # The Chinese colon stays, since "问题1：25" is no time of day.
    text = "：".join(unicodedata.normalize("NFKC", part) for part in text.split("："))
    text = re.sub(r"−|(?:负|零下)(?=\d)", "-", text.casefold()).replace("⁄", "/")
    text = re.sub(r"\\[dt]?frac\{(\d+)\}\{(\d+)\}", r" \1/\2", text)
    text = re.sub(r"(?<![\d.])\d+\.\d+(?![.]?\d)", lambda m: m[0].rstrip("0").rstrip("."), text)
    return " ".join(text.split())
