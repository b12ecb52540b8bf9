"""Markdown to PDF through Typst, with every font embedded and none taken from the system."""

import json
import os
import re
import shutil
import tempfile
import unicodedata
from pathlib import Path
from typing import Any
from urllib.parse import quote

from callwright.errors import ConfigError, ToolError
from callwright.extras import library
from callwright.journal.files import check_not_journal
from callwright.markup import Block
from callwright.toolkit.writing.markdown import of_kind, parse
from callwright.toolkit.writing.pictures import Pictures

MAX_CELLS = 50_000  # laying them out takes over a gigabyte

_PORTRAIT, _LANDSCAPE = 480, 728  # the width of A4 between the margins, in points
_LONGEST_WORD = 24  # characters; a longer one may be broken to fit its column
_NO_GLYPH = re.compile(r'error: the text `"(.+?)"` could not be displayed')
# Ticks and crosses have plain forms, and the marks that build up emoji have none.
_PLAIN = str.maketrans("✅✔☑❌✖✗✘", "✓✓✓××××", "\ufe0e\ufe0f\u200d\u20e3")
# Without its frame, the digit on a key would join the figure after it.
_KEYCAP = re.compile("([0-9#*])\ufe0f?\u20e3")


def font_file(font: str | os.PathLike[str] | None) -> Path | None:
    if font is None:
        return None
    path = Path(font).expanduser().resolve()
    check_not_journal(path)
    if not path.is_file():
        raise ConfigError(f"The font {path} is not a file. Give a .ttf, .otf or .ttc file.")
    return path


def from_markdown(markdown: str, font: Path | None, pictures: Pictures) -> tuple[bytes, str]:
    """The PDF, and remarks on it."""
    typst = library("typst", "toolkit", "Writing PDF files")
    blocks = pictures.placed(parse(_KEYCAP.sub(r"(\1)", markdown).translate(_PLAIN)))
    # Typst looks for fonts by folder. The same folder is its root, so it can open nothing else.
    with tempfile.TemporaryDirectory() as folder:
        fonts, families = _fonts(typst, font, folder)
        for number, picture in enumerate(of_kind("picture", blocks)):
            picture["file"] = f"/picture-{number}"
            Path(folder, picture["file"][1:]).write_bytes(picture.pop("data"))
        described = _describe(blocks, families, markdown)

        def compile_pdf(description: str) -> bytes:
            data: bytes = typst.compile(
                Path(__file__).with_suffix(".typ").read_bytes(),
                root=folder,
                font_paths=fonts,
                sys_inputs={"json": description},
                pdf_standards=["a-2b"],  # which makes a missing glyph an error, not a blank
                pdf_tags=False,
            )
            return data

        try:
            try:
                return compile_pdf(described), ""
            except typst.TypstError as error:
                names = _stand_ins(error.diagnostic)
                if not names:
                    raise
            data = compile_pdf(described.translate(str.maketrans(names)))
        except typst.TypstError as error:
            raise ToolError(f"The PDF could not be laid out: {error.message}.") from None
        finally:
            # Typst keeps a layout in memory for ten more compilations, at 0.1 MB a table row.
            for _ in range(11):
                typst.compile(b"", root=folder, font_paths=fonts)
    return data, f"The font lacks {' '.join(list(names)[:20])}, so their names are printed instead."


def _fonts(typst: Any, font: Path | None, folder: str) -> tuple[Any, list[str]]:
    """The fonts that Typst may use, and the family of the user's own if there is one."""
    packaged = library("pylopdf_fonts_zh_cn", "toolkit", "Writing PDF files").sans_path()
    families = []
    if font:
        check_not_journal(font)
        shutil.copy(font, folder)
        own = typst.Fonts(False, False, [folder]).fonts()
        if not own:
            raise ConfigError(f"{font} is not a usable font. Give a .ttf, .otf or .ttc file.")
        families.append(own[0].family)
    return typst.Fonts(False, True, [folder, str(packaged.parent)]), families


