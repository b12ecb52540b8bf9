"""The date and time, so that "tomorrow" means something."""

import difflib
import re
import time
import unicodedata
from collections.abc import Callable
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from callwright.errors import ConfigError, ToolError
from callwright.tools.decorator import tool

from .settings import setting

_OFFSET = re.compile(r"(?:utc|gmt)?([+-])(\d{1,2})(?::?([0-5]\d))?")
# Spoken names that the IANA database lacks. It does have EST, but as a zone without summer time.
_ALIASES = {
    "Asia/Shanghai": "beijing asia/beijing china chinastandard shenzhen guangzhou "
    "北京 中国 中国标准 上海 深圳 广州 东八区",
    "Asia/Hong_Kong": "香港",
    "Asia/Taipei": "台北",
    "Asia/Tokyo": "jst 东京 日本",
    "Asia/Seoul": "kst 首尔 韩国",
    "Asia/Singapore": "新加坡",
    "Asia/Kolkata": "india delhi newdelhi mumbai 印度",
    "Australia/Sydney": "悉尼",
    "Europe/London": "uk 伦敦 英国",
    "Europe/Paris": "cest 巴黎 法国",
    "Europe/Berlin": "柏林 德国",
    "Europe/Moscow": "莫斯科",
    "America/New_York": "et est edt eastern 纽约 美东",
    "America/Denver": "mst mdt mountain",
    "America/Los_Angeles": "pt pst pdt pacific sanfrancisco seattle 洛杉矶 旧金山 美西",
}
_AMBIGUOUS = {
    "cst": ["Asia/Shanghai", "America/Chicago"],
    "ist": ["Asia/Kolkata", "Europe/Dublin", "Asia/Jerusalem"],
    "bst": ["Europe/London", "Asia/Dhaka"],
    # Each is also the end of an IANA name, such as Australia/West.
    "west": ["Europe/Lisbon", "America/Los_Angeles", "Australia/Perth"],
    "east": ["America/New_York", "America/Sao_Paulo"],
}
_NOT_THE_USERS = (
    "This is the time where this program runs. The user may be in another zone, and on another "
    "date. If you know where they are, call again with that timezone. If not, name this zone "
    "with any time or date that you give."
)


class Clock:
    """The date and time, as a tool.

    `timezone` is the user's, if it is known. `source` gives the Unix time.
    """

    def __init__(
        self, timezone: str | None = None, *, source: Callable[[], float] = time.time
    ) -> None:
        self._source = source
        try:
            self._zone = _zone(setting(timezone, "CALLWRIGHT_TIMEZONE"))
        except ToolError as error:
            raise ConfigError(str(error)) from None

    @tool(repeatable=True)
    def now(self, timezone: str | None = None) -> dict[str, str]:
        """Get the current date, time and weekday, and tomorrow's date. 查询当前日期和时间。

        Args:
            timezone: Such as "Asia/Shanghai". Give the user's zone or city if you know it.
        """
        zone = _zone(timezone or "") or self._zone
        moment = datetime.fromtimestamp(self._source(), zone).astimezone(zone)
        told = {
            "now": moment.isoformat(timespec="seconds"),
            "weekday": f"{moment:%A}",
            "timezone": str(zone) if zone else _offset_name(moment),
            "tomorrow": str(moment.date() + timedelta(days=1)),
        }
        return told if zone else told | {"note": _NOT_THE_USERS}


def _offset_name(moment: datetime) -> str:
    """The machine's own name for its zone may be CST, which is both China and Chicago."""
    return str(timezone(moment.utcoffset() or timedelta()))


def _zone(name: str) -> tzinfo | None:
    key = _key(name[:100])
    if key in ("", "local", "本地", "当地"):
        return None
    if (offset := _OFFSET.fullmatch(key)) and int(offset[2]) <= 14:
        shift = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-shift if offset[1] == "-" else shift)
    zones = _zones()
    if not zones:
        raise ToolError("This machine has no time zone database. Run: pip install tzdata")
    if key in zones and key not in _AMBIGUOUS:
        return ZoneInfo(zones[key])
    near = _AMBIGUOUS.get(key) or [zones[k] for k in difflib.get_close_matches(key, zones, 3, 0.75)]
    hint = " or ".join(dict.fromkeys(near)) or "an IANA name such as Asia/Shanghai, or UTC+8"
    raise ToolError(f"{name[:100]!r} does not name one time zone. Try {hint}.")


def _key(name: str) -> str:
    name = unicodedata.normalize("NFKC", name).lower().replace("−", "-")
    return re.sub("(time|时间)$", "", re.sub(r"[\s_]", "", name))


@cache
def _zones() -> dict[str, str]:
    names = sorted(available_timezones() - {"localtime"})
    cities = {_key(name.rpartition("/")[2]): name for name in names if "Etc/" not in name}
    spoken = {key: name for name in names for key in _ALIASES.get(name, "").split()}
    return cities | {_key(name): name for name in names} | spoken
