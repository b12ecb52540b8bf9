"""What lies over the cells of an .xlsx sheet: comments, pictures, charts and text boxes."""

from xml.etree.ElementTree import Element, ParseError

from callwright.tools.documents.office.package import tag
from callwright.tools.documents.workbooks.grid import Grid
from callwright.tools.documents.workbooks.package import (
    Package,
    is_on,
    link_id,
    place,
    text_of,
    unescaped,
)

_SLIPS = (ParseError, LookupError, ValueError)


def add(grid: Grid, package: Package, sheet: str, workbook: str) -> None:
    """One that is damaged is still marked, and never hides the cells."""
    try:
        _comments(grid, package, sheet, workbook)
    except _SLIPS:
        grid.note(0, 0, "comment", "(damaged)")
    try:
        for path in package.linked(sheet, "drawing"):
            _drawing(grid, package, path)
    except _SLIPS:
        grid.note(0, 0, "picture", "(damaged)")


def _comments(grid: Grid, package: Package, sheet: str, workbook: str) -> None:
    threads = set()
    for path in package.linked(sheet, "threadedComment"):
        people = [one for to in package.linked(workbook, "person") for one in package.tree(to)]
        names = {person.get("id"): person.get("displayName", "") for person in people}
        for comment in package.tree(path).iterfind("{*}threadedComment[@ref]"):
            threads.add(at := place(comment.attrib["ref"]))
            text = unescaped(comment.findtext("{*}text", ""))
            grid.comment(*at, names.get(comment.get("personId"), ""), text)
    for path in package.linked(sheet, "comments"):
        root = package.tree(path)
        authors = {str(n): one.text or "" for n, one in enumerate(root.iterfind("*/{*}author"))}
        for comment in root.iterfind("*/{*}comment"):
            at, body = place(comment.attrib["ref"].partition(":")[0]), comment.find("{*}text")
            # Each thread has a copy here, for older programs.
            if at not in threads and body is not None:
                grid.comment(*at, authors.get(comment.get("authorId", ""), ""), text_of(body))


def _drawing(grid: Grid, package: Package, path: str) -> None:
    links, root = package.links(path), package.tree(path)
    for parent in root.findall(".//{*}Fallback/.."):  # A second copy, for older programs.
        del parent[1:]
    for anchor in root:
        row, column = (int(anchor.findtext(f".//{{*}}from/{{*}}{n}") or 0) for n in ("row", "col"))
        row, column = max(row, 0), max(column, 0)
        for shape in anchor.iter():
            if tag(shape) not in ("pic", "sp", "graphicFrame"):
                continue
            about = shape.find(".//{*}cNvPr")
            said = {} if about is None else about.attrib
            hidden = " (hidden)" if is_on(said.get("hidden")) else ""
            if tag(shape) == "sp":
                if text := _paragraphs(shape):
                    grid.note(row, column, f"text box{hidden}", text)
            elif (chart := shape.find(".//{*}chart")) is not None:
                title = package.tree(links[link_id(chart)][1]).find("{*}chart/{*}title")
                text = "" if title is None else _paragraphs(title) or title.findtext(".//{*}v", "")
                grid.note(row, column, f"chart{hidden}", text)
            else:
                grid.note(row, column, f"picture{hidden}", said.get("descr", ""))


def _paragraphs(holder: Element) -> str:
    return " ".join(
        "".join(" " if tag(n) == "br" else n.text or "" for n in p.iter() if tag(n) in ("t", "br"))
        for p in holder.iterfind(".//{*}p")
    ).strip()
