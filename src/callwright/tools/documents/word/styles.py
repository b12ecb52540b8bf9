"""How a run of Word text looks, once its styles are applied."""

from typing import NamedTuple
from xml.etree.ElementTree import Element

from callwright.tools.documents.office.package import integer

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_OFF = ("0", "false", "off")
# Set in both a paragraph's style and a character style, these cancel out.
_TOGGLES = ("vanish", "strike", "caps")
_KEPT = (*_TOGGLES, "dstrike", "vertAlign", "position", "color", "sz", "highlight", "shd", "rFonts")
_NAMES = {W + name: name for name in _KEPT}
_VALUES = {"shd": f"{W}fill", "rFonts": f"{W}ascii"}
_NO_FILL = ("", "auto", "none", "white", "ffffff")


def find(element: Element | None, path: str) -> Element | None:
    for step in path.split("/"):
        if element is None:
            break
        element = element.find(W + step)
    return element


def setting(element: Element | None, path: str) -> str:
    found = find(element, path)
    return "" if found is None else found.get(f"{W}val", "")


def is_on(element: Element | None, path: str) -> bool:
    found = find(element, path)
    return found is not None and found.get(f"{W}val") not in _OFF


def is_shaded(properties: Element | None) -> bool:
    shade = find(properties, "shd")
    return shade is not None and (
        shade.get(f"{W}fill", "").lower() not in _NO_FILL
        or shade.get(f"{W}val", "clear") not in ("clear", "nil")
    )


class Look(NamedTuple):
    hidden: bool
    white: bool  # with no shading of its own
    struck: bool
    rise: int
    shifted: int  # moved up or down by hand, which is also how text is lined up with a picture
    capitals: bool
    font: str


def _settings(properties: Element | None) -> dict[str, str]:
    return {
        name: each.get(_VALUES.get(name, f"{W}val"), "" if name in _VALUES else "1").lower()
        for each in (() if properties is None else properties)
        if (name := _NAMES.get(each.tag)) and (name != "rFonts" or each.get(f"{W}ascii"))
    }


class Styles:
    def __init__(self, styles: Element) -> None:
        self.by_id = {each.get(f"{W}styleId", ""): each for each in styles.findall(f"{W}style")}
        self._defaults = _settings(find(styles, "docDefaults/rPrDefault/rPr"))
        self._usual = next(
            (
                name
                for name, each in self.by_id.items()
                if each.get(f"{W}type") == "paragraph" and each.get(f"{W}default") in ("1", "true")
            ),
            "",
        )
        self._looks: dict[tuple[object, ...], Look] = {}

    def lineage(self, name: str) -> list[Element]:
        """The style, then those it is based on."""
        found: list[Element] = []
        while name and name in self.by_id and len(found) < 20:  # They can form a ring.
            found.append(self.by_id[name])
            name = setting(found[-1], "basedOn")
        return found

    def look(self, properties: Element | None, paragraph_style: str, table_style: str) -> Look:
        own = _settings(properties)
        names = (table_style, paragraph_style or self._usual, setting(properties, "rStyle"))
        key = (*names, *own.items())
        if key not in self._looks:
            self._looks[key] = _look(self._inherited(names) | own)
        return self._looks[key]

    def _inherited(self, names: tuple[str, ...]) -> dict[str, str]:
        settings: dict[str, str] = {}
        for name in names:
            layer: dict[str, str] = {}
            for style in self.lineage(name):
                layer = _settings(find(style, "rPr")) | layer
            for toggle in layer.keys() & settings.keys() & set(_TOGGLES):
                layer[toggle] = str(int((layer[toggle] in _OFF) != (settings[toggle] in _OFF)))
            settings |= layer
        return self._defaults | settings


def _look(settings: dict[str, str]) -> Look:
    def on(name: str) -> bool:
        return settings.get(name, "0") not in _OFF

    bare = settings.get("shd", "") in _NO_FILL and settings.get("highlight", "") in _NO_FILL
    size, shift = settings.get("sz", ""), integer(settings.get("position"))  # in half points
    return Look(
        hidden=on("vanish") or size in ("1", "2"),
        white=bare and settings.get("color") == "ffffff",
        struck=on("strike") or on("dstrike"),
        rise={"superscript": 1, "subscript": -1}.get(settings.get("vertAlign", ""), 0),
        shifted=shift if abs(shift) >= 6 else 0,
        capitals=on("caps"),
        font=settings.get("rFonts", ""),
    )
