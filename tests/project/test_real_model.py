"""The embedded model, end to end. It decodes greedily, and reads English."""

import json
import subprocess
import sys

import pytest
from support.examples import run_example

from callwright import Agent

pytestmark = [pytest.mark.real_model, pytest.mark.timeout(600)]


def test_the_command_line_multiplies(tmp_path):
    command = [sys.executable, "-m", "callwright", "run", "--model", "local", "--json"]
    command += ["--journal", tmp_path / "runs.db", "--tools", "calculator"]
    done = subprocess.run([*command, "What is 48317 times 2903?"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    answer = result["text"]
    assert result["usage"]["steps"] <= 3  # The call, the end of calls, and the answer.
    assert "140264251" in answer.replace(",", "")
    assert len(answer.split()) > 3


def test_an_email_holds_the_weather_that_was_looked_up():
    sent = []

    def get_weather(city: str) -> str:
        """Get the current weather in a city."""
        return "Hailstorm, -17 degrees"

    def send_email(to: str, subject: str, body: str) -> str:
        """Send an email."""
        sent.append((to, body))
        return "Sent."

    result = Agent("local", tools=[get_weather, send_email]).run(
        "Look up the weather in Beijing and email it to admin@example.com."
    )
    ((to, body),) = sent
    assert to == "admin@example.com"
    assert "-17" in body
    assert result.status == "done" and result.text


def test_the_toolkit_sends_the_weather_after_approval(tmp_path):
    task = "Look up the weather in Beijing and email it to admin@example.com."
    printed = run_example(3, task, folder=tmp_path, model="local")
    assert printed.count("Approving send_email with 0 sent so far") == 1
    _, body = printed.split("Delivered to admin@example.com:")
    assert "21" in body
