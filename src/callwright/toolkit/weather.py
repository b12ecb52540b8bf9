"""Current weather and forecasts: from Amap when there is a key, otherwise from Open-Meteo."""

import unicodedata
from collections.abc import Awaitable, Callable
from datetime import date
from typing import Any

from callwright.errors import ConfigError, ToolError
from callwright.tools.decorator import tool

from .amap import Amap
from .open_meteo import OpenMeteo
from .places import Matches, Place, readings
from .settings import secret, setting

MAX_NAME = 100
_MAX_CANDIDATES = 10
_MAX_REGIONS = 4
_PERSONAL_KEY_QPS = 3


class Weather:
    """The weather tools: from Amap when there is a key, otherwise from Open-Meteo."""

    def __init__(
        self,
        *,
        amap_key: str | None = None,
        amap_url: str | None = None,
        amap_qps: int | None = None,
        open_meteo_url: str | None = None,
        geocoding_url: str | None = None,
    ) -> None:
        self._provider: Amap | OpenMeteo
        if key := secret(amap_key, "AMAP_API_KEY"):
            url = setting(amap_url, "AMAP_URL", "https://restapi.amap.com")
            self._provider = Amap(key, url, _requests_a_second(amap_qps))
        else:
            # A self-hosted server or a mirror serves both, unless told otherwise.
            url = setting(open_meteo_url, "OPEN_METEO_URL")
            geocoding = setting(geocoding_url, "OPEN_METEO_GEOCODING_URL", url)
            self._provider = OpenMeteo(
                url or "https://api.open-meteo.com",
                geocoding or "https://geocoding-api.open-meteo.com",
            )

    @tool(repeatable=True)
    async def get_weather(self, city: str) -> dict[str, Any]:
        """Get the current weather in a city. 查询城市的实时天气。

        Args:
            city: The city's name, such as "北京" or "Beijing".
        """
        return await self._report(city, self._provider.current)

    @tool(repeatable=True)
    async def get_forecast(self, city: str) -> dict[str, Any]:
        """Get a city's weather forecast for today, tomorrow and the next days. 查询天气预报。

        Args:
            city: The city's name, such as "北京" or "Beijing".
        """
        return await self._report(city, self._forecast)

    async def _forecast(self, place: Place) -> dict[str, Any]:
        report = await self._provider.forecast(place)
        # Models are poor at working out the weekday of a date.
        report["days"] = [
            _compact(
                {"date": day["date"], "weekday": f"{date.fromisoformat(day['date']):%a}"} | day
            )
            for day in report["days"]
        ]
        return report

    async def _report(
        self, city: str, read: Callable[[Place], Awaitable[dict[str, Any]]]
    ) -> dict[str, Any]:
        with self._provider.service.reading():
            matches = await self._locate(city)
            report = await read(matches.best[0])
        others = [str(place) for place in matches.others[:3]]
        return _compact(report | {"same_name": others, "source": self._provider.source})

    async def _locate(self, city: str) -> Matches:
        city = unicodedata.normalize("NFKC", city).strip().strip("\"'“”。.?")
        if not city or len(city) > MAX_NAME:
            raise ToolError(f"Give the name of one city, in at most {MAX_NAME} characters.")
        elsewhere: list[Place] = []
        for name, regions in readings(city):
            if len(regions) > _MAX_REGIONS:
                break
            matches = await self._provider.find(name, regions)
            if len(matches.best) > 1:
                raise ToolError(
                    f"Several places are called {city}: {_listed(matches.best + matches.others)}. "
                    "Call again with the right one, or ask the user which is meant."
                )
            if matches.best:
                return matches
            elsewhere += matches.others
        advice = f"Did you mean: {_listed(elsewhere)}?" if elsewhere else self._provider.advice
        raise ToolError(f"Found no place called {city}. One city a call. {advice}")


def _requests_a_second(given: int | None) -> int:
    text = setting(None if given is None else str(given), "AMAP_QPS") or str(_PERSONAL_KEY_QPS)
    if not text.isdecimal() or int(text) < 1:
        raise ConfigError(f"AMAP_QPS must be a whole number, 1 or more, and not {text!r}.")
    return int(text)


def _listed(places: list[Place]) -> str:
    return "; ".join(map(str, list(dict.fromkeys(places))[:_MAX_CANDIDATES]))


def _compact(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value not in (None, "", [])}
