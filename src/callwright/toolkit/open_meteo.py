"""Weather anywhere from Open-Meteo, which needs no key."""

import asyncio
import re
from typing import Any

from callwright.errors import ToolError

from .places import Matches, Place, is_chinese, short_name
from .service import Service

# A place this many times as populous as its namesakes is the one that people mean.
_DOMINANCE = 5
_COUNTRY_CODES = {"usa": "us", "uk": "gb", "prc": "cn", "uae": "ae"}
_CURRENT = "weather_code,temperature_2m,relative_humidity_2m,wind_speed_10m"
_DAILY = {
    "time": "date",
    "weather_code": "weather",
    "temperature_2m_max": "high_c",
    "temperature_2m_min": "low_c",
    "precipitation_probability_max": "precipitation_chance_percent",
}
_WMO = {
    0: "clear",
    1: "mainly clear",
    2: "partly cloudy",
    3: "overcast",
    45: "fog",
    48: "freezing fog",
    51: "light drizzle",
    53: "drizzle",
    55: "heavy drizzle",
    56: "light freezing drizzle",
    57: "freezing drizzle",
    61: "light rain",
    63: "rain",
    65: "heavy rain",
    66: "light freezing rain",
    67: "freezing rain",
    71: "light snow",
    73: "snow",
    75: "heavy snow",
    77: "snow grains",
    80: "light showers",
    81: "showers",
    82: "violent showers",
    85: "light snow showers",
    86: "heavy snow showers",
    95: "thunderstorm",
    96: "thunderstorm with hail",
    99: "thunderstorm with heavy hail",
}


class OpenMeteo:
    source = "Open-Meteo.com"
    advice = 'Give a city, not a province, or try its English name, such as "Paris, France".'

    def __init__(self, url: str, geocoding_url: str) -> None:
        self.service = Service("Open-Meteo", url)
        self._geocoding = Service("Open-Meteo's place search", geocoding_url)

    async def find(self, name: str, regions: list[str]) -> Matches:
        if re.fullmatch("[0-9]{6}", name):
            raise ToolError("An adcode needs AMAP_API_KEY, which is not set. Give the city's name.")
        found = sorted(await self._search(name), key=_population, reverse=True)
        # The search also matches beginnings and other spellings; those count only as a last resort.
        found = [e for e in found if short_name(e["name"]) == short_name(name)] or found
        inside = [entry for entry in found if all(_lies_in(entry, r) for r in regions)]
        if not inside:  # Perhaps the region was abbreviated, as in "Austin, TX".
            return Matches([], [_place(entry) for entry in found])
        places: dict[str, tuple[Place, int]] = {}
        for entry in inside:
            place = _place(entry)
            places.setdefault(place.handle, (place, _population(entry)))
        top = _population(inside[0])
        best = [place for place, size in places.values() if size * _DOMINANCE >= top]
        others = [place for place, size in places.values() if 0 < size * _DOMINANCE < top]
        return Matches(best, others)

    async def current(self, place: Place) -> dict[str, Any]:
        now = (await self._get(place, current=_CURRENT))["current"]
        return {
            "place": place.label,
            "weather": _WMO.get(now["weather_code"]),
            "temperature_c": now["temperature_2m"],
            "humidity_percent": now.get("relative_humidity_2m"),
            "wind_kmh": now.get("wind_speed_10m"),
            "time": now.get("time"),
        }

    async def forecast(self, place: Place) -> dict[str, Any]:
        daily = (await self._get(place, daily=",".join(list(_DAILY)[1:])))["daily"]
        daily["weather_code"] = [_WMO.get(code) for code in daily["weather_code"]]
        days = [
            {ours: daily[theirs][day] for theirs, ours in _DAILY.items() if theirs in daily}
            for day in range(len(daily["time"]))
        ]
        return {"place": place.label, "days": days}

    async def _search(self, name: str) -> list[dict[str, Any]]:
        chinese = is_chinese(name)
        spellings = [name]
        if chinese and short_name(name) == name.removesuffix("市"):
            # Two characters match only exactly: 北京 finds two villages, and 北京市 the capital.
            spellings = [short_name(name), short_name(name) + "市"]
        query = {"count": 50, "language": "zh" if chinese else "en"}
        replies = await asyncio.gather(
            *(self._geocoding.request("/v1/search", {"name": s, **query}) for s in spellings)
        )
        return [entry for reply in replies for entry in reply.get("results") or ()]

    async def _get(self, place: Place, **fields: str) -> dict[str, Any]:
        latitude, longitude = place.coordinates
        query = {"latitude": latitude, "longitude": longitude, "timezone": "auto", **fields}
        return await self.service.request("/v1/forecast", query)


def _population(entry: dict[str, Any]) -> int:
    return int(entry.get("population") or 0)


def _lies_in(entry: dict[str, Any], region: str) -> bool:
    wanted = short_name(region)
    around = (entry.get(key) or "" for key in ("admin1", "admin2", "country", "country_code"))
    return _COUNTRY_CODES.get(wanted, wanted) in map(short_name, around)


def _place(entry: dict[str, Any]) -> Place:
    # Only a village needs its county to tell it from its namesakes.
    keys = ("name", *(() if _population(entry) else ("admin2",)), "admin1", "country")
    label = ", ".join(dict.fromkeys(filter(None, map(entry.get, keys))))
    return Place(label, label, (entry["latitude"], entry["longitude"]))
