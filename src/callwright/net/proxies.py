"""Reads the proxy variables: which proxy an address goes through, if any."""

import re
from contextlib import suppress
from ipaddress import ip_address, ip_network
from urllib.parse import SplitResult, quote, unquote, urlsplit

from yarl import URL

from callwright.errors import ConfigError
from callwright.net.addresses import is_loopback
from callwright.net.credentials import register_login
from callwright.redaction import register_secret

# Not urlsplit: people paste passwords with / # ? and @ unescaped, and its errors would quote them.
_PROXY = re.compile(
    r"(?:(?P<scheme>\w+)://)?(?:(?P<user>[^:]*)(?::(?P<password>.*))?@)?"
    r"(?P<host>[\w.-]+|\[[\da-fA-F:.]+\])(?::(?P<port>\d{1,5}))?(?:/[^@]*)?"
)
_EXEMPTION = re.compile(
    r"(?:(?P<scheme>\w+)://)?(?:\[(?P<ipv6>.+)\]|(?P<host>[^:/]+))(?::(?P<port>\d+))?/?"
)


def choose(url: str, *, takes_socks: bool = False) -> str | None:
    """The proxy for `url`, with its login escaped."""
    target = urlsplit(url)
    host = target.hostname or ""
    if is_loopback(host):  # A proxy cannot reach it, and should not see its keys.
        return None
    from urllib.request import getproxies, proxy_bypass

    settings = getproxies()
    kind = target.scheme if settings.get(target.scheme) else "all"
    if not settings.get(kind):
        return None
    exemptions = re.findall(r"[^\s,;]+", settings.get("no", "").lower())
    # `proxy_bypass` adds the system's own list, on macOS and Windows.
    if any(_exempts(entry, target) for entry in exemptions) or proxy_bypass(host):
        return None
    proxy = _escaped(settings[kind].strip(), f"{kind.upper()}_PROXY")
    if proxy.startswith("socks") and not takes_socks:
        raise ConfigError(
            "The proxy in your environment is a SOCKS proxy, which cannot be used. Set "
            f"{target.scheme.upper()}_PROXY to its HTTP port, or list {host} in NO_PROXY."
        )
    return proxy


def for_aiohttp(url: str) -> URL | None:
    """It sends a login as Latin-1, so each byte of the UTF-8 becomes a character."""
    if not (proxy := choose(url)):
        return None
    return URL(re.sub(r"%([89A-F].)", lambda byte: quote(chr(int(byte[1], 16))), proxy))


def _escaped(written: str, variable: str) -> str:
    found = _PROXY.fullmatch(written)
    scheme = (found["scheme"] or "http").lower() if found else ""
    if not (found and re.fullmatch(r"https?|socks\w*", scheme) and int(found["port"] or 0) < 2**16):
        raise ConfigError(
            f"{variable} is not a proxy's address. Write it as http://host:port or "
            "http://user:password@host:port, or unset it."
        )
    user, password, login = unquote(found["user"] or ""), unquote(found["password"] or ""), ""
    if user or password:
        register_secret(found["password"])
        register_login(user, password)
        login = f"{quote(user, safe='')}:{quote(password, safe='')}@"
    return f"{scheme}://{login}{found['host']}" + (f":{found['port']}" if found["port"] else "")


def _exempts(entry: str, target: SplitResult) -> bool:
    """An entry is `*`, an address, a range, or a domain; each but a range may name a port."""
    name = entry
    if found := _EXEMPTION.fullmatch(entry):
        port = target.port or (443 if target.scheme == "https" else 80)
        if int(found["port"] or port) != port or found["scheme"] not in (None, target.scheme):
            return False
        name = found["ipv6"] or found["host"]
    host = (target.hostname or "").rstrip(".")
    with suppress(ValueError):
        network, address = ip_network(re.sub(r"[][]", "", name), strict=False), ip_address(host)
        return address in network or (getattr(address, "ipv4_mapped", None) or address) in network
    domain = name.lstrip("*").strip(".")
    return name == "*" or host == domain or host.endswith(f".{domain}")
