"""The paragraphs and tables in a slide's shapes."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from callwright.tools.documents import marks, symbols
from callwright.tools.documents.office import graphics
from callwright.tools.documents.office.equations import equation
from callwright.tools.documents.office.numerals import spelt
from callwright.tools.documents.office.package import attribute, child, integer, tag

_FORMS = {"alphaLc": "lowerLetter", "alphaUc": "upperLetter", "romanLc": "lowerRoman"}
_FORMS |= {"romanUc": "upperRoman", "circleNum": "decimalEnclosedCircle", "ea1": "chineseCounting"}
_PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}."}


def paragraphs(body: Element | None, inherited: Sequence[Element | None] = ()) -> str:
    """`inherited` holds the list styles of the layout and the master, nearest first."""
    lines = []
    counts: dict[int, tuple[dict[str, str], int]] = {}
    styles = (child(body, "lstStyle"), *inherited)
    for paragraph in () if body is None else body.iterfind("{*}p"):
        own = child(paragraph, "pPr")
        depth = max(0, min(integer(attribute(own, "lvl")), 8))
        levels = (own, *(child(style, f"lvl{depth + 1}pPr") for style in styles))
        text = marks.spelt_out(_inline(paragraph, [child(each, "defRPr") for each in levels[1:]]))
        if not text.strip():
            continue
        bullet = _nearest(levels, "buNone", "buChar", "buBlip", "buAutoNum")
        scheme, count = counts.get(depth, ({}, 0))
        counts = {at: each for at, each in counts.items() if at < depth}
        if bullet is None or tag(bullet) == "buNone":
            label = ""
        elif tag(bullet) == "buAutoNum":
            count = count + 1 if scheme == bullet.attrib else integer(bullet.get("startAt"), 1)
            counts[depth] = bullet.attrib, count
            label = _number(count, bullet.get("type", "")) + " "
        else:
            font = attribute(_nearest(levels, "buFont"), "typeface")
            label = symbols.bullet(bullet.get("char", ""), font) + " "
        lines.append("  " * depth + label + text.strip())
    return "\n".join(lines)


def _nearest(holders: Sequence[Element | None], *names: str) -> Element | None:
    present = (holder for holder in holders if holder is not None)
    return next((each for holder in present for each in holder if tag(each) in names), None)


def _number(count: int, scheme: str) -> str:
    form = next((form for start, form in _FORMS.items() if scheme.startswith(start)), "decimal")
    around = next((each for end, each in _PUNCTUATION.items() if scheme.endswith(end)), "{}")
    return around.format(spelt(count, form))


def _inline(element: Element, defaults: Sequence[Element | None]) -> str:
    match tag(element):
        case "r" | "fld":
            return _run(element, defaults)
        case "br":
            return "\n"
        case "oMath" | "oMathPara":
            return equation(element, lambda run: _run(run, ()))
        case "AlternateContent":
            return graphics.alternative(element, lambda each: _inline(each, defaults))
    return "".join(_inline(each, defaults) for each in element)


def _run(run: Element, defaults: Sequence[Element | None]) -> str:
    looks = [each for each in (child(run, "rPr"), *defaults) if each is not None]

    def setting(name: str) -> str:
        return next((each.attrib[name] for each in looks if name in each.attrib), "")

    text = re.sub("_x000[ABD]_", "\n", run.findtext("{*}t") or "")
    text = symbols.shown(text, attribute(_nearest(looks, "sym"), "typeface"), private_only=True)
    text = symbols.shown(text, attribute(_nearest(looks, "latin"), "typeface"))
    fill = _nearest(looks, "noFill", "solidFill", "gradFill")
    clear = fill is not None and (
        tag(fill) == "noFill" or attribute(fill.find("*/{*}alpha"), "val") in ("0", "0%")
    )
    outlined = child(_nearest(looks, "ln"), "solidFill") is not None
    return marks.styled(
        text.upper() if setting("cap") == "all" else text,
        unseen=(clear and not outlined) or 0 < integer(setting("sz")) <= 100,
        struck=setting("strike") in ("sngStrike", "dblStrike"),
        rise=integer(setting("baseline")),
    )


def table(element: Element) -> str:
    lines = []
    above: dict[int, str] = {}
    for row in element.iterfind("{*}tr"):
        cells: list[str | None] = []
        for column, cell in enumerate(row.iterfind("{*}tc")):
            text = paragraphs(child(cell, "txBody"))
            if cell.get("hMerge") in ("1", "true"):
                cells.append(marks.hidden(text) or None)
            elif cell.get("vMerge") in ("1", "true"):
                cells.append(f"{marks.merged(above.get(column, ''))} {marks.hidden(text)}".strip())
            else:
                above[column] = text
                cells.append(text)
        lines.append(marks.table_row(cells))
    return "\n".join(lines)
