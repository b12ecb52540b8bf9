"""An order whose figure changes in one case, as in "Charge 50; if it is late, 100".

It asks for neither both nor the second alone, and those are what a list tends to have.
"""

import re

from callwright.capabilities.guided.grounding import CHINESE
from callwright.capabilities.guided.marks import STOP, marks_in
from callwright.capabilities.guided.restating import restated

_FIGURE = r"(?<![A-Za-z\d])[$£€]?\d[\d,.]{0,15}"
_STATEMENT = re.compile(r"[^\s.;!。；](?:[^.;!。；]|\.\d)*")
_A_FIGURE = re.compile(
    rf"(?i)(?:then )?(?:make it |(?P<verb>[a-z]+) (?:(?:him|her|them|it) )?)?{_FIGURE}"
    r"(?: (?!more|extra)[a-z]+)?"
)
_A_FIGURE_ZH = re.compile(
    rf"[就则]?(?:改[成为]?)?(?P<verb>[^\W\d再加另多]?)[他她]? ?{_FIGURE} ?[\u4e00-\u9fff]?钱?"
)
_ANY_ORDER = r"(?!check|look|find|see|get|read|show|wh|how)[a-z]+(?= [^?]*\Z)"
_ANY_ORDER_ZH = r"\A(?!.*[查看是吗？])\D*(?:[A-Za-z]+\d+)?"
_AS_AN_ASIDE = re.compile(
    rf"(?i){_FIGURE}[^.;]{{0,60}}(?: or | \((?:or )?){_FIGURE}(?: \w+)?,? if "
)
_AS_A_RULE = re.compile(rf"(?:正常|平时|一般|默认)(\w){_FIGURE}\w?[，；,]\w{{1,8}}\1{_FIGURE}")


def changes_a_figure(request: str) -> bool:
    text = restated(request)
    marks = marks_in(text, may_quote=True)
    if len(marks) != 1:
        return not marks and bool(_AS_A_RULE.search(text))
    if _AS_AN_ASIDE.search(text):
        return True
    order = "".join(_STATEMENT.findall(text[: marks[0].start])[-1:])
    after = STOP.split(text[marks[0].end :])[0].strip(" ,，")
    if not CHINESE.search(order) and (found := _A_FIGURE.fullmatch(after)):
        verb = found["verb"] or _ANY_ORDER
        opening = rf"(?i)\A(?:please )?{verb}\b(?!.* (?:is|are|has|was) ).*"
    elif found := _A_FIGURE_ZH.fullmatch(after):
        opening = rf"{found['verb']}(?!单).{{0,8}}" if found["verb"] else _ANY_ORDER_ZH + r"\D*"
    else:
        return False
    return bool(re.search(opening + _FIGURE, order.strip("，")))


def is_only_a_figure(words: str) -> bool:
    """As the second case is in "charge 100 if it is late, 50 if not"."""
    found = _A_FIGURE.fullmatch(words) or _A_FIGURE_ZH.fullmatch(words)
    return found is not None and not found["verb"]
