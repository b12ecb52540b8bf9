import pytest
from support.protocols import stream, wire  # noqa: F401

from callwright.run.ledger import Ledger


@pytest.fixture
def slept(monkeypatch):
    """The waits between tries, which then take no time."""

    async def sleep(ledger, seconds):
        waits.extend([seconds] * bool(seconds))

    waits = []
    monkeypatch.setattr(Ledger, "sleep", sleep)
    return waits
