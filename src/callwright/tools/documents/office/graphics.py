"""Pictures, charts and embedded objects, which Word and PowerPoint store in the same way."""

from collections.abc import Callable
from xml.etree.ElementTree import Element, ParseError

from callwright.tools.documents.marks import mark
from callwright.tools.documents.office.charts import chart, diagram
from callwright.tools.documents.office.package import Part, R, attribute, child, tag


def description(properties: Element | None) -> str:
    """The alternative text."""
    return attribute(properties, "descr") or attribute(properties, "title")


def is_hidden(properties: Element | None) -> bool:
    return attribute(properties, "hidden") in ("1", "true")


def linked_graphic(element: Element, part: Part, about: str) -> str:
    """A chart or SmartArt, from the element that links to it."""
    is_chart = tag(element) == "chart"
    target = part.linked(element.get(f"{R}id" if is_chart else f"{R}dm"))
    try:
        model = target.xml if target else Element("absent")
    except ParseError:  # Office shows the rest of the file too.
        return mark("chart" if is_chart else "diagram", "damaged")
    return (chart if is_chart else diagram)(model, about)


def embedded(program: str) -> str:
    if program.startswith("Equation"):
        return mark("equation", "an embedded object, not read")
    return mark("embedded object", program)


def alternative(element: Element, read: Callable[[Element], str]) -> str:
    """Newer content comes with a second copy for older programs. Only one is shown."""
    for name in ("Choice", "Fallback"):
        if (version := child(element, name)) is not None and (text := read(version)).strip():
            return text
    return ""
