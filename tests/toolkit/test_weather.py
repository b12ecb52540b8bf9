import asyncio
import logging
import traceback
from asyncio import run
from datetime import date

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st
from standins import AmapServer, HttpServer, OpenMeteoServer
from support.toolkit import no_real_services, refusal, seeded, set_environment  # noqa: F401

from callwright.errors import ConfigError, ToolError
from callwright.toolkit import Weather
from callwright.toolkit.places import readings

TODAY = date(2026, 3, 1)
OK = {"status": "1", "infocode": "10000"}


@pytest.fixture
def amap():
    with AmapServer(today=TODAY) as server:
        server.weather = Weather(amap_key=server.key, amap_url=server.url, amap_qps=100)
        yield server


@pytest.fixture
def meteo():
    with OpenMeteoServer(today=TODAY) as server:
        server.weather = Weather(open_meteo_url=server.url)
        yield server


def test_amap_current_weather(amap):
    assert run(amap.weather.get_weather("吉林市")) == {
        "place": "吉林 吉林市",
        "weather": "小雪",
        "temperature_c": -3,
        "humidity_percent": 40,
        "wind": "西北风 ≤3级",
        "time": "2026-03-01 10:00:00",
        "source": "Amap",
    }


def test_amap_forecast(amap):
    days = run(amap.weather.get_forecast("北京"))["days"]
    assert len(days) == 4
    assert days[1] == {
        "date": "2026-03-02",
        "weekday": "Mon",
        "day": "小雨",
        "night": "多云",
        "high_c": 22,
        "low_c": 12,
        "wind": "北风 1-3级",
    }


@pytest.mark.parametrize(
    ("adcode", "spellings"),
    [
        ("110000", ["北京", "北京市", " 北京　", "110000", "１１００００", "中国北京", "“北京”"]),
        ("110000", ["Beijing", "beijing, China", "Beijing China", "北京, 中国", "北京市北京市"]),
        ("220200", ["吉林市", "吉林", "吉林省吉林市", "吉林 吉林市", "吉林 吉林市 (220200)"]),
        ("220000", ["吉林省"]),
        ("110105", ["北京市朝阳区", "北京朝阳区", "北京朝阳", "北京 朝阳区", "北京，朝阳区"]),
        ("220104", ["长春市朝阳区", "长春朝阳区", "吉林省长春市朝阳区", "朝阳区, 长春"]),
        ("211300", ["朝阳市", "朝阳", "辽宁朝阳"]),
        ("222400", ["延边", "延边市", "延边州"]),
        ("810000", ["香港", "Hong Kong"]),
        ("610100", ["Xi'an", "Xi’an"]),
        ("330483", ["乌镇"]),
        ("340121", ["长丰"]),
    ],
)
def test_amap_names(amap, adcode, spellings):
    for city in spellings:
        run(amap.weather.get_weather(city))
    assert amap.adcodes == [adcode] * len(spellings)


def test_amap_order_of_districts_does_not_matter(amap):
    amap.DISTRICTS = amap.DISTRICTS[::-1]
    assert run(amap.weather.get_weather("吉林"))["same_name"] == ["吉林省 (220000)"]
    assert amap.adcodes == ["220200"]


def test_amap_lists_namesakes_and_does_not_guess(amap):
    message = refusal(amap.weather.get_weather("朝阳区"))
    assert "北京 朝阳区 (110105); 吉林 朝阳区 (220104)" in message
    assert amap.adcodes == []


@pytest.mark.parametrize("city", ["东京", "Paris", "上海朝阳区", "北京,上海", "北京和上海", "北"])
def test_amap_unknown_place(amap, city):
    assert "Found no place" in refusal(amap.weather.get_weather(city))
    assert amap.adcodes == []


@pytest.mark.parametrize("city", ["", "  ", "北" * 101, "北京," * 20])
def test_hopeless_names_cost_no_request(amap, city):
    assert "one city" in refusal(amap.weather.get_weather(city)).lower()
    assert amap.requests == []


@pytest.mark.parametrize("lives", [[[]], [], [{"adcode": "999999", "weather": []}]])
def test_amap_success_with_nothing_in_it(amap, lives):
    amap.queued.append(OK | {"lives": lives})
    assert "no weather for 999999" in refusal(amap.weather.get_weather("999999"))


def test_amap_empty_fields_are_left_out_but_zero_is_kept(amap):
    live = {"adcode": "110000", "city": "北京市", "weather": [], "temperature": "0"}
    live |= {"humidity": [], "winddirection": [], "windpower": [], "reporttime": []}
    amap.queued.append(OK | {"lives": [live]})
    report = run(amap.weather.get_weather("110000"))
    assert report == {"place": "北京市", "temperature_c": 0, "source": "Amap"}


def test_amap_rate_limit_is_retried_and_spent_quota_is_not(amap):
    amap.queued.append({"status": "0", "info": "CUQPS_HAS_EXCEEDED_THE_LIMIT", "infocode": "10021"})
    assert run(amap.weather.get_weather("110000"))["weather"] == "晴"
    amap.queued.append({"status": "0", "info": "DAILY_QUERY_OVER_LIMIT", "infocode": "10003"})
    assert "daily quota" in refusal(amap.weather.get_weather("110000"))
    assert len(amap.requests) == 3


