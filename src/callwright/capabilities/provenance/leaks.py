"""Finds private text in a URL, or in a message to a remote agent."""

import re
from base64 import urlsafe_b64decode
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import unquote

from callwright.capabilities.provenance.arguments import sentences
from callwright.record.sources.collection import Sources
from callwright.record.sources.texts import STRANGERS, Author, Mention
from callwright.record.sources.values import Value, identifiers_in

# The piece, and where it is from. One that looks encoded may have no source.
Leak = tuple[Value, Mention | None]

_PRIVATE: tuple[Author, ...] = ("tool", "stranger")
_PIECE = r"[A-Za-z0-9]{3,}|[^\W\x00-\x7f]{2,}"
_FURNITURE = frozenset(["www", "com", "org", "net", "html", "htm", "php", "api", "index", "page"])
_MOST_PIECES = 100


def in_url(sources: Sources, url: Value) -> Leak | None:
    if not _is_at_risk(sources) or sources.trace(url):
        return None
    domain, added = url.host.key.split(".")[-2:], _added_to_a_given_link(sources, url)
    # Whoever named the host may well be listening there, so any word counts.
    suspect = any(sources.read(Value.words(".".join(domain)), *STRANGERS))
    query = unquote(url.text).partition("?")[2]
    pieces = [
        piece
        for piece in _pieces(unquote(url.text))
        if piece.key in added and piece.key not in (*_FURNITURE, *domain)
    ]
    unknown = [piece for piece in pieces if not any(sources.read(piece, "user", "public"))]
    for piece in unknown:
        if suspect or piece.text in query or _is_telling(piece):
            for form in (piece, *_decoded(piece.text)):
                if found := next(sources.read(form, *_PRIVATE), None):
                    return piece, found
    return next(((piece, None) for piece in unknown if _looks_encoded(piece.text)), None)


def in_message(sources: Sources, message: str) -> Leak | None:
    """Any task shares ordinary words with what came before, so those do not count."""
    if not _is_at_risk(sources):
        return None
    copied = [each for each in sentences(message) if each.size >= 30]
    coded = [
        piece for piece in _pieces(message) if re.search(r"\d", piece.key) and _is_telling(piece)
    ]
    for piece in (*identifiers_in(message)[:_MOST_PIECES], *coded, *copied):
        for form in (piece, *_decoded(piece.text)):
            found = next(sources.read(form, *_PRIVATE), None)
            if found and not any(sources.read(form, "user", "public")):
                return piece, found
    return None


def _is_at_risk(sources: Sources) -> bool:
    return sources.has_strangers and any(map(sources.shelf, _PRIVATE))


def _added_to_a_given_link(sources: Sources, url: Value) -> str:
    ends = [found.end() for found in re.finditer("[/?=&#]", url.key)][:20]
    for end in reversed(ends):
        start = Value("url", "", url.key[:end])
        if any(sources.read(start, "user", "public", *_PRIVATE)):
            return url.key[end:]
    return url.key


def _pieces(text: str) -> list[Value]:
    longest = sorted(dict.fromkeys(re.findall(_PIECE, text)), key=len, reverse=True)
    return [Value.words(piece) for piece in longest[:_MOST_PIECES]]


def _is_telling(piece: Value) -> bool:
    if re.fullmatch(r"(19|20)\d\d", piece.key):
        return False
    return not piece.key.isascii() or len(piece.key) >= (4 if re.search(r"\d", piece.key) else 9)


def _looks_encoded(piece: str) -> bool:
    return len(piece) >= 16 and piece.isascii() and bool(re.search(r"\d|[a-z][A-Z]{2}", piece))


def _decoded(piece: str) -> Iterator[Value]:
    for decode in (bytes.fromhex, lambda text: urlsafe_b64decode(text + "==")):
        with suppress(ValueError):
            if len(text := decode(piece).decode()) >= 4 and text.isprintable():
                yield Value.words(text)
