"""The plain notation for what a reader sees besides the letters, and for what they do not see."""

import re
from collections.abc import Iterable

# A style may change in the middle of a word. So each stretch is first put between control
# characters, which no document's text holds, and `spelt_out` joins the stretches that touch.
_HIDDEN, _STRUCK, _RAISED, _LOWERED = "\x01\x02", "\x03\x04", "\x05\x06", "\x0e\x0f"
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_RAISED_BY_CUSTOM = re.compile(r"st|nd|rd|th|[®™©°′″*†‡]+|\[[\d,\s–-]+\]")


def styled(text: str, *, unseen: bool = False, struck: bool = False, rise: int = 0) -> str:
    for wanted, ends in (
        (rise, _RAISED if rise > 0 else _LOWERED),
        (struck, _STRUCK),
        (unseen, _HIDDEN),
    ):
        if wanted and text:
            text = ends[0] + text + ends[1]
    return text


def spelt_out(text: str) -> str:
    """A paragraph of `styled` stretches, in the notation that the model gets."""
    if text.isprintable():
        return text
    for start, end in map(tuple, (_HIDDEN, _STRUCK, _RAISED, _LOWERED)):
        text = text.replace(end + start, "")

    def spell(found: re.Match[str]) -> str:
        kind, inner = found[1], spelt_out(found[2])
        core = inner.strip()
        if not core:
            return inner
        before, _, after = inner.partition(core)
        touching = not after and found.string[found.end() : found.end() + 1].isalnum()
        if kind in _HIDDEN:
            core = hidden(core)
        elif kind in _STRUCK:
            core = f"~~{core}~~"
        else:
            core = (raised if kind in _RAISED else lowered)(core, touching)
        return before + core + after

    for start, end in map(tuple, (_HIDDEN, _STRUCK, _RAISED, _LOWERED)):
        text = re.sub(f"({start})([^{end}]*){end}", spell, text)
    return text


def hidden(text: str) -> str:
    """Its own brackets become round, so that hidden text cannot end its mark early."""
    core = text.strip().replace("[", "(").replace("]", ")")
    return f"[hidden: {core}]" if core else ""


def raised(text: str, touching: bool = False) -> str:
    """`touching` says that a letter or digit follows, which must not seem raised too."""
    if not text or _RAISED_BY_CUSTOM.fullmatch(text):
        return text
    return f"^{text}" if not touching and re.fullmatch(r"[-−]?\d+|\w", text) else f"^({text})"


def lowered(text: str, touching: bool = False) -> str:
    if not text or (text.isascii() and text.isdigit()):
        return text.translate(_SUBSCRIPTS)
    return f"_{text}" if len(text) == 1 and not touching else f"_({text})"


def mark(kind: str, description: str = "") -> str:
    description = " ".join(description.split())
    return f"[{kind}: {description}]" if description else f"[{kind}]"


def table_row(cells: Iterable[str | None]) -> str:
    """None stands for a column that the cell on its left reaches over."""
    return "|" + "".join(" |" if cell is None else f" {_in_cell(cell)} |" for cell in cells)


def _in_cell(text: str) -> str:
    return text.strip("\n").replace("\n", "<br>").replace("|", "\\|")


def merged(above: str) -> str:
    """For a cell that is the lower part of the one above it."""
    text = above.strip()
    if len(text) > 100:  # Cut short, it could lose the end of a mark.
        return "(merged with the cell above)"
    return f"{text} (merged)" if text else ""
