"""Word's fields. Most store what they show as text; form controls and a few others do not."""

import re
from xml.etree.ElementTree import Element

from callwright.tools.documents import symbols
from callwright.tools.documents.marks import mark
from callwright.tools.documents.office.package import integer
from callwright.tools.documents.word.styles import W, find, is_on, setting


class Fields:
    """Follows the fields of one paragraph, which nest."""

    def __init__(self) -> None:
        self._codes: list[str | None] = []  # None once a field's result has begun

    @property
    def in_code(self) -> bool:
        return any(code is not None for code in self._codes)

    def code(self, text: str) -> None:
        if self._codes and self._codes[-1] is not None:
            self._codes[-1] += text

    def step(self, element: Element) -> str:
        """What shows at a field's beginning, middle or end."""
        kind = element.get(f"{W}fldCharType")
        if kind == "begin":
            self._codes.append("")
            return _control(find(element, "ffData"))
        code = self._codes.pop() if self._codes else None
        if kind == "separate":
            self._codes.append(None)
        return _drawn_from(code.strip()) if code and kind == "end" else ""


def _control(form: Element | None) -> str:
    if (box := find(form, "checkBox")) is not None:
        return symbols.box(is_on(box, "default" if find(box, "checked") is None else "checked"))
    if (menu := find(form, "ddList")) is not None:
        at = integer(setting(menu, "result") or setting(menu, "default"))
        entries = menu.findall(f"{W}listEntry")[at : at + 1]
        return "".join(entry.get(f"{W}val", "") for entry in entries)
    return ""


def _drawn_from(code: str) -> str:
    if found := re.match(r"(?i)MACROBUTTON\s+\S+\s+(.*)", code):
        return found[1]
    if found := re.match(r'(?i)SYMBOL\s+(\d{2,4})\b(?:.*?\\f\s*"([^"]*)")?', code):
        return symbols.shown(chr(max(int(found[1]), 32)), found[2] or "")
    if found := re.match(r"(?i)EQ\s+(.*)", code):
        return mark("equation", re.sub(r"(?i)\\f\((\w+),(\w+)\)", r"\1/\2", found[1]))
    return ""
