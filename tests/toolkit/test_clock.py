import json
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
from support.toolkit import no_real_services, refusal  # noqa: F401

from callwright.errors import ConfigError
from callwright.toolkit import Clock


def at(*moment, timezone=None):
    return Clock(timezone, source=datetime(*moment, tzinfo=UTC).timestamp)


def test_the_date_is_that_of_the_zone():
    assert at(2027, 12, 30, 20, 30).now("Asia/Shanghai") == {
        "now": "2027-12-31T04:30:00+08:00",
        "weekday": "Friday",
        "timezone": "Asia/Shanghai",
        "tomorrow": "2028-01-01",
    }


@pytest.mark.parametrize(
    ("offset", "names"),
    [
        ("+08:00", ["asia/shanghai", "Asia/Beijing", "北京时间", "Beijing time", "东八区"]),
        ("+08:00", ["UTC+8", "GMT +08:00", "+0800", "ＵＴＣ＋８", "China Standard Time"]),
        ("-04:00", ["America/New York", "new york", "EST", "纽约", "UTC−4", "Eastern Time"]),
        ("+05:30", ["UTC+5:30", "Kolkata"]),
        ("+00:00", ["UTC", "gmt"]),
    ],
)
def test_zones_as_people_name_them(offset, names):
    assert [at(2027, 7, 1).now(name)["now"][-6:] for name in names] == [offset] * len(names)


def test_tomorrow_is_the_next_date_when_the_night_is_short():
    assert at(2027, 3, 14, 4, 30).now("America/New_York")["tomorrow"] == "2027-03-14"


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("CST", "Asia/Shanghai or America/Chicago"),
        ("WEST", "Europe/Lisbon"),
        ("Asia/Shangai", "Try Asia/Shanghai"),
        ("UTC+25", "one time zone"),
        ("../zone", "IANA"),
        ("x" * 10_000, "IANA"),
    ],
    ids=range(6),
)
def test_unclear_zones_get_a_hint(name, hint):
    assert hint in refusal(lambda: Clock().now(name))


@pytest.mark.parametrize(
    ("machine", "name"), [("Asia/Shanghai", "UTC+08:00"), ("America/Chicago", "UTC-06:00")]
)
def test_the_machines_time_is_not_given_as_the_users(machine, name):
    program = (
        "import json; from callwright.toolkit import Clock; clock = Clock('', source=lambda: 0);"
        "print(json.dumps([clock.now(), clock.now('当地'), clock.now(clock.now()['timezone'])]))"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", program], env=os.environ | {"TZ": machine}
    )
    unasked, local, named = json.loads(printed)
    assert unasked == local and unasked["timezone"] == name
    assert "user may be in another zone" in unasked.pop("note")
    assert unasked == named


def test_default_zone(monkeypatch):
    local = datetime.fromisoformat(Clock().now()["now"])
    assert abs(local - datetime.now(UTC)) < timedelta(minutes=5)
    monkeypatch.setenv("CALLWRIGHT_TIMEZONE", "Tokyo")
    assert Clock().now()["timezone"] == Clock().now("local")["timezone"] == "Asia/Tokyo"
    assert "note" not in Clock().now()
    assert Clock("UTC").now()["timezone"] == "UTC"
    with pytest.raises(ConfigError, match="Mars"):
        Clock("Mars")