def _stand_ins(diagnostic: str) -> dict[str, str]:
    """Names for the symbols that no font has. A missing letter stops the job."""
    quoted = "".join(_NO_GLYPH.findall(diagnostic))
    missing = re.sub(r"\\u\{(\w+)\}", lambda code: chr(int(code[1], 16)), quoted)
    characters = [c for c in dict.fromkeys(missing) if not c.isascii()]
    if letters := [c for c in characters if c.isalpha()]:
        raise ToolError(
            f"The PDF font lacks {' '.join(letters[:20])}. Reword the text, or have the program "
            "pass a font file that has them, as in Pdf(font='MyFont.ttf')."
        )
    return {c: f"[{unicodedata.name(c, f'U+{ord(c):X}').lower()}]" for c in characters}


def _describe(blocks: list[Block], families: list[str], markdown: str) -> str:
    """The template's input."""
    tables = list(of_kind("table", blocks))
    if sum(len(table["rows"]) * len(table["align"]) for table in tables) > MAX_CELLS:
        raise ToolError(f"The tables have over {MAX_CELLS:,} cells. Split them across files.")
    landscape = any(
        sum(_ems(_word_lengths(table), _LONGEST_WORD)) * 8 > _PORTRAIT for table in tables
    )
    for table in tables:
        _fit(table, _LANDSCAPE if landscape else _PORTRAIT)
    title = "".join(span["text"] for span in blocks[0].get("spans", ()))
    description = {
        "blocks": blocks,
        "own-font": families,
        "landscape": landscape,
        "language": "zh" if re.search("[一-鿿]", markdown) else "en",
        "title": title if blocks[0]["kind"] == "heading" else None,
    }
    _encode_links(blocks)
    return json.dumps(description, ensure_ascii=False)


def _encode_links(part: Any) -> None:
    """A PDF's addresses are ASCII."""
    if isinstance(part, dict):
        if part.get("link"):
            part["link"] = quote(part["link"], safe="%/:?#[]@!$&'()*+,;=")
        part = list(part.values())
    for member in part if isinstance(part, list) else ():
        _encode_links(member)


def _columns(table: Block) -> list[list[str]]:
    rows = (["".join(span["text"] for span in cell) for cell in row] for row in table["rows"])
    return [list(column) for column in zip(*rows, strict=True)]


def _length(text: str) -> int:
    """In Latin letters, of which a Chinese character takes two and a capital a little over one."""
    wide = sum(c > "\u2e7f" or c in "MWmw@%" for c in text)
    return len(text) + wide + sum(map(str.isupper, text)) // 6


def _word_lengths(table: Block) -> list[int]:
    """How narrow each column can be without breaking a word or stacking Chinese one by one."""
    words = (re.findall(r"[!-~]+|[^ -~\n]{1,3}", " ".join(column)) for column in _columns(table))
    return [max(map(_length, found), default=1) for found in words]


def _ems(lengths: list[int], cap: int) -> list[float]:
    return [0.62 * min(length, cap) + 1.1 for length in lengths]  # with the cell's padding


def _fit(table: Block, page_width: int) -> None:
    """Choose a table's type size and column widths: whole words first, then whole lines."""
    columns, words = _columns(table), _word_lengths(table)
    least = _ems(words, _LONGEST_WORD)
    most = _ems([max(map(_length, column)) for column in columns], 80)
    size = max(6, min(9.5, page_width / sum(least)))
    spare = page_width / size - sum(least)
    wanted = [max(0.01, high - low) for low, high in zip(least, most, strict=True)]
    if spare < 0:
        widths = [low * page_width / size / sum(least) for low in least]
    else:
        # Short columns get all they want, and the long ones share the rest.
        widths = least.copy()
        for done, column in enumerate(sorted(range(len(least)), key=wanted.__getitem__)):
            share = min(wanted[column], spare / (len(least) - done))
            widths[column] += share
            spare -= share
    room = [max(1, int((width - 1.09) / 0.62)) for width in widths]
    # A row stays on one page unless it might not fit on one.
    tall = [
        any(
            _length(text) / fits + text.count("\n") > 8
            for text, fits in zip(row, room, strict=True)
        )
        for row in zip(*columns, strict=True)
    ]
    longest = [
        fits + 1 if word <= fits else fits // 2 + 2 for word, fits in zip(words, room, strict=True)
    ]
    table.update(size=size, widths=widths, longest=longest, tall=tall)
