"""Whether a message holds the fact that it is for.

Told to "send Ann our new address", which nobody gave, the model writes "Here is our new address."
"""

import re
from typing import Any

from callwright.capabilities.guided.grounding import occurs
from callwright.capabilities.guided.known import Known, data_of
from callwright.capabilities.provenance.arguments import leaves
from callwright.messages import to_json

_FACT = (
    r"address|number|code|password|passcode|pin|link|url|iban|account|location|time|date|price"
    r"|total|balance|(?:bank|account|login|payment) details"
)
_FACT_ZH = (
    "地址|位置|[账帐][号户]|卡号|[单编]号|号码|手机号|电话|邮箱|密码|[验优][证惠]码|取件码|链接|网址"
    "|时间|日期|价格|金额|余额"
)
_NO_LINK = r"(?!(?:that|about|to|for|of|at|if|and|ask\w*)\b)"
# The fact is the verb's object, and no statement about it follows.
_ORDER = re.compile(
    r"(?i)\b(?:send|text|e-?mail|message|tell|give|forward) "
    rf"(?:{_NO_LINK}[\w@.'’-]+ ){{0,5}}?"
    rf"(?:the|our|my|his|her|their) (?P<en>(?:{_NO_LINK}[\w'’-]+ ){{0,3}}(?:{_FACT}))"
    r"(?=\s*(?:[.,;!?](?:\s|\Z)|\Z)| (?:to|for|of|so|by|please)\b)"
    rf"|[把将](?P<ba>[^，。；！？]{{0,20}}?(?:{_FACT_ZH}))[用通过短信邮件]*(?:发|告诉|告知|通知|转[发告给])"
    rf"|(?:告诉|告知)[^，。；！？说]{{1,24}}?的(?P<zh>.{{0,3}}(?:{_FACT_ZH}))(?=[。；！？，]|\Z)"
)
_PIECE = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+|(?=([\u4e00-\u9fff]{3}))")
_LONGEST = 2000


def lacking(known: Known, body: str, arguments: dict[str, Any]) -> str:
    """The user's words for a fact that the message's text was to give, and does not."""
    request = known.request[:_LONGEST]
    if not (order := _ORDER.search(request)):
        return ""
    fact = order[order.lastgroup or 0]
    noun = re.findall(rf"(?i)(?:{_FACT}|{_FACT_ZH})\Z", fact)[0].lower()
    said = known.said()
    if noun in f"{known.instructions}\n{said.replace(order[0], ' ')}".lower():
        return ""  # It is stated somewhere, in whatever form.
    # These say who or what it is about.
    keys = to_json([arguments, *(call.arguments for call in known.calls.values())])
    clause = order[0] + re.split(r"[,;:.!?，。；：！？(（]", request[order.end() :])[0]
    given = f"{known.instructions}\n{known.all_text().replace(clause, ' ')}"
    if (_digits(body) & _digits(given)) - _digits(keys):
        return ""
    results = [data_of(result) for result in known.results.values() if not result.is_error]
    values = [text for _, _, text in leaves({"results": results}) if len(text) > 1]
    before = said.rpartition(order[0])[0]
    values += [
        found[1] or found[0] for text in (before, *values) for found in _PIECE.finditer(text)
    ]
    new = (value for value in values if value not in keys and value not in order[0])
    if any(occurs(value, body) for value in new):
        return ""
    return f"the {fact}" if order["en"] else re.sub("^[我咱]们?的?", "", fact)


def _digits(text: str) -> set[str]:
    return set(re.findall(r"\d+", text))
