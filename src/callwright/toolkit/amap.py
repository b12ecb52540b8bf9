"""Weather in China from Amap (高德), which knows places by their six-digit adcode."""

import re
from typing import Any

from callwright.errors import ToolError
from callwright.redaction import redact

from .pacing import Pace
from .places import Matches, Place, is_chinese, short_name
from .service import Service

_TOO_FAST = ("10014", "10019", "10020", "10021")
_REMEDIES = {
    "10001": "The key is wrong or has expired. Check AMAP_API_KEY.",
    "10003": "The key's daily quota is spent.",
    "10004": "Too many requests this minute. Try again later.",
    "10005": "This machine's IP address is not on the key's allow list.",
    "10009": "AMAP_API_KEY must be a key of the type Web服务.",
    "10044": "The account's daily quota is spent.",
    **dict.fromkeys(_TOO_FAST, "Too many requests a second. Try again later, or lower AMAP_QPS."),
}


def _table(entries: str) -> dict[str, str]:
    return dict(re.findall(r"([0-9a-z]+)(\S+)", entries))


# An adcode's first two digits.
_PROVINCES = _table(
    "11北京 12天津 13河北 14山西 15内蒙古 21辽宁 22吉林 23黑龙江 31上海 32江苏 33浙江 34安徽 "
    "35福建 36江西 37山东 41河南 42湖北 43湖南 44广东 45广西 46海南 50重庆 51四川 52贵州 53云南 "
    "54西藏 61陕西 62甘肃 63青海 64宁夏 65新疆 71台湾 81香港 82澳门"
)
# Amap searches in Chinese only. These are the provincial capitals and a few more large cities.
_ENGLISH = _table(
    "beijing北京 tianjin天津 shanghai上海 chongqing重庆 shijiazhuang石家庄 taiyuan太原 "
    "hohhot呼和浩特 shenyang沈阳 changchun长春 harbin哈尔滨 nanjing南京 hangzhou杭州 hefei合肥 "
    "fuzhou福州 nanchang南昌 jinan济南 zhengzhou郑州 wuhan武汉 changsha长沙 guangzhou广州 "
    "nanning南宁 haikou海口 chengdu成都 guiyang贵阳 kunming昆明 lhasa拉萨 xian西安 lanzhou兰州 "
    "xining西宁 yinchuan银川 urumqi乌鲁木齐 hongkong香港 macau澳门 macao澳门 shenzhen深圳 "
    "dalian大连 qingdao青岛 ningbo宁波 xiamen厦门 suzhou苏州 sanya三亚"
)
# What may follow a short name: 延边 is 延边朝鲜族自治州.
_ENDING = re.compile(r"\w*自治[州县旗]|[镇乡]|街道")
_LEVELS = ("city", "province", "district", "street")


