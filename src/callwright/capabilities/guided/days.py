"""Works out the dates that a request names, since a small model cannot count days."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta

from callwright.capabilities.guided.characters import simplified

_OFFSETS = {
    -2: "day before yesterday|前天",
    -1: "(?<!before )yesterday|昨[天晚日]",
    0: "today|tonight|this (?:morning|afternoon|evening)|今[天晚早日]",
    1: "(?<!after )tomorrow|明[天晚早日]",
    2: "day after tomorrow|(?<!大)后天",
    3: "大后天",
}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_ENGLISH_DAY = rf"(?:(next|last) )?({'|'.join(_WEEKDAYS)})"
_CHINESE_DAY = "(下+|上+|这|本)?个?(?:周|星期|礼拜)([一二三四五六日天])"
_TODAY = (
    r"(?i)(?:today|current date|今天|今日|当前日期)\D{0,30}(\d{4})[-/年] ?(\d\d?)[-/月] ?(\d\d?)"
)
_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_A_DAY = (
    rf"\d[-/.]\d\d?[-/.]\d|\d/\d|\d(?:st|nd|rd|th)\b|\b(?:{_MONTHS})[a-z]*\.? \d|\d (?:{_MONTHS})"
    r"|\b(?:days?|weeks?|weekend|months?|years?)\b|(?<!\d)\d\d? ?[月日号天周]"
    r"|[一二两三四五六七八九十][月日号天周]|[那当]天|周末|月[底初末]|[今明去]年"
)
DAY_OF_A_MONTH = re.compile(
    rf"(?i)\b(?:(?P<day>\d\d?)(?:st|nd|rd|th)? (?P<month>{_MONTHS})[a-z]*"
    rf"|(?P<first>{_MONTHS})[a-z]* (?P<second>\d\d?)(?:st|nd|rd|th)?)\b(?!,? \d)"
    r"|(?<![年\d])(?<!年 )(?P<number>\d\d?) ?月 ?(?P<last>\d\d?) ?[号日]"
)
A_TIME = re.compile(
    r"\d:\d|\d ?(?:[ap]\.?m|[点时])|(?:十一|[二两三四五六七八九十])点|现在|中午"
    r"|\b(?:at \d|at (?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
    r"|o'clock|half past|now|noon|midnight)"
)
# A server's grammar for the format "date-time" demands a zone, so the model would write Z.
WITHOUT_ZONE = r"^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}(:[0-9]{2})?$"
A_ZONE = re.compile(
    r"(?i)\b(?:utc|gmt|[ecmp][sd]t|ces?t|bst|offset)\b|zone|时区|北京时间"
    r"|(?-i:[a-z] [A-Z][a-z]+) time\b|:\d\d[z+]"
)
_MINUTE = re.compile(r"(\d{4}-\d\d-\d\d)[Tt ](\d\d:\d\d)")
# Any sign that a day or a time was given.
WHEN = re.compile(
    "|".join([*_OFFSETS.values(), _ENGLISH_DAY, _CHINESE_DAY, _A_DAY, A_TIME.pattern])
)


def today_in(instructions: str) -> str:
    """The date that they give as today's, or else the clock's."""
    try:
        found = re.search(_TODAY, instructions)
        return (date(*map(int, found.groups())) if found else date.today()).isoformat()
    except ValueError:
        return date.today().isoformat()


def named_in(request: str, today: date) -> dict[str, date]:
    text, offsets = simplified(request.lower()), dict[str, int]()
    for offset, words in _OFFSETS.items():
        offsets |= dict.fromkeys(re.findall(words, text), offset)
    for found in re.finditer(_ENGLISH_DAY, text):
        ahead = (_WEEKDAYS.index(found[2]) - today.weekday()) % 7
        if found[1] == "next":  # That of the coming week.
            ahead = _WEEKDAYS.index(found[2]) - today.weekday() + 7
        offsets[found[0]] = ahead - 7 if found[1] == "last" else ahead
    for found in re.finditer(_CHINESE_DAY, text):
        ahead, weeks = min("一二三四五六日天".index(found[2]), 6) - today.weekday(), found[1] or ""
        shift = 7 * (weeks.count("下") - weeks.count("上"))
        offsets[found[0]] = ahead + shift if weeks else ahead % 7
    return {words: today + timedelta(offset) for words, offset in offsets.items()}


def in_figures(text: str, today: date) -> str:
    """With "15 September" or 9月15号 as the nearest such day, in ISO's form."""

    def nearest(found: re.Match[str]) -> str:
        named = found["month"] or found["first"]
        month = _MONTHS.split("|").index(named.lower()) + 1 if named else int(found["number"])
        day = int(found["day"] or found["second"] or found["last"])
        with suppress(ValueError):
            near = [date(today.year + shift, month, day) for shift in (-1, 0, 1)]
            return min(near, key=lambda each: abs(each - today)).isoformat()
        return found[0]

    return DAY_OF_A_MONTH.sub(nearest, text)


def in_its_year(written: str, text: str, today: date) -> str:
    """Given "21 April", the model may write a year from its training."""
    found = re.match(r"(\d{4})(-\d\d-\d\d)", written)
    if not found or found[1] in text or abs(int(found[1]) - today.year) < 2:
        return written
    year = re.search(rf"(\d{{4}}){found[2]}", in_figures(text, today))
    return year[1] + written[4:] if year else written


def is_listed(moment: str, text: str) -> bool:
    """With or without its seconds."""
    found = _MINUTE.match(moment)
    return bool(found and found.groups() in _MINUTE.findall(text))


def has_others(request: str, named: Iterable[str]) -> bool:
    """Whether it may speak of a day besides these."""
    rest = simplified(request.lower())
    for words in named:
        rest = rest.replace(words, " ")
    return bool(re.search(_A_DAY, rest))
