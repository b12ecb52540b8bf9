"""The embedded model, end to end. The tests share one server, and so its cache."""

import re

import pytest
from support.examples import run_example

from callwright import Agent
from callwright.models.local import start
from callwright.toolkit import calculator

pytestmark = [pytest.mark.real_model, pytest.mark.timeout(900)]


@pytest.fixture
def scenario(tmp_path, monkeypatch):
    server = start("")
    monkeypatch.setenv("CALLWRIGHT_BASE_URL", server.base_url)
    monkeypatch.setenv("LLAMACPP_API_KEY", server.api_key)
    return lambda number: run_example(number, folder=tmp_path, model=f"llamacpp:{server.name}")


def test_an_expression_is_written_and_not_copied():
    result = Agent("local", tools=[calculator]).run("What is 48317 times 2903?")
    assert result.status == "done" and "140264251" in result.text.replace(",", "")


def test_a_bare_function(scenario):
    assert re.search("[一-鿿].*579", scenario(1))


def test_a_second_turn_remembers_the_first(scenario):
    beijing, jilin = scenario(2).split("吉林市呢？")
    assert "21" in beijing and re.search("-3|零下3", jilin)
    assert jilin.split("adcodes:")[1].split() == ["110000", "220200"]


def test_the_weather_is_mailed_after_approval(scenario):
    printed = scenario(3)
    assert printed.count("Approving send_email with 0 sent so far") == 1
    _, body = printed.split("Delivered to admin@example.com:")
    assert "21" in body


def test_three_cities_at_once(scenario):
    *steps, answer = scenario(4).split("\n", 6)
    assert [line.split()[0] for line in steps] == ["started"] * 3 + ["finished"] * 3
    assert all(degrees in answer for degrees in ("21", "24", "29"))
