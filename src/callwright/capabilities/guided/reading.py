"""Whether a tool only reads, going by its name and its description.

A look-up may be called on the chance that it helps, so a tool that is in doubt is no look-up.
"""

import re

from callwright.capabilities.provenance.actions import action_of, has_later_verb
from callwright.record.sources.names import words_of

READS = re.compile(
    r"(?i)(?:(?:get|look|find|list|return|search|retrieve|fetch|count|track|calculate|calc|compute"
    r"|convert|estimate|translate|analy[sz]e|predict|forecast|compare|determine|identify"
    r"|describe|explain|locate|summari[sz]e|show"
    r"|check(?!s?[ -]?(?:in|out)\b))(?:e?s)?\b"
    r"|(?:(?:say|tell|report)s? (?:you )?)?(?:who|what|which|where|whether|how m(?:any|uch))\b"
    r"|(?:provide|give)s? (?:\w+ ){0,3}(?:information|details)\b"
    r"|(?:(?:按|根据|通过)[^，。]{1,12}?，?)?"
    r"(?:查(?![封处])|获取|计算|搜索|检索|读取|列出|给出|返回|统计|换算|翻译|分析|预测|显示|介绍))"
)
_WORKS_OUT = re.compile(r"\b(?:analy[sz]\w+|forecast|prediction|calcul\w+)$")
_LEAD = re.compile(
    r"(?i)(?:this|the|an?) (?:\w+ )?(?:function|tool|method|api|endpoint)"
    r" (?:that |to |will |(?:is )?used to )?|(?:[该本此]|这个)?(?:函数|工具|接口)?用[于来]"
)
_FACTS = (
    "info|information|details?|status|availability|history|summary|stats|statistics|balance|level"
    "|price|rate|rating|hours|weather|profile|lookup"
)
_FACTS_ZH = "状态|信息|详情|余额|价格|列表|名单|电话|库存|天气"
# A docstring that names what comes back, as "The next delivery date" does, and no deed.
_NAMES_A_FACT = re.compile(
    r"(?i)(?:(?:the|our|current|latest|next|upcoming|available|remaining|when)\b|\w+['’]s "
    r"|\w+ and \w+ of "
    rf"|(?:\w+ ){{0,2}}(?:{_FACTS}|number)(?: of| for| in| at| about|\.)(?!\w))"
    r"(?![^.]*\b(?:new|to|that|will|is \w+ed|are \w+ed|gets?|for \w+ing)\b)"
)
_NAMES_A_FACT_ZH = re.compile(
    rf"(?!切换|刷新|同步|冻结|锁定|[把将改])[^，。]*的[^，。]{{0,8}}(?:{_FACTS_ZH})(?:[。，]|\Z)"
)
# What a side effect may say of its result.
_ONLY_RETURNS = re.compile(r"(?i)returns? (?:nothing|none|true|a confirm|the new|success)")
_MEANWHILE = re.compile(
    r"(?i)\bafter (?:which|\w+ing (?:it|the))\b|, \w+ing (?:it|them)\b|\bor set\b|\bfor sale\b"
    r"|\Achecks? (?:an?|the) \w+ (?:out\b|in\W*\Z)"
)
_AND_THEN = re.compile(
    r"\b(?:and|then) (?!give|provide|output)((?:delete|remove|cancel|send)s?\b|\w+ (?:it|them)\b"
    r"|\w+s (?:the|an?)\b)|(?:并且?|然后)(?![且按])(.{2})"
)
_LONGEST = 300
_ORDERS = re.compile(r"(?i)\w+ (?:(?:up|down|on|off|out) )?(?:an?|the|this|all|every|one)\b")


def only_reads(name: str, description: str) -> bool:
    words, kinds = words_of(name), action_of(name, description).kinds
    if kinds == {"read"} and "access" not in words:
        return True
    spoken, lead = " ".join(words), _LEAD.match(description)
    about = description[lead.end() if lead else 0 :][:_LONGEST]
    says_so = READS.match(about) and not _goes_on(about)
    if re.search(r"\b(?:and|then)\b|并", spoken) or (has_later_verb(name, about) and not says_so):
        return False
    # In `nature_reserve_find`, it is the last word that says what it does.
    has_verb = says_so and any(map(READS.fullmatch, words[1:])) and not _is_deed(words[0])
    if (READS.match(spoken) and words[0] != "return") or has_verb:
        return True
    if says_so and not kinds and words[:1] != ["return"]:
        return not about.lower().startswith("return") or _returns_its_name(words, about)
    if _WORKS_OUT.search(spoken) and not kinds:
        return True
    return _is_a_noun(words, about, has_verb=bool(kinds), says_so=bool(says_so))


def _goes_on(about: str) -> bool:
    """As "Search for a song and play it" does."""
    opening = re.split(r"\. |[。\n]", about)[0]
    later = (found[1] or found[2] for found in _AND_THEN.finditer(opening))
    return bool(_MEANWHILE.search(opening)) or not all(map(READS.match, later))


def _returns_its_name(words: list[str], about: str) -> bool:
    """A side effect's docstring may say only what it returns."""
    return any(word[:4] in about.lower() for word in words) and not _ONLY_RETURNS.match(about)


def _is_a_noun(words: list[str], about: str, *, has_verb: bool, says_so: bool) -> bool:
    """As `order_status` is, and `toggle_status` is not."""
    opening, *rest = words_of(about) or [""]
    if words and not opening.isascii():
        is_a_fact = re.fullmatch(f"{_FACTS}|.+(?:{_FACTS_ZH})", words[-1])
        return bool(is_a_fact and _NAMES_A_FACT_ZH.match(about)) and not action_of("", about).kinds
    if not words or (_is_deed(opening) and not says_so):
        return False
    # A word that the description speaks of is a thing, and not what the tool does.
    things = {word.removesuffix("s") for word in rest}
    is_named_so = words[0] in things and re.fullmatch(_FACTS, words[-1])
    if says_so or _NAMES_A_FACT.match(about):
        is_spoken_of = not says_so and {w.removesuffix("s") for w in words} <= {*things, opening}
        return bool(is_named_so or (is_spoken_of and not has_verb))
    return bool(is_named_so and not (has_verb or _ORDERS.match(about)))


def _is_deed(word: str) -> bool:
    return bool(action_of(word, "").kinds or action_of(word.removesuffix("s"), "").kinds)
