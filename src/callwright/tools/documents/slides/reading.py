"""PowerPoint files as Markdown."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element

from callwright.tools.documents import marks
from callwright.tools.documents.limits import check_length
from callwright.tools.documents.office import graphics
from callwright.tools.documents.office.opening import opening
from callwright.tools.documents.office.package import (
    Part,
    R,
    attribute,
    child,
    integer,
    main_part,
    tag,
)
from callwright.tools.documents.slides.text import paragraphs, table

SUFFIXES = (".pptx", ".pptm", ".ppsx", ".ppsm", ".potx", ".potm")
_OFF = ("0", "false")
_SHAPES = ("sp", "pic", "grpSp", "graphicFrame", "cxnSp")
_MARGINS = ("dt", "ftr", "sldNum", "hdr")
_MAX_CUTS = 30

Box = tuple[int, int, int, int]  # left, top, right, bottom


class _Block(NamedTuple):
    box: Box
    text: str
    is_title: bool


def read(data: bytes, name: str) -> list[str]:
    """One text for each slide."""
    with opening(data, name, ".pptx"):
        main = main_part(data, "ppt/presentation.xml", "presentation")
        size = child(main.xml, "sldSz")
        area = (0, 0, integer(attribute(size, "cx"), 10**9), integer(attribute(size, "cy"), 10**9))
        people = main.related("commentAuthors", "authors")
        authors = {each.get("id"): each.get("name") for part in people for each in part.xml}
        pages, length = [], 0
        for entry in main.xml.iterfind("{*}sldIdLst/{*}sldId"):
            slide = main.linked(entry.get(f"{R}id"))
            pages.append(_page(slide, area, authors) if slide else "[Missing from the file]")
            length += len(pages[-1])
            check_length(length, name)
    return pages or [""]


def _page(slide: Part, area: Box, authors: dict[str | None, str | None]) -> str:
    layouts = slide.related("slideLayout")[:1]
    templates = layouts + [each for one in layouts for each in one.related("slideMaster")[:1]]
    texts = ["[Hidden slide]" if slide.xml.get("show") in _OFF else ""]
    texts.append(_Shapes(slide, templates).text(child(slide.xml, "cSld", "spTree"), area))
    if not texts[-1] and child(slide.xml, "cSld", "bg", "bgPr", "blipFill") is not None:
        texts.append(marks.mark("picture"))
    for upper, template in zip([slide, *templates], templates, strict=False):
        if upper.xml.get("showMasterSp") in _OFF:
            break
        shapes = _Shapes(template, [], only_fixed_text=True)
        texts.append(shapes.text(child(template.xml, "cSld", "spTree"), area))
    notes = [
        paragraphs(child(shape, "txBody"))
        for shape in slide.related_xml("notesSlide").iterfind(".//{*}sp")
        if attribute(_placeholder(shape), "type") not in _MARGINS
    ]
    comments = [
        f"{authors.get(comment.get('authorId')) or 'Unknown'}: {text}"
        for part in slide.related("comments")
        for comment in part.xml.iter()
        if tag(comment) in ("cm", "reply")
        and (text := comment.findtext("{*}text") or paragraphs(child(comment, "txBody")))
    ]
    for title, lines in (("Speaker notes", notes), ("Comments", comments)):
        if any(lines):
            texts += [f"\n[{title}]", *lines]
    return "\n".join(filter(None, texts)).strip()


def _placeholder(shape: Element) -> Element | None:
    return child(shape[0], "nvPr", "ph") if len(shape) else None


def _role(placeholder: Element) -> str:
    kind = placeholder.get("type", "")
    return "title" if kind in ("title", "ctrTitle") else kind if kind in _MARGINS else "body"


def _box(shape: Element) -> Box | None:
    frame = shape.find("{*}xfrm")
    frame = shape.find("*/{*}xfrm") if frame is None else frame
    if frame is None or child(frame, "off") is None:
        return None
    left, top = (integer(attribute(child(frame, "off"), name)) for name in "xy")
    width, height = (integer(attribute(child(frame, "ext"), name)) for name in ("cx", "cy"))
    return left, top, left + width, top + height


class _Shapes:
    def __init__(self, part: Part, templates: list[Part], only_fixed_text: bool = False) -> None:
        self._part, self._templates, self._only_fixed_text = part, templates, only_fixed_text

    def text(self, group: Element | None, area: Box | None = None) -> str:
        """The title, then the rest in reading order. What lies outside `area` is not shown."""
        blocks = [] if group is None else list(self._blocks(group, area))
        titles = [block for block in blocks if block.is_title]
        others = _in_order([block for block in blocks if not block.is_title])
        return "\n".join(block.text for block in titles + others)

    def _blocks(self, group: Element, area: Box | None) -> Iterator[_Block]:
        for shape in group:
            if tag(shape) == "AlternateContent":
                versions = (list(self._blocks(each, area)) for each in shape)
                yield from next(filter(None, versions), [])
            if tag(shape) not in _SHAPES or not len(shape):
                continue
            placeholder = _placeholder(shape)
            if self._only_fixed_text and (placeholder is not None or tag(shape) == "pic"):
                continue
            role = "" if placeholder is None else _role(placeholder)
            models = [] if placeholder is None else list(self._models(placeholder))
            properties = child(shape[0], "cNvPr")
            if not (text := self._content(shape, role, models, graphics.description(properties))):
                continue
            box = next(filter(None, map(_box, (shape, *models))), (0, 0, 0, 0))
            outside = area and (min(box[2:]) < 0 or box[0] > area[2] or box[1] > area[3])
            unseen = outside or graphics.is_hidden(properties)
            if self._only_fixed_text and (unseen or text == "‹#›"):  # the slide number's stand-in
                continue
            if unseen:
                text = marks.hidden(text)
            elif role == "title":
                text = "# " + text.replace("\n", " ")
            yield _Block(box, text, role == "title")

    def _models(self, placeholder: Element) -> Iterator[Element]:
        """The shapes of the layout and the master that a placeholder takes after."""
        for template in self._templates:
            for shape in template.xml.iterfind("{*}cSld/{*}spTree/{*}sp"):
                if (other := _placeholder(shape)) is None:
                    continue
                if tag(template.xml) == "sldMaster":
                    matches = _role(other) == _role(placeholder)
                else:
                    matches = other.get("idx", "0") == placeholder.get("idx", "0")
                if matches:
                    yield shape
                    break

    def _content(self, shape: Element, role: str, models: list[Element], about: str) -> str:
        match tag(shape):
            case "grpSp":
                return self.text(shape)
            case "pic":
                media = {tag(each) for each in shape[0].iter()} & {"videoFile", "audioFile"}
                return marks.mark(min(media).removesuffix("File") if media else "picture", about)
            case "graphicFrame":
                for element in shape.iter():
                    if tag(element) == "tbl":
                        return f"\n{table(element)}\n"
                    if tag(element) in ("chart", "relIds"):
                        return graphics.linked_graphic(element, self._part, about) + "\n"
                    if tag(element) == "oleObj":
                        return graphics.embedded(element.get("progId", ""))
                return marks.mark("embedded object", about)
        styles = [child(model, "txBody", "lstStyle") for model in models]
        styles += [child(each.xml, "txStyles", f"{role}Style") for each in self._templates]
        text = paragraphs(child(shape, "txBody"), styles)
        filled = child(shape, "spPr", "blipFill") is not None and not self._only_fixed_text
        return text or (marks.mark("picture", about) if filled else "")


def _in_order(blocks: list[_Block], cuts: int = _MAX_CUTS) -> list[_Block]:
    """Parted again and again at the widest gaps, so that what stands together stays together."""
    choices = []
    for axis in (0, 1) if len(blocks) > 1 and cuts else ():
        ordered = sorted(blocks, key=lambda block: block.box[axis])
        reach, gaps = ordered[0].box[axis + 2], {}
        for at, block in enumerate(ordered[1:], 1):
            gaps[at] = block.box[axis] - reach
            reach = max(reach, block.box[axis + 2])
        choices.append((max(gaps.values()), axis, ordered, gaps))
    if len(choices) == 2 and _are_rows(blocks):
        choices = choices[1:]
    widest, _, ordered, gaps = max(choices, default=(-1, 0, [], {}), key=lambda each: each[:2])
    if widest < 0:
        return sorted(blocks, key=lambda block: (block.box[1], block.box[0]))
    edges = [0, *(at for at, gap in gaps.items() if gap >= widest * 0.9), len(ordered)]
    parts = (ordered[start:end] for start, end in pairwise(edges))
    return [block for part in parts for block in _in_order(part, cuts - 1)]


def _are_rows(blocks: list[_Block]) -> bool:
    """Labels with a figure beside each are read across, however far apart the columns are."""
    left = min(block.box[0] for block in blocks)
    first = [block for block in blocks if block.box[0] == left]
    tops = {block.box[1] for block in first}
    rest = [block for block in blocks if block.box[0] != left]
    figures = all(any(map(str.isdigit, b.text)) and len(b.text) < 30 for b in rest)
    return len(first) > 1 and figures and {block.box[1] for block in rest} == tops
