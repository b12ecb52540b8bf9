"""What the readers of numbers and of dates share."""

import unicodedata
from dataclasses import dataclass

from callwright.toolkit.tables.figures import SIMPLIFIED
from callwright.toolkit.tables.sql import literal


@dataclass
class Reading:
    sql: str
    type: str = "VARCHAR"
    unit: str = ""
    # If it could not be settled: the "cause", and a whole "message". It then stays as written.
    doubt: dict[str, str] | None = None


class Doubt(Exception):
    """A cause and a remedy. In the remedy, TEXT stands for the column as it was written."""


def narrowed(cell: str, values: list[str]) -> tuple[str, set[str]]:
    """SQL that turns the column's odd forms into plain ones, and the characters then left."""
    seen = set("".join(values))
    if seen & set("０１２３４５６７８９"):
        seen |= set("０１２３４５６７８９")
    forms = {c: unicodedata.normalize("NFKC", c).replace("−", "-").replace("–", "-") for c in seen}
    forms = {c: form.translate(SIMPLIFIED) for c, form in forms.items()}
    forms |= {c: c for c in seen if unicodedata.category(c) == "Sc"}  # A currency only goes.
    for odd in sorted(c for c in seen if forms[c] != c):
        cell = f"replace({cell}, {literal(odd)}, {literal(forms[odd])})"
    return cell, set("".join(forms.values()))


def odd_one(value: str, among: str, remedy: str) -> Doubt:
    return Doubt(f"it holds {value[:60]!r} among {among}", f"Correct the file, or {remedy}")
