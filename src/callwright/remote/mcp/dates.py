"""Reads a date or a time as people type it. 5/1/2027 is not read, since it may be either way."""

import re
from contextlib import suppress
from datetime import date, datetime

_MONTHS = "january february march april may june july august september october november december"
_DAYS = (
    r"(?P<y>\d{4}) ?[-/.年] ?(?P<m>\d\d?) ?[-/.月] ?(?P<d>\d\d?)(?!\d) ?[日号]?",
    r"(?P<y>\d{4})(?P<m>\d\d)(?P<d>\d\d)",
    r"(?P<d>\d\d?)(?:st|nd|rd|th)? (?P<m>[a-z]{3,9})\.?,? (?P<y>\d{4})",
    r"(?P<m>[a-z]{3,9})\.? (?P<d>\d\d?)(?:st|nd|rd|th)?,? (?P<y>\d{4})",
)
_TIME = re.compile(
    r"[t, ]*(?:at )?(上午|下午)? ?(\d\d?)(?:[:点时](?:(\d\d)分?(?::(\d\d))?)?|(?= ?[ap]m))"
    r" ?([ap]m)? ?(z|utc|(?:utc)?[-+]\d\d(?::?\d\d)?)?"
)


def example(kind: object) -> str:
    """For a field with this `format`, if it is a date's."""
    if kind == "date-time":
        now = datetime.now().astimezone().isoformat()[-6:]
        return f"Write it as 2030-01-31 14:30, in local time (now UTC{now}) unless you add +HH:MM"
    return "Write it as 2030-01-31" if kind == "date" else ""


def standard(typed: str, *, with_time: bool) -> str | None:
    """In RFC 3339's form, from text in lower case."""
    typed = " ".join(typed.split())
    with suppress(ValueError, OverflowError, OSError, StopIteration):
        found = next(filter(None, (re.match(pattern, typed) for pattern in _DAYS)))
        named = (n for n, name in enumerate(_MONTHS.split(), 1) if name.startswith(found["m"]))
        day = date(int(found["y"]), next(named, 0) or int(found["m"]), int(found["d"]))
        rest = typed[found.end() :]
        if not (with_time or rest):
            return day.isoformat()
        if with_time and (time := _TIME.fullmatch(rest)):
            hour, half = int(time[2]), time[1] or time[5]
            if half and hour <= 12:
                hour = hour % 12 + 12 * (half in ("pm", "下午") or (half, hour) == ("上午", 12))
            zone = (time[6] or "").replace("utc", "") or ("z" if time[6] else "")
            clock = f"{hour:02}:{time[3] or '00'}:{time[4] or '00'}{zone.upper()}"
            moment = datetime.fromisoformat(f"{day}T{clock}")
            return (moment if zone else moment.astimezone()).isoformat()
    return None
