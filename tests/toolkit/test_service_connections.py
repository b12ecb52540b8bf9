"""The toolkit's requests share the models' rules for proxies, open files and keys."""

import asyncio

import pytest
from support.wire import as_if_distant, output_of, serving, without_proxies

from callwright.errors import ConfigError
from callwright.redaction import redact
from callwright.toolkit import Web
from callwright.toolkit.service import Service


def test_a_proxys_password_and_no_proxy(monkeypatch):
    without_proxies(monkeypatch)
    with serving() as proxy, serving("127.0.0.2") as server:
        as_if_distant(monkeypatch)
        monkeypatch.setenv("HTTP_PROXY", f"http://me:pa#ss@{proxy.address}")
        for listed in ("", "127.0.0.0/8", server.address):
            monkeypatch.setenv("NO_PROXY", listed)
            asyncio.run(Service("s", server.url).request("/a.json"))
    assert (len(proxy.heads), len(server.heads)) == (1, 2)


MANY = """
import asyncio, resource, sys
from callwright.toolkit.guard import fetch
from callwright.toolkit.service import Service

async def main(url):
    calls = [Service("s", url).request("/", post={}) for _ in range(100)]
    calls += [fetch(f"{url}/a.json", allow_private=True) for _ in range(100)]
    print(len(await asyncio.gather(*calls)))

resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))
asyncio.run(main(sys.argv[1]))
"""


def test_requests_queue_for_a_connection():
    with serving(pause=0.1) as server:
        assert output_of(MANY, server.url) == "200"


def test_a_login_in_a_services_url_is_masked():
    Web(searxng_url="http://me:searx-password@127.0.0.1:1")
    assert redact("searx-password") == "[redacted]"


def test_a_key_of_the_wrong_type_is_named():
    with pytest.raises(ConfigError, match="TAVILY_API_KEY as text"):
        Web(tavily_key=lambda: "key")
