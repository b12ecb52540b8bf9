"""Keeps two apps of one program from taking each other's runs, which they tell apart by name."""

import asyncio
from weakref import WeakKeyDictionary, WeakSet

from callwright.errors import ConfigError
from callwright.hosting.hosting import Hosting

# Apps that are mounted side by side share an event loop, and know nothing else of each other.
_open: WeakKeyDictionary[asyncio.AbstractEventLoop, WeakSet[Hosting]] = WeakKeyDictionary()


def arrive(host: Hosting) -> None:
    if host.default_path is None:
        return
    neighbours = _open.setdefault(asyncio.get_running_loop(), WeakSet())
    for other in neighbours:
        for name in host.agents.keys() & other.agents.keys():
            if other.default_path == host.default_path and other.agents[name] != host.agents[name]:
                raise ConfigError(
                    f"Two apps of this program each have an agent named {name!r}, and would take "
                    "up each other's runs. Give each create_app its own journal=."
                )
    neighbours.add(host)


def leave(host: Hosting) -> None:
    _open.get(asyncio.get_running_loop(), WeakSet()).discard(host)
