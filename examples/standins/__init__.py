"""Loopback stand-ins for the services behind the toolkit. Their weather and pages are invented.

Each is a context manager that changes nothing global. Inside it, `.url` is its address, `.env`
holds the variables that point the toolkit at it, and `.requests` or `.messages` is what arrived.
They follow the vendors' documentation and were not compared with the live services.

    with AmapServer() as amap:
        weather = Weather(amap_key=amap.key, amap_url=amap.url)
"""

from .loopback import HttpServer
from .mail import SmtpServer
from .search import SearchServer
from .weather import AmapServer, OpenMeteoServer

__all__ = ["AmapServer", "HttpServer", "OpenMeteoServer", "SearchServer", "SmtpServer"]