class Amap:
    source = "Amap"
    advice = "Amap covers China only. Give the Chinese name, such as 北京, or a six-digit adcode."

    def __init__(self, key: str, url: str, per_second: int) -> None:
        self._key = key
        self.service = Service("Amap", url, pace=Pace((url.rstrip("/"), key), per_second))

    async def find(self, name: str, regions: list[str]) -> Matches:
        if re.fullmatch("[0-9]{6}", name):
            return Matches([Place(name, name)], [])
        prefixes = [await self._prefixes(r) for r in regions if r.lower() not in ("china", "中国")]
        if not all(prefixes):
            return Matches([], [])
        # The service returns 20 districts at most, so it is told the province when that is known.
        provinces = {prefix[:2] for region in prefixes for prefix in region}
        province = provinces.pop() + "0000" if len(provinces) == 1 else ""
        ranked = [
            (rank, place)
            for rank, place in await self._search(name, province)
            if all(place.handle.startswith(region) for region in prefixes)
        ]
        top = min((rank for rank, _ in ranked), default=0)
        best = [place for rank, place in ranked if rank == top]
        # A full name such as 吉林市 leaves no doubt, and a street is no rival to a city.
        others = [place for rank, place in ranked if 0 < top < rank < len(_LEVELS)]
        return Matches(best, others)

    async def current(self, place: Place) -> dict[str, Any]:
        live = await self._weather(place, "base", "lives")
        return {
            "place": _label(live),
            "weather": live.get("weather"),
            "temperature_c": _number(live.get("temperature")),
            "humidity_percent": _number(live.get("humidity")),
            "wind": _wind(live.get("winddirection"), live.get("windpower")),
            "time": live.get("reporttime"),
        }

    async def forecast(self, place: Place) -> dict[str, Any]:
        forecast = await self._weather(place, "all", "forecasts")
        days = [
            {
                "date": cast["date"],
                "day": cast.get("dayweather"),
                "night": cast.get("nightweather"),
                "high_c": _number(cast.get("daytemp")),
                "low_c": _number(cast.get("nighttemp")),
                "wind": _wind(cast.get("daywind"), cast.get("daypower")),
            }
            for cast in forecast["casts"]
        ]
        return {"place": _label(forecast), "days": days}

    async def _prefixes(self, region: str) -> tuple[str, ...]:
        """How the adcodes inside `region` begin."""
        for prefix, province in _PROVINCES.items():
            if region in (province, f"{province}省"):
                return (prefix,)
        codes = [place.handle for _, place in await self._search(region)]
        return tuple(re.sub("(00)+$", "", code) for code in codes)

    async def _search(self, name: str, province: str = "") -> list[tuple[int, Place]]:
        """Places of that name, each with a rank: 0 for the full name, then by `_LEVELS`."""
        if not is_chinese(name):
            name = _ENGLISH.get(short_name(name), "")
            if not name:
                return []
        query = {"keywords": name, "subdistrict": 0} | ({"filter": province} if province else {})
        reply = await self._get("/v3/config/district", query)
        found: dict[str, tuple[int, Place]] = {}
        for district in filter(None, reply["districts"]):
            if (rank := _rank(name, district)) is not None:
                code, label = district["adcode"], _label(district)
                # A street carries its district's adcode, and must not displace it.
                if code not in found or rank < found[code][0]:
                    found[code] = rank, Place(label, code)
        if not found and len(name) > 2 and name[-1] in "市州":  # 香港市, 延边州
            return await self._search(name[:-1], province)
        return sorted(found.values(), key=lambda entry: (entry[0], entry[1].handle))

    async def _weather(self, place: Place, extensions: str, field: str) -> dict[str, Any]:
        query = {"city": place.handle, "extensions": extensions}
        reply = await self._get("/v3/weather/weatherInfo", query)
        report: dict[str, Any] = next(iter(reply.get(field) or ()), {})
        if not report or not any(map(report.get, ("weather", "temperature", "casts"))):
            raise ToolError(f"Amap has no weather for {place}. Give a city's name or adcode.")
        return report

    async def _get(self, path: str, query: dict[str, Any]) -> dict[str, Any]:
        reply = await self.service.request(
            path, {**query, "key": self._key}, busy=lambda r: r.get("infocode") in _TOO_FAST
        )
        if str(reply["status"]) != "1":
            code, info = str(reply.get("infocode")), redact(str(reply.get("info")))[:100]
            raise ToolError(f"Amap refused: {info} ({code}). {_REMEDIES.get(code, '')}".strip())
        return reply


def _rank(name: str, district: dict[str, Any]) -> int | None:
    full, level = district["name"], district["level"]
    if level not in _LEVELS:
        return None
    if full == name and level != "street":
        return 0
    if full == name + "市":  # 北京市 is a province and 大理市 a district, yet both are the city.
        return 1
    longer = full.startswith(name) and _ENDING.fullmatch(full.removeprefix(name))
    return _LEVELS.index(level) + 1 if longer or name in (full, short_name(full)) else None


def _label(entry: dict[str, Any]) -> str:
    name = entry.get("name") or entry.get("city") or ""
    province = _PROVINCES.get(entry["adcode"][:2], "")
    return name if entry["adcode"].endswith("0000") else f"{province} {name}".strip()


def _number(text: object) -> float | None:
    """Amap writes numbers as strings, and `[]` or 暂无 where it has none."""
    if not re.fullmatch(r"-?\d+(\.\d+)?", str(text)):
        return None
    value = float(str(text))
    return int(value) if value.is_integer() else value


def _wind(direction: str | None, force: str | None) -> str:
    if direction and not direction.strip("东南西北"):
        direction += "风"
    return " ".join(filter(None, (direction, force and f"{force}级")))
