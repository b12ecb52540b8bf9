"""Keeps two apps of one program from taking each other's runs, which they tell apart by name."""

import asyncio
from weakref import WeakKeyDictionary, WeakSet

from callwright.errors import ConfigError
from callwright.server.hub import Hub

# Apps that are mounted side by side share an event loop, and know nothing else of each other.
_open: WeakKeyDictionary[asyncio.AbstractEventLoop, WeakSet[Hub]] = WeakKeyDictionary()


def arrive(hub: Hub) -> None:
    if hub.default_path is None:
        return
    neighbours = _open.setdefault(asyncio.get_running_loop(), WeakSet())
    for other in neighbours:
        for name in hub.agents.keys() & other.agents.keys():
            if other.default_path == hub.default_path and other.agents[name] != hub.agents[name]:
                raise ConfigError(
                    f"Two apps of this program each have an agent named {name!r}, and would take "
                    "up each other's runs. Give each create_app its own journal=."
                )
    neighbours.add(hub)


def leave(hub: Hub) -> None:
    _open.get(asyncio.get_running_loop(), WeakSet()).discard(hub)
