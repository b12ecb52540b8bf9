"""Cuts a document into the passages that an index holds."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from callwright.messages import encodable
from callwright.retrieval.pinyin import sounds_in
from callwright.tools.documents.passages import CUTS, PASSAGE_LENGTH, header_of, searchable, slices
from callwright.tools.lexical import terms_of

# So that a Chinese passage says about as much as an English one, and an embedder reads all of it.
_BYTES = 1000
# Of a table. A list of questions and answers gains by its meaning, and a ledger does not.
_EMBEDDED_SLICES = 200
_HEADING = re.compile(r"^#{1,6} +(.{1,100})", re.MULTILINE)


class Entry(NamedTuple):
    # The same for as long as the rest is, so an edit leaves the other passages their vectors.
    key: str
    page: int
    text: str
    # The file's name and the heading that it stands under. None if it gets no vector.
    context: str | None
    terms: str


def entries_of(name: str, pages: Sequence[str]) -> Iterator[Entry]:
    title, heading = PurePosixPath(name).stem, ""
    for number, page in enumerate(map(encodable, pages), 1):
        page = page.replace("\0", "")
        header = header_of(name, page)
        length = min(PASSAGE_LENGTH, _BYTES * len(page) // (len(page.encode()) or 1))
        for place, piece in enumerate(slices(page, length, (("\n#",), *CUTS), least=length // 3)):
            if not (text := piece.strip()):
                continue
            context = title if _HEADING.match(text) else f"{title} {heading}".strip()
            heading = [heading, *_HEADING.findall(text)][-1]
            words = f"{context}\n{searchable(text)}"
            terms = " ".join([*terms_of(words), *sounds_in(words)])
            text = text if header.strip() in text else f"{header}\n{text}"
            key = hashlib.sha256(f"{number}\0{text}\0{terms}".encode()).hexdigest()[:20]
            embedded = not header or place < _EMBEDDED_SLICES
            yield Entry(key, number, text, context if embedded else None, terms)
