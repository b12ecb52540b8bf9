"""A test that takes `wire` runs on each protocol, streamed and whole."""

import pytest

from support.faults import PROTOCOLS


@pytest.fixture(params=[True, False], ids=["streamed", "whole"])
def stream(request):
    return request.param


@pytest.fixture(params=PROTOCOLS)
def wire(request, stream):
    """Model's settings for each way in which a reply can arrive."""
    return {"protocol": request.param, "stream": stream}
