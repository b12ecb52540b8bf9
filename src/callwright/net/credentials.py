"""Tells the credentials in a server's settings from the rest, and has them masked.

Both mistakes do harm. A missed key reaches errors and the journal, and a masked setting, such as
a mode or a folder, vanishes from every text that holds the same word.
"""

import os
import re
from base64 import b64decode, b64encode
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from urllib.parse import unquote, unquote_plus

from callwright.redaction import register_secret

# Words of a name. The first group may end a longer word, as in PGPASSWORD.
_SECRET = (
    r".*(key|token|secret|password|passwd|passphrase|credential|authorization)s?"
    r"|ak|sk|pat|pass|pwd|sig"
)
# These also head whole families of settings, as in AUTH_REALM.
_TOPIC = r".*(auth|authentication|cookie|signature)s?|jwt|session|sessionid"
# A last word that makes the value a fact about the credential.
_ABOUT = (
    r"(mode|type|kind|method|scheme|strategy|flow|driver|policy|level|format|encoding|algorithm|alg"
    r"|version|name|label|username|email|scope|audience|issuer|realm|domain|host|port|region|url|uri"
    r"|endpoint|location|path|file|dir|directory|folder|prefix|field|column|var|ttl|timeout|expiry"
    r"|lifetime|age|limit|length|size|second|ms|enabled|disabled|required|theme|lang|language"
    r"|locale|timezone|tz)s?"
)
# One that may instead say whose it is: TOKEN_STORE=keychain, but KEY_BACKEND=4f1c-9e.
_ABOUT_OR_WHOSE = r"(provider|backend|source|store|storage|server|user|role|tenant|env)s?"
_SWITCH = r"use|enable|disable|require|skip|no|allow|max|min"
_OTHER_MEANING = (
    r"\b(sort|primary|foreign|partition|routing|cache|object|project|space|issue|public) keys?$"
    r"|\b(stop|eos|bos|pad) tokens?$|^(hot|mon|tur)key$"
)
# Last words that mean a credential only in a header: ORACLE_SID is none.
_SIGNS_IN = r"(app|api)?sign|[a-z]*sid|ticket|hmac"
# Headers that say what a request is about. Results hold these values, and the work needs them.
_NAMES_A_THING = (
    r"(tenant|org|organi[sz]ation|project|account|workspace|team|shop|app|user)?(id|uuid)"
    r"|tenant|org|organi[sz]ation|project|account|workspace|team|match|referer|origin|traceparent"
)
# Words of a value that nobody has as a credential.
_ORDINARY = (
    r"true|false|on|off|yes|no|not|none|enabled?|disabled?|required|optional|needed|default|auto"
    r"|automatic|anonymous|inherit|internal|external|interactive|basic|bearer|oauth|oidc|kerberos"
    r"|negotiate|api|key|apikey|client|credentials|service|account|stateless|stateful|persistent"
    r"|production|development|empty|unused|dummy|placeholder|\d"
)
_PLAIN_WORDS = r"([A-Z]?[a-z]{1,15}|[A-Z]{1,15})([-_., /]([A-Z]?[a-z]{1,15}|[A-Z]{1,15}))*"
_RANDOM = r"(?<![A-Za-z\d])(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z\d]{20,}"
_UUID = r"^[\w-]*[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$"
_PATH = r"(~|\.\.?|[A-Za-z]:)[/\\].*|/.*\.\w{2,5}|[\w./-]+\.(json|pem|key|ya?ml)"
# Keys that announce themselves, under whatever name.
_KNOWN_KEY = r"(?<![\w-])(?:sk-|gh[opsu]_|github_pat_|glpat-|xox[abp]-|hf_|AIza|eyJ)[\w.-]{20,}"
# Not urlsplit: people paste passwords with # and ? unescaped.
_LOGIN = r"(?:(https?)|\w)://([^][/:@\s]*)(?::(?!\d+[/?])(\S+?))?@(?=[^/@\s]*(?:[/?\s]|$))"
_PAIRS = (
    r"[?&]([\w.-]+)=([^&#\s]+)",
    r"(?:^|[;\s])([\w.-]+)=([^;\s]+)",
    r'"([\w.-]+)"\s*:\s*"([^"]+)"',
)


def register_settings(settings: Iterable[tuple[str, object]]) -> None:
    """Takes headers, variables or options with their names. A URL needs no name."""
    for name, value in settings:
        if isinstance(value, Mapping):
            register_settings((str(key), member) for key, member in value.items())
        elif isinstance(value, list | tuple):
            register_settings((name, item) for item in value)
        elif isinstance(value, str):
            for secret in _secrets_in(name, value.strip()):
                register_secret(secret)
                register_secret(unquote(secret))


