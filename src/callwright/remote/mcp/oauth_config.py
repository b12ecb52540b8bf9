"""The "oauth" part of a server's config, in the spellings that the common MCP hosts use."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from callwright.redaction import register_secret

_FIELDS = {
    "clientid": "client_id",
    "clientsecret": "client_secret",
    "issuer": "issuer",
    "clientmetadataurl": "client_metadata_url",
    "redirecturi": "redirect_uri",
    "resource": "resource",
}
_GRANTS = {"authorizationcode": False, "clientcredentials": True}


@dataclass(frozen=True, slots=True, repr=False)
class OAuthConfig:
    # Whether the config speaks of OAuth at all.
    stated: bool = False
    # With client credentials, the program has one account for all of its users.
    as_program: bool = False
    client_id: str = ""
    client_secret: str = ""
    issuer: str = ""
    client_metadata_url: str = ""
    redirect_uri: str = ""
    resource: str = ""
    scopes: tuple[str, ...] | None = None


def read_oauth(entry: Mapping[str, Any], expand: Callable[[Any, str], str]) -> OAuthConfig | None:
    """None where it is switched off."""
    given = entry.get("oauth", entry.get("auth"))
    if not isinstance(given, Mapping):
        return None if given is False else OAuthConfig()
    settings = {_bare(key): value for key, value in given.items() if value is not None}
    if settings.get("enabled") is False:
        return None
    fields: dict[str, Any] = {
        field: expand(settings[key], f"oauth.{field}").strip()
        for key, field in _FIELDS.items()
        if key in settings
    }
    register_secret(fields.get("client_secret"))
    if port := settings.get("callbackport"):
        fields.setdefault("redirect_uri", f"http://localhost:{expand(port, 'port')}/callback")
    if (scopes := settings.get("scopes", settings.get("scope"))) is not None:
        listed = scopes if isinstance(scopes, list | tuple) else [scopes]
        fields["scopes"] = tuple(w for each in listed for w in expand(each, "oauth.scopes").split())
    grant = _bare(settings.get("grant", settings.get("granttype", "authorization_code")))
    if grant not in _GRANTS:
        raise ValueError('"oauth.grant" must be authorization_code or client_credentials.')
    config = OAuthConfig(stated=True, as_program=_GRANTS[grant], **fields)
    if config.as_program and not (config.client_id and config.client_secret and config.issuer):
        raise ValueError(
            'client credentials need "clientId", "clientSecret" and "issuer" under "oauth". '
            "The issuer is the URL of the authorization server that gave you the secret."
        )
    return config


def _bare(word: object) -> str:
    return re.sub("[-_ ]", "", str(word).lower())
