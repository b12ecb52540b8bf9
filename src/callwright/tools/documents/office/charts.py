"""Charts and SmartArt, from the data that Office keeps beside the drawing."""

import datetime
import re
from collections import defaultdict
from xml.etree.ElementTree import Element

from callwright.tools.documents.marks import mark, table_row
from callwright.tools.documents.office.package import attribute, child, integer, tag

_MAX_SERIES = 255  # Office's own limit


def _words(element: Element | None) -> str:
    if element is None:
        return ""
    lines = element.findall(".//{*}p") or element.findall(".//{*}v")
    texts = ((each.text or "" for each in line.iter() if tag(each) in ("t", "v")) for line in lines)
    return " ".join(" ".join(map("".join, texts)).split())


def chart(space: Element, description: str) -> str:
    """Its title, then a table with a column for each series."""
    titles = [_words(child(space, "chart", "title")), description]
    axes = filter(None, map(_words, space.iterfind(".//{*}plotArea/*/{*}title")))
    titles += [f"axis: {axis}" for axis in axes]
    epoch = child(space, "date1904")
    from_1904 = epoch is not None and epoch.get("val", "1") in ("1", "true")
    # Series with the same labels share a table.
    tables: dict[tuple[tuple[int, str], ...], list[tuple[str, dict[int, str]]]] = defaultdict(list)
    data = {each.get("id"): each for each in space.iterfind("{*}chartData/{*}data")}
    for series in (space.findall(".//{*}ser") or space.findall(".//{*}series"))[:_MAX_SERIES]:
        source = data.get(attribute(child(series, "dataId"), "val"), series)
        found = {tag(each): each for each in source}
        labels, values = (
            next((_points(found[name], from_1904) for name in names if name in found), {})
            for names in (("cat", "xVal", "strDim"), ("val", "yVal", "numDim"))
        )
        columns = tables[tuple(labels.items())]
        columns.append((_words(child(series, "tx")), values))
        if sizes := "bubbleSize" in found and _points(found["bubbleSize"], from_1904):
            columns.append(("size", sizes))
    lines = [mark("chart", "; ".join(filter(None, titles)))]
    for pairs, columns in tables.items():
        labels = dict(pairs)
        lines.append(table_row(["", *(name for name, _ in columns)]))
        for at in sorted(set(labels).union(*(values for _, values in columns))):
            lines.append(table_row([labels.get(at, ""), *(v.get(at, "") for _, v in columns)]))
    return "\n".join(lines)


def _points(source: Element, from_1904: bool) -> dict[int, str]:
    form = source.findtext(".//{*}formatCode") or ""
    points: dict[int, str] = {}
    for level in source.findall(".//{*}lvl") or [source]:
        own = {
            integer(point.get("idx")): _value("".join(point.itertext()).strip(), form, from_1904)
            for point in level.iterfind(".//{*}pt")
        }
        if not points:
            points = own
            continue
        group = ""  # An outer label, such as a year over quarters, holds until the next one.
        for at in sorted(points):
            group = own.get(at, group)
            points[at] = f"{group} {points[at]}".strip()
    return points


def _value(text: str, form: str, from_1904: bool) -> str:
    if not form:
        return text
    codes = re.sub(r'"[^"]*"|\[[^\]]*\]|\\.', "", form[:255]).lower()
    try:
        number = float(text)
        if re.search("[yd]|h.*m", codes):
            first = datetime.datetime(1904, 1, 1) if from_1904 else datetime.datetime(1899, 12, 30)
            moment = str(first + datetime.timedelta(seconds=round(number * 86400)))
            return moment.removesuffix(" 00:00:00").removeprefix("1899-12-30 ")
    except (ValueError, OverflowError):
        return text
    return f"{number * 100:.13g}%" if "%" in codes else f"{number:.15g}"


def diagram(model: Element, description: str) -> str:
    """SmartArt as the outline that its author typed."""
    points = model.iterfind("{*}ptLst/{*}pt")
    texts = {point.get("modelId"): _words(child(point, "t")) for point in points}
    links = [c for c in model.iterfind("{*}cxnLst/{*}cxn") if c.get("type", "parOf") == "parOf"]
    below = defaultdict(list)
    for link in sorted(links, key=lambda link: integer(link.get("srcOrd"))):
        below[link.get("srcId")].append(link.get("destId"))
    inner = {link.get("destId") for link in links}
    lines = [mark("diagram", description)]
    waiting = [(point, 0) for point in sorted(texts, key=inner.__contains__)][::-1]
    while waiting:
        point, depth = waiting.pop()
        if point in texts:
            if text := texts.pop(point):
                lines.append(f"{'  ' * min(depth, 9)}- {text}")
            waiting += [(each, depth + bool(text)) for each in reversed(below[point])]
    return "\n".join(lines)
