"""From a model's name and address to its provider, its protocol and its base URL."""

import os
import re
from urllib.parse import SplitResult, urlsplit

from callwright.errors import ConfigError
from callwright.models.families import Family
from callwright.models.providers import CUSTOM, PROVIDERS, Provider, maker_of
from callwright.models.rules import Protocol
from callwright.net.addresses import is_web_address

NO_NAME = 'Give a model\'s name, such as "qwen3.7-plus" or "local".'


def identify(name: str, base_url: str | None) -> tuple[Provider, str, bool]:
    """The provider, the name to send, and whether the provider was named or only guessed."""
    prefix, colon, rest = name.partition(":")
    if prefix in PROVIDERS and (rest or (prefix == "local" and not base_url)):
        return PROVIDERS[prefix], rest, True
    if not name or (colon and not rest):
        raise ConfigError(NO_NAME)
    if name.lower().endswith(".gguf") and not base_url:
        return PROVIDERS["local"], name, True
    address = _split(base_url) if base_url else None
    for provider in PROVIDERS.values():
        if address and re.fullmatch(provider.hosts, address.hostname or ""):
            return provider, name, True
    if address and address.port == urlsplit(PROVIDERS["ollama"].address).port:
        return PROVIDERS["ollama"], name, False
    # "Qwen/Qwen3-8B" and "qwen3:8b" are how self-hosted servers name their models.
    if not ("/" in name or colon) and (maker := maker_of(name)):
        return maker, name, False
    if base_url:
        return CUSTOM, name, False
    raise ConfigError(
        f'The provider of {name!r} is not known. Write "provider:{name}", where provider is one '
        f"of {', '.join(PROVIDERS)}; or give the server's base URL."
    )


def own_address(provider: Provider) -> str:
    """Empty for the embedded server, which has none until it starts."""
    if given := os.environ.get(f"{provider.name.upper()}_BASE_URL"):
        return given
    if not provider.address_variables:
        return provider.address
    for variable in provider.address_variables:
        if value := os.environ.get(variable, "").strip():
            return provider.address.format(value)
    raise ConfigError(
        f"The address of {provider.name} is not known. Set {provider.address_variables[0]}, "
        "or pass Model(base_url=...)."
    )


def protocol_for(provider: Provider, family: Family, url: str) -> Protocol:
    path = _split(url).path.rstrip("/") if url else ""
    if path.endswith(("/messages", "/anthropic", "/anthropic/v1")):
        return "anthropic"
    if path.endswith("/responses"):
        return "responses"
    if path.endswith("/chat/completions") or "/openai/deployments/" in path:
        return "chat"
    return family.protocol if family.protocol in provider.protocols else provider.protocols[0]


def base_url_for(provider: Provider, protocol: Protocol, url: str) -> str:
    """People paste the whole endpoint, or the bare host that another SDK wants."""
    parts = _split(url)
    path = re.sub(r"/(chat/completions|messages|responses)$", "", parts.path.rstrip("/"))
    # Where each customer has an address, a private one is as much the provider's.
    at_home = provider.address_variables or re.fullmatch(provider.hosts, parts.hostname or "")
    if not path and (at_home or not provider.key_variable):
        path = provider.path
    if protocol == "anthropic":
        if at_home and path == provider.path and not parts.path.endswith("/messages"):
            path = provider.messages_path or path
        path += "" if path.endswith("/v1") else "/v1"
    return parts._replace(path=path).geturl()


def _split(url: str) -> SplitResult:
    if is_web_address(url.strip()):
        return urlsplit(url.strip())
    raise ConfigError('The base URL must look like "https://host/v1" or "http://host:8000/v1".')
