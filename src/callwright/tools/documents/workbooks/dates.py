"""Excel's count of days as an ISO date, a time or a duration."""

import datetime
import re
from functools import lru_cache

from callwright.tools.documents.workbooks.grid import Masked

_DAY = 86_400_000  # milliseconds
_LAST = 2_957_003  # 9999-12-31 in the 1904 system; it is 1462 more in the other
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"


class DateFormat:
    def __init__(self, letters: str, from_1904: bool) -> None:
        """`letters` is the format in lower case, without its literal text."""
        self._from_1904 = from_1904
        self._elapsed = "[" in letters
        self._step = 1 if ".0" in letters else 1000
        letters = re.sub("am/pm|a/p", "h", letters)
        self._clock = bool(re.search("[hs]", letters))
        self._calendar = bool(re.search("[ydeba]|mmm", letters)) or not self._clock
        self._weekday = letters if re.fullmatch("d{3,}|a{3,}", letters) else ""

    def __call__(self, days: float) -> str | None:
        """None for a number that is no date, which Excel shows as ####."""
        if not abs(days) < _LAST + (1 if self._from_1904 else 1463):
            return None
        ticks = round(abs(days) * _DAY / self._step) * self._step
        if self._elapsed or (days < 0 and not self._calendar):
            return "-" * (days < 0) + _time(ticks)
        day, time = divmod(ticks, _DAY)
        if days < 0 or not (date := _date(day, self._from_1904)):
            return None
        if self._clock and not day:
            return _time(time)
        if not self._calendar and day < 10_000:  # A sum of hours, or a shift that ends next day.
            return Masked(_time(time), _time(ticks))
        moment = f"{date} {_time(time)}" if time or not self._calendar else date
        if not self._weekday:
            return moment
        index = (day + (4 if self._from_1904 else 5)) % 7
        chinese = f"星期{'一二三四五六日'[index]}"
        return Masked(chinese if "a" in self._weekday else _WEEKDAYS.split()[index], moment)


def serial(iso: str, from_1904: bool) -> float:
    """The count of days for a date or time that the file spells out, as Strict files do."""
    if "-" not in iso[:5]:
        iso, from_1904 = f"1904-01-01T{iso.removeprefix('T')}", True
    moment = datetime.datetime.fromisoformat(iso).replace(tzinfo=None)
    days = (moment - datetime.datetime(1899, 12, 30)) / datetime.timedelta(1)
    return days - 1462 if from_1904 else days - 1 if 1 <= days < 61 else days


@lru_cache(4096)
def _date(day: int, from_1904: bool) -> str:
    # Excel takes 1900 for a leap year.
    if not from_1904 and day in (0, 60):
        return "1900-02-29" if day else "1900-01-00"
    start = datetime.date(1904, 1, 1) if from_1904 else datetime.date(1899, 12, 30 + (day < 60))
    try:
        return (start + datetime.timedelta(day)).isoformat()
    except OverflowError:
        return ""


def _time(ticks: int) -> str:
    seconds, rest = divmod(ticks, 1000)
    text = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    return f"{text}.{rest:03}" if rest else text