def register_headers(headers: Mapping[str, object]) -> None:
    """An API may call its key anything, so here the look of a value counts too."""
    register_settings(headers.items())
    for name, value in headers.items():
        words = _words(str(name)) or [""]
        is_plain = re.fullmatch(_ABOUT, words[-1]) or any(
            re.fullmatch(_NAMES_A_THING, word) for word in words
        )
        if re.fullmatch(_SIGNS_IN, words[-1]) or (not is_plain and _looks_random(str(value))):
            register_settings([("token", value)])


def register_login(user: str, password: str) -> None:
    """Also in the form that HTTP sends. A user with no password may be a token."""
    register_secret(password or (user if _is_generated(user) else None))
    register_secret(b64encode(f"{user}:{password}".encode(errors="replace")).decode())


def _secrets_in(name: str, value: str) -> Iterator[str]:
    if _is_credential(name, value):
        yield value
        # A server repeats the token without its scheme, and one of a list alone.
        yield from re.findall(r"^(?i:token|key|api-?key|basic|bot) +(\S+)$", value)
        yield from filter(_is_generated, re.findall(r"(?:^|[\s,:])([\w.+/=-]+)(?![^\s,:])", value))
    for token in re.findall(r"\b(?i:bearer) +([^\s\"',]+)", value):
        if not _is_ordinary(token):
            yield token
    for encoded in re.findall(r"\b(?i:basic) +([A-Za-z\d+/]+=*)", value):
        with suppress(ValueError):
            user, password = b64decode(encoded).decode().split(":", 1)
            register_login(user, password)
    for web, user, password in re.findall(_LOGIN, value):
        if password or web:
            register_login(unquote(user), unquote(password))
            yield password
    yield from filter(_is_generated, re.findall(_KNOWN_KEY, value))
    yield from _secrets_among_pairs(value, cookies=name.lower().endswith(("cookie", "cookies")))


def _secrets_among_pairs(text: str, *, cookies: bool) -> Iterator[str]:
    """In a query, a list of cookies, a connection string or JSON text."""
    for name, written in (pair for form in _PAIRS for pair in re.findall(form, text)):
        value = written.strip("\"' ")
        # A cookie of any name may be the login, unless it holds just a word.
        keyed = cookies and (name.lower().endswith("id") or not re.fullmatch("[a-z]{,12}", value))
        keyed |= name.lower() in ("code", "appid") and _is_generated(value)
        if _is_credential(f"token {name}" if keyed else name, value):
            yield from (value, unquote_plus(value))


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def _looks_random(value: str) -> bool:
    """Letters and digits take turns in it, as they do not in a name with a year."""
    turns = re.findall(r"\d(?=[A-Za-z])|[A-Za-z](?=\d)", value)
    is_token = re.fullmatch(r"[\w.+/=~:-]{16,}", value.strip())
    return bool(is_token and len(turns) >= 3 and re.search(r"[A-Za-z\d+/]{12}", value))


def _is_credential(name: str, value: str) -> bool:
    words = _words(name)
    # Joined too, for a name such as "PassWord".
    secret = any(re.fullmatch(_SECRET, word) for word in (*words, "".join(words)))
    if not (secret or any(re.fullmatch(_TOPIC, word) for word in words)):
        return False
    if _is_ordinary(value) or _is_path(value):
        return False
    if (
        re.fullmatch(_ABOUT, words[-1])
        or re.fullmatch(_SWITCH, words[0])
        or re.search(_OTHER_MEANING, " ".join(words))
        or (not secret and re.fullmatch(_ABOUT_OR_WHOSE, words[-1]))
    ):
        return bool(re.search(_RANDOM, value) or (secret and re.search(_UUID, value)))
    unsure = re.fullmatch(f"header|{_ABOUT_OR_WHOSE}", words[-1])
    if unsure or not (secret or re.fullmatch(_TOPIC, words[-1])):
        return not re.fullmatch(_PLAIN_WORDS, value)
    return True


def _is_ordinary(value: str) -> bool:
    return bool(re.fullmatch(rf"(?i)({_ORDINARY})([-_ ]({_ORDINARY}))*2?", value))


def _is_generated(value: str) -> bool:
    return len(value) >= 16 and any(map(str.isdigit, value))


def _is_path(value: str) -> bool:
    """A leading slash proves nothing: base64 has it too."""
    return bool(re.fullmatch(_PATH, value)) or (os.path.isabs(value) and os.path.exists(value))
