"""The workspace's pictures that a document's Markdown shows. Nothing is ever fetched."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from callwright.errors import ToolError
from callwright.extras import library
from callwright.markup import Block, Span
from callwright.markup.links import TARGET
from callwright.toolkit.workspace import Workspace
from callwright.tools.documents.images import MAX_PIXELS

MAX_PICTURES = 100

_IMAGE = re.compile(r"!\[[^\[\]\n]{0,500}" + TARGET.pattern)
_REMOTE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:|//")
_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF")
_LONGEST_SIDE = 2400  # pixels, which is over 300 dpi on the page


def _addresses(markdown: str, target: Path) -> list[str]:
    if target.suffix.lower() not in (".pdf", ".docx"):
        return []
    found = dict.fromkeys(image[1] or image[2] for image in _IMAGE.finditer(markdown))
    local = [address for address in found if not _REMOTE.match(address)]
    if len(local) > MAX_PICTURES:
        raise ToolError(f"A document takes up to {MAX_PICTURES} pictures. Split it.")
    return local


def _places(address: str, target: Path, workspace: Workspace) -> Iterator[tuple[str, Path]]:
    """A path starts at the workspace, like all others, or else beside the document."""
    beside = Path(workspace.name(target)).parent
    for path in dict.fromkeys([address, unquote(address), str(beside / unquote(address))]):
        with suppress(ToolError):
            yield path, workspace.locate(path)


def paths(markdown: str, target: Path, workspace: Workspace) -> list[Path]:
    """Wherever the document's pictures are, or may be once an earlier call has made them."""
    addresses = _addresses(markdown, target)
    return [real for address in addresses for _, real in _places(address, target, workspace)]


class Pictures:
    def __init__(self, markdown: str, target: Path, workspace: Workspace) -> None:
        self._target, self._workspace = target, workspace
        self._read: dict[str, Block | None] = {}
        self.remarks: list[str] = []
        self._addresses = _addresses(markdown, target)
        # As callwright.markup spells an image out.
        either = "|".join(map(re.escape, self._addresses))
        self._shown = re.compile(rf'\[([^\[\]\n]{{0,500}})\] \(({either})\)(?: "[^"\n]*")?')

    def placed(self, blocks: list[Block]) -> list[Block]:
        """With a "picture" block for each image: data, width and height in points, and caption."""
        if not self._addresses:
            return blocks
        placed: list[Block] = []
        for block in blocks:
            if block["kind"] == "paragraph":
                placed += self._split(block["spans"])
                continue
            if block["kind"] == "list":
                block["items"] = [self.placed(item) for item in block["items"]]
            elif block["kind"] == "quote":
                block["blocks"] = self.placed(block["blocks"])
            cells = [block.get("spans", []), *(c for row in block.get("rows", ()) for c in row)]
            remark = "A picture in a table or a heading is printed as its address."
            if remark not in self.remarks and any(self._shown.search(_text(c)) for c in cells):
                self.remarks.append(remark)
            placed.append(block)
        return placed

    def _split(self, spans: list[Span]) -> Iterator[Block]:
        start, text = 0, _text(spans)
        for found in self._shown.finditer(text):
            if picture := self._picture(found[2]):
                yield from _paragraph(spans, start, found.start())
                caption = "".join(span["text"] for span in _cut(spans, *found.span(1)))
                yield picture | {"caption": caption}
                start = found.end()
        yield from _paragraph(spans, start, len(text)) if start else [_of(spans)]

    def _picture(self, address: str) -> Block | None:
        if address not in self._read:
            places = _places(address, self._target, self._workspace)
            path = next((path for path, real in places if real.is_file()), address)
            try:
                self._read[address] = _opened(self._workspace.read(path), path)
            except ToolError as error:
                self._read[address] = None
                self.remarks.append(f"A picture is missing, and its address is printed: {error}")
        return self._read[address]


def _text(spans: list[Span]) -> str:
    """Code is blanked out, as it shows no picture."""
    return "".join(
        "\0" * len(span["text"]) if "code" in span["styles"] else span["text"] for span in spans
    )


def _cut(spans: list[Span], start: int, end: int) -> Iterator[Span]:
    at = 0
    for span in spans:
        if text := span["text"][max(0, start - at) : max(0, end - at)]:
            yield span | {"text": text}
        at += len(span["text"])


def _of(spans: list[Span]) -> Block:
    return {"kind": "paragraph", "spans": spans}


def _paragraph(spans: list[Span], start: int, end: int) -> Iterator[Block]:
    text = _text(spans)[start:end]
    if text.strip():
        start += len(text) - len(text.lstrip())
        yield _of(list(_cut(spans, start, start + len(text.strip()))))


def _opened(data: bytes, name: str) -> Block:
    """Saved anew: upright, no larger than a page needs, and without a camera's metadata."""
    pillow = library("PIL.Image", "toolkit", "Putting pictures in a document")
    from PIL import ImageOps

    try:
        with pillow.open(io.BytesIO(data), formats=_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise pillow.DecompressionBombError
            kind = "JPEG" if image.format == "JPEG" else "PNG"
            upright = ImageOps.exif_transpose(image).convert("RGB" if kind == "JPEG" else "RGBA")
    except pillow.DecompressionBombError:
        raise ToolError(f"{name} has over {MAX_PIXELS // 10**6} megapixels.") from None
    except (OSError, ValueError, SyntaxError):
        raise ToolError(f"{name} is not a PNG, JPEG, WebP, BMP, GIF or TIFF picture.") from None
    width, height = upright.size
    upright.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    upright.info.clear()
    upright.save(saved := io.BytesIO(), kind, quality=90)
    size = {"width": width * 0.75, "height": height * 0.75}  # at 96 pixels to the inch
    return {"kind": "picture", "data": saved.getvalue(), **size}
