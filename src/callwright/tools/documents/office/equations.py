"""Office's equations, written on one line as a person would type them."""

import re
import unicodedata
from collections.abc import Callable
from xml.etree.ElementTree import Element

from callwright.tools.documents.marks import lowered, raised
from callwright.tools.documents.office.package import child, tag

_VALUE = "{http://schemas.openxmlformats.org/officeDocument/2006/math}val"
_OFF = ("0", "off", "false")
_END = "\x1a"  # after a fraction or a script, to keep it apart from a term that follows


def equation(element: Element, run_text: Callable[[Element], str]) -> str:
    """`run_text` reads one run, whose formatting differs between Word and PowerPoint."""
    text = re.sub(f"{_END}+(?=[\\w(√])", " ", _linear(element, run_text)).replace(_END, "")
    # PowerPoint stores an italic x as the mathematical letter, which no search would find.
    return re.sub("[ℎ\U0001d400-\U0001d7ff]", lambda m: unicodedata.normalize("NFKC", m[0]), text)


def _grouped(text: str) -> str:
    if re.fullmatch(r"[\d.]+|\w[₀-₉]*|\([^()]*\)", text):
        return text
    return f"({text})"


def _linear(element: Element, run_text: Callable[[Element], str]) -> str:
    kind = tag(element)
    if kind == "r":
        return run_text(element)
    if kind.endswith("Pr") or kind in ("del", "moveFrom"):
        return ""

    def every(name: str) -> list[str]:
        return [_linear(each, run_text).rstrip(_END) for each in element if tag(each) == name]

    def part(name: str) -> str:
        return "".join(every(name))

    def option(name: str, default: str = "") -> str:
        found = child(element, f"{kind}Pr", name)
        return default if found is None else found.get(_VALUE, "")

    def scripts() -> str:
        return lowered(part("sub")) + raised(part("sup"))

    match kind:
        case "f" if option("type") == "noBar":
            return f"{_grouped(part('num'))} over {_grouped(part('den'))}{_END}"
        case "f":
            return f"{_grouped(part('num'))}/{_grouped(part('den'))}{_END}"
        case "sSup" | "sSub" | "sSubSup":
            base = part("e")
            return (_grouped(base) if re.search(r"[-+−/^]", base) else base) + scripts() + _END
        case "sPre":
            return f"{scripts()} {part('e')}"
        case "rad":
            degree, base = part("deg"), part("e")
            return f"root({degree}, {base})" if degree else f"√{_grouped(base)}{_END}"
        case "nary":
            return f"{option('chr', '∫')}{scripts()} {_grouped(part('e'))}{_END}"
        case "d":
            inner = option("sepChr", "|").join(every("e"))
            return option("begChr", "(") + inner + option("endChr", ")")
        case "func":
            name, argument = part("fName"), part("e")
            return name + (argument if re.fullmatch(r"\([^()]*\)", argument) else f"({argument})")
        case "limLow":
            return part("e") + lowered(part("lim"), touching=True)
        case "limUpp":
            return part("e") + raised(part("lim"), touching=True)
        case "m":
            return f"[{'; '.join(every('mr'))}]"
        case "mr":
            return ", ".join(every("e"))
        case "eqArr":
            return "; ".join(every("e")).replace("&", "")
        case "oMathPara":
            return "\n".join(every("oMath"))
        case "acc":
            return _grouped(part("e")) + option("chr", "\u0302")
        case "bar":
            return f"{'overline' if option('pos') == 'top' else 'underline'}({part('e')})"
        case "phant" if option("show") in _OFF:
            return ""
    text = ""
    for each in element:
        more = _linear(each, run_text)
        if tag(each) == "f" and text.rstrip(_END)[-1:].isalnum():
            more = f" {more}"  # 3 and a half is not 31/2.
        text += more
    return text
