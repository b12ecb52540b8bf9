"""A value under its number format: in full, with those parts of the format that carry meaning.

Units, currencies, scale and zero padding are kept. Rounding, thousands marks and colours are not.
"""

import operator
import re
from collections.abc import Callable
from decimal import Decimal

from callwright.tools.documents.workbooks.dates import DateFormat
from callwright.tools.documents.workbooks.grid import Amount, Masked

# The formats that a file may use without spelling them out, as far as they differ from General.
# 27-36 and 50-58 are East Asian, where one country's time may be another's date. 67-81 are Thai.
BUILT_IN = {
    **dict.fromkeys((9, 10, 67, 68), "0%"),
    **dict.fromkeys((*range(14, 18), *range(27, 32), *range(50, 59), 36, *range(71, 75), 81), "y"),
    **dict.fromkeys((*range(18, 22), 32, 33, 45, 75, 76, 78), "h:mm"),
    **dict.fromkeys((22, 34, 35, 55, 56, 77), "y h:mm"),
    **dict.fromkeys((46, 79), "[h]"),
    **dict.fromkeys((47, 80), "mm:ss.0"),
}
DATED = 22  # for a date whose cell has no format for one
FIRST_CUSTOM = 164
_MAX_CODE = 1000  # characters; Excel's own limit is 255
_TOKEN = re.compile(
    r'"[^"]*"?|[\\_*].|!\.|\[[^\]]*\]|general|g/通用格式|e[+-]|am/pm|a/p|上午/下午|.',
    re.IGNORECASE | re.DOTALL,
)
_CONDITION = re.compile(r"\[(<>|[<>]=?|=) *(-?\d*\.?\d+(?:[eE][-+]?\d+)?) *\]")
_COMPARE: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_DIGITS = ("0", "#", "?", "general", "g/通用格式")
_DATE_PART = re.compile(r"[ymdhseba]|\[(h+|m+|s+)\]|am/pm|a/p")


def figure(value: float, shift: int = 0) -> str:
    """The 15 digits that Excel keeps, with the point moved `shift` places to the right."""
    text = str(value) if isinstance(value, int) else f"{value + 0.0:.15g}"
    if shift or "e" in text:
        exact = Decimal(text).scaleb(shift).normalize()
        return f"{exact:f}" if abs(exact.adjusted()) < 21 else f"{exact:e}"
    return text


class Format:
    def __init__(self, code: str | int, from_1904: bool = False) -> None:
        """`code` is the format spelt out, or the number of a built-in one."""
        self.code, self.from_1904 = code, from_1904
        if isinstance(code, int):
            code = BUILT_IN.get(code, "")
        self._is_general = code.strip().lower() in ("", "general")
        parts: list[list[str]] = [[]]
        for token in _TOKEN.findall(code[:_MAX_CODE] if code.strip() else "General"):
            if token == ";":
                parts.append([])
            else:
                parts[-1].append(token)
        for_text = parts[3] if len(parts) > 3 else parts[-1] if "@" in parts[-1] else ["@"]
        self._around_text = "".join("\0" if t == "@" else _literal(t) for t in for_text).strip()
        numeric = [part for part in parts[:3] if "@" not in part] or [["0"]]
        self._sections = [_Section(tokens, from_1904) for tokens in numeric]
        first, *rest = self._sections
        if rest and not first.condition:
            first.condition = (operator.gt if rest[1:] else operator.ge, 0)
        if rest[1:] and not rest[0].condition:
            rest[0].condition = (operator.lt, 0)
        self.is_date = first.date is not None

    def text(self, value: str) -> str:
        if self._around_text == "\0" or not value:
            return value
        if "\0" in self._around_text:
            return self._around_text.replace("\0", value, 1).replace("\0", "")
        return Masked(self._around_text, value)

    def boolean(self, value: bool) -> str:
        return self.text("TRUE" if value else "FALSE")

    def number(self, value: float) -> str:
        if self._is_general:
            return Amount(figure(value))
        for section in self._sections:
            if not section.condition or section.condition[0](value, section.condition[1]):
                break
        else:
            return Amount(figure(value))
        if section.date:
            return section.date(value) or Amount(figure(value))
        if not section.is_wording:
            return section.number(value)
        first = self._sections[0]
        if not value and section.is_dash:  # The accountant's zero.
            return Amount("0") if first.is_wording else first.number(0)
        in_full = first.date(value) if first.date and value else None
        return Masked(section.before.strip(), in_full or figure(value))


