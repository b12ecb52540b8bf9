"""Many cities at once, against an Amap that enforces its limit of requests a second."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from standins import AmapServer
from support.faults import play
from support.toolkit import no_real_services, refusal  # noqa: F401

from callwright.errors import ConfigError
from callwright.testing import Call
from callwright.toolkit import Weather, service

TOO_FAST = {"status": "0", "info": "CUQPS_HAS_EXCEEDED_THE_LIMIT", "infocode": "10021"}
CITIES = ["北京", "沈阳", "长春", "上海", "杭州", "广州", "深圳", "成都", "西安", "香港"]


class LimitedAmap(AmapServer):
    """Also refuses the first `crowded` requests, as if another process had used the key."""

    def __init__(self, limit, crowded=0):
        super().__init__()
        self.limit, self.crowded = limit, crowded
        self.arrivals, self.over_limit = [], 0

    def answer(self, request):
        self.arrivals.append(now := time.monotonic())
        if sum(now - at < 1 for at in self.arrivals) > self.limit:
            self.over_limit += 1
            return TOO_FAST
        return TOO_FAST if len(self.arrivals) <= self.crowded else super().answer(request)

    def client(self, **options):
        return Weather(amap_key=self.key, amap_url=self.url, **options)


async def all_at_once(ask, cities):
    return await asyncio.gather(*map(ask, cities))


def test_ten_cities_in_one_reply_fit_a_personal_key():
    adcodes = [district[0] for district in AmapServer.DISTRICTS[:10]]
    with LimitedAmap(3) as amap:
        calls = [Call("get_weather", {"city": adcode}) for adcode in adcodes]
        played = play([calls, "Done."], tools=[amap.client()], prompt=" ".join(adcodes))
    assert ["temperature_c" in told for told in played.told] == [True] * 10
    assert amap.over_limit == 0


def test_thirty_cities_share_one_limit_across_tools_threads_and_loops(monkeypatch):
    monkeypatch.setenv("AMAP_QPS", "20")
    with LimitedAmap(20) as amap, ThreadPoolExecutor(3) as threads:
        tools = [amap.client().get_weather, amap.client().get_forecast, amap.client().get_weather]
        batches = list(threads.map(lambda ask: asyncio.run(all_at_once(ask, CITIES)), tools))
    for reports in batches:
        assert all(city in report["place"] for city, report in zip(CITIES, reports, strict=True))
    assert (len(amap.requests), amap.over_limit) == (60, 0)


def test_requests_refused_together_wait_their_turn_again():
    with LimitedAmap(5, crowded=5) as amap:
        reports = asyncio.run(all_at_once(amap.client(amap_qps=5).get_weather, ["110000"] * 5))
    assert [report["weather"] for report in reports] == ["晴"] * 5
    assert (len(amap.requests), amap.over_limit) == (10, 0)


def test_a_crowded_key_is_tried_six_times(monkeypatch):
    monkeypatch.setattr(service, "_FIRST_PAUSE", 0.001)
    with LimitedAmap(100, crowded=11) as amap:
        weather = amap.client(amap_qps=100)
        assert "AMAP_QPS" in refusal(weather.get_weather("110000"))
        assert asyncio.run(weather.get_weather("110000"))["weather"] == "晴"
    assert len(amap.requests) == 12


def test_calls_that_give_up_waiting_leave_no_queue_behind():
    async def impatient(weather):
        calls = [asyncio.create_task(weather.get_weather("110000")) for _ in range(200)]
        await asyncio.wait(calls, return_when=asyncio.FIRST_COMPLETED)
        for call in calls:
            call.cancel()
        async with asyncio.timeout(60):
            return await weather.get_weather("310000")

    with LimitedAmap(1) as amap:
        assert asyncio.run(impatient(amap.client(amap_qps=1)))["weather"] == "多云"
    assert amap.adcodes == ["110000", "310000"]


@pytest.mark.parametrize("rate", [0, -1, 2.5, "fast"])
def test_a_rate_that_makes_no_sense_is_refused(rate):
    with pytest.raises(ConfigError, match="AMAP_QPS"):
        Weather(amap_key="some-amap-key", amap_url="http://127.0.0.1:1", amap_qps=rate)
