"""Shared by the toolkit's tests."""

import asyncio
import os
import re

import pytest
from hypothesis import settings

from callwright.errors import ToolError

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


@pytest.fixture(autouse=True)
def no_real_services(monkeypatch):
    """A developer's own keys and proxies must not send a test to a real service."""
    for name in list(os.environ):
        if re.match(
            r"(AMAP|OPEN_METEO|SMTP|BOCHA|TAVILY|SEARXNG|SERPER|CALLWRIGHT)_|.*_PROXY", name.upper()
        ):
            monkeypatch.delenv(name)


def set_environment(monkeypatch, variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)


def refusal(call):
    """The message of the ToolError that a coroutine or a function raises."""
    with pytest.raises(ToolError) as caught:
        call() if callable(call) else asyncio.run(call)
    return str(caught.value)