class _Section:
    """One of the parts between a format's semicolons."""

    def __init__(self, tokens: list[str], from_1904: bool) -> None:
        found = next(filter(None, map(_CONDITION.fullmatch, tokens)), None)
        self.condition = (_COMPARE[found[1]], float(found[2])) if found else None
        codes = [token.lower() for token in tokens]
        letters = "".join(c for c in codes if c in (".", *_DIGITS) or _DATE_PART.fullmatch(c))
        is_date = letters.strip(".") and not re.search(
            "[0#?]|general|g/", re.sub(r"(?<=[s\]])\.0+", "", letters)
        )
        self.date = DateFormat(letters, from_1904) if is_date else None
        places = [at for at, code in enumerate(codes) if code in _DIGITS]
        start, end = (places[0], places[-1] + 1) if places else (len(codes), len(codes))
        start -= bool(places) and codes[start - 1 : start] == ["."]
        is_fraction = "/" in codes[start : end + 1] and ("?" in codes or codes[end:][:1] == ["/"])
        while end < len(codes) and codes[end] in (",.", "/0123456789")[is_fraction]:
            end += 1
        self.before = _joined(tokens[:start]).lstrip()
        self.after = _joined(tokens[end:]).rstrip()
        dashed = re.search(r"[-–—－]", self.before) and set(letters) <= set("#?")
        self.is_wording = not places or bool(dashed and not letters.strip("?"))
        self.is_dash = bool(dashed) or self.before.strip() in ("0", "/")
        core = ["0"] if is_fraction or {"e+", "e-"} & set(codes) else tokens[start:end]
        self._read_digits(core)
        self._shift += 2 * codes.count("%")

    def _read_digits(self, core: list[str]) -> None:
        # As in "000-0000", with each run of literal text as one x.
        shape = "".join(t if t in "0#?.," else "x" * bool(_literal(t)) for t in core)
        shape = re.sub("x+", "x", shape)
        between = "".join(_literal(t) for t in core if t not in "0#?.,")
        whole = shape.partition(".")[0].rstrip(",")
        self._shift = -3 * sum(map(len, re.findall(r",+(?=\.|$)", shape)))
        self._width = whole.count("0") if re.fullmatch("#*0+", shape) else 0
        self._pattern: list[str] = []
        if between == "." and (drawn := re.fullmatch(r"[0#?,]+x(0[0#]*),*", shape)):
            self._shift -= len(drawn[1])  # A point drawn in as text, as formats for 万 do.
        elif between and "." not in shape and not re.fullmatch(r"(#+x)+##0,*", shape):
            self._pattern = [token for token in core if token != ","]
        elif between.strip(" ,.'’\xa0") and "." not in shape:
            self._pattern = core

    def number(self, value: float) -> str:
        digits, before, after = figure(abs(value), self._shift), self.before, self.after
        is_code = False
        if self._pattern and digits.isdigit():
            digits, is_code = self._filled(digits), value >= 0 and not after
        elif len(digits) < self._width and digits.isdigit() and not self._shift:
            digits, is_code = digits.zfill(self._width), not after
        if value < 0:
            # However the format writes the sign, or leaves it to a colour, it becomes a minus.
            if "(" in before:
                before, after = before.replace("(", "", 1), "".join(after.rsplit(")", 1))
            before, after = re.sub("^[-−]|[-−] ?$", "", before), after.strip("-−")
            before = f"{before}-" if any(map(str.isalpha, before)) else f"-{before.lstrip()}"
        text = f"{before}{digits}{after}"
        return text if is_code else Amount(text)

    def _filled(self, digits: str) -> str:
        pieces = []
        for token in reversed(self._pattern):
            if token in _DIGITS:
                pieces.append(digits[-1:] or "0" * (token == "0"))
                digits = digits[:-1]
            else:
                pieces.append(_literal(token))
        return digits + "".join(reversed(pieces))


def _joined(tokens: list[str]) -> str:
    return re.sub(" +", " ", "".join(map(_literal, tokens)))


def _literal(token: str) -> str:
    if token[0] == '"':
        return token.strip('"')
    if token[0] == "[":
        return token[2:-1].partition("-")[0] if token.startswith("[$") else ""
    if len(token) == 2 and token[0] in "\\!_*":
        return token[1] if token[0] in "\\!" else ""  # The others only align.
    return "" if token.lower() in (*_DIGITS, "_", "*", "\\") else token


def as_number(written: str) -> float | None:
    """Digits stay exact, since a long id may be stored as a number."""
    try:
        return int(written) if len(written) < 28 and written.isdigit() else float(written)
    except ValueError:
        return None