def test_wrong_key_names_the_setting(amap):
    weather = Weather(amap_key="a-mistyped-key", amap_url=amap.url)
    assert "Check AMAP_API_KEY" in refusal(weather.get_weather("北京"))


async def garbage(request):
    request.transport.write(b"not http " + request.raw_path.encode() + b"\r\n\r\n")
    request.transport.close()
    return web.Response()


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ({"status": "0", "infocode": "1", "info": "bad key amap-standin-key"}, "Amap refused"),
        (web.json_response({"message": "no amap-standin-key"}, status=403), "answered 403"),
        (web.Response(status=302, headers={"Location": "/elsewhere"}), "answered 302"),
        ("<html>Sign in to the hotel network</html>", "did not answer with JSON"),
        (OK | {"districts": [{"name": 5}]}, "unexpected shape"),
        (garbage, "cut off or damaged"),
    ],
)
def test_failures_are_named_and_never_show_the_key(amap, caplog, reply, expected):
    caplog.set_level(logging.DEBUG)
    amap.queued += [reply] * 3
    with pytest.raises(ToolError, match=expected) as caught:
        run(amap.weather.get_weather("北京"))
    assert amap.key not in "".join(traceback.format_exception(caught.value)) + caplog.text


def test_settings_come_from_the_environment(amap, meteo, monkeypatch):
    set_environment(monkeypatch, meteo.env | amap.env | {"AMAP_API_KEY": f"{amap.key}\r\n"})
    assert run(Weather().get_weather("北京"))["source"] == "Amap"
    assert run(Weather(amap_key="").get_weather("北京"))["source"] == "Open-Meteo.com"
    with pytest.raises(ConfigError, match="must start with http"):
        Weather(amap_url="amap.invalid")


def test_services_are_reached_through_the_proxy_variable(monkeypatch):
    with AmapServer() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        weather = Weather(amap_key=proxy.key, amap_url="http://amap.invalid")
        assert run(weather.get_weather("110000"))["weather"] == "晴"
    assert proxy.requests[0].headers["Host"] == "amap.invalid"


def test_parallel_calls_keep_their_own_cities(amap):
    async def three():
        return await asyncio.gather(*map(amap.weather.get_weather, ["北京", "上海", "广州"]))

    assert [report["temperature_c"] for report in run(three())] == [21, 24, 29]


def test_open_meteo_current_weather(meteo):
    assert run(meteo.weather.get_weather("Paris")) == {
        "place": "Paris, Île-de-France, France",
        "weather": "rain",
        "temperature_c": 13.5,
        "humidity_percent": 40,
        "wind_kmh": 9.4,
        "time": "2026-03-01T10:00",
        "same_name": ["Paris, Texas, United States"],
        "source": "Open-Meteo.com",
    }


def test_open_meteo_forecast(meteo):
    days = run(meteo.weather.get_forecast("Beijing"))["days"]
    assert days[1] == {
        "date": "2026-03-02",
        "weekday": "Mon",
        "weather": "light rain",
        "high_c": 22,
        "low_c": 12,
        "precipitation_chance_percent": 80,
    }
    assert "precipitation_chance_percent" not in days[6]


@pytest.mark.parametrize(
    ("degrees", "spellings"),
    [
        (21, ["北京", "北京市", "Beijing", "beijing, china", "Beijing China"]),
        (24, ["上海", "上海市"]),
        (-3, ["吉林", "吉林市", "吉林省吉林市"]),
        (22, ["北京市朝阳区", "北京朝阳区", "朝阳区, 北京市, 中国"]),
        (26, ["Paris, Texas", "Paris, Texas, United States"]),
        (13.5, ["Paris, Ile de France", "巴黎", "法国巴黎"]),
        (0, ["New York", "New York City"]),
    ],
)
def test_open_meteo_names(meteo, degrees, spellings):
    found = [run(meteo.weather.get_weather(city))["temperature_c"] for city in spellings]
    assert found == [degrees] * len(spellings)


@pytest.mark.parametrize(
    ("city", "expected"),
    [
        ("朝阳区", "朝阳区, 北京市, 中国; 朝阳区, 吉林, 中国"),
        ("吉林省", "not a province"),
        ("Paris, Japan", "Paris, Texas, United States"),
        ("Atlantis", "Found no place"),
        ("110000", "needs AMAP_API_KEY"),
    ],
)
def test_open_meteo_does_not_guess(meteo, city, expected):
    assert expected in refusal(meteo.weather.get_weather(city))


def test_open_meteo_errors(meteo):
    meteo.queued += [web.Response(status=503)]
    assert run(meteo.weather.get_weather("Tokyo"))["temperature_c"] == 19
    meteo.queued += [web.json_response({"error": True, "reason": "Bad count"}, status=400)]
    assert "400 (Bad count)" in refusal(meteo.weather.get_weather("Tokyo"))


def test_geocoding_can_live_elsewhere(meteo):
    with HttpServer({"/v1/search": {}}) as places:
        weather = Weather(open_meteo_url=meteo.url, geocoding_url=places.url)
        assert "Found no place" in refusal(weather.get_weather("Tokyo"))
    assert len(places.requests) == 1 and not meteo.requests


@seeded
@given(st.text("北京市省区中国 ,aZ()1", min_size=1).map(str.strip).filter(bool))
def test_readings_are_few_and_invent_nothing(text):
    found = list(readings(text))
    assert 1 <= len(found) <= 4
    assert all(part and part in text for name, regions in found for part in (name, *regions))
