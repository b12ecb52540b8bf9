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
    r"(?:查|获取|计算|搜索|检索|读取|列出|给出|返回|统计|换算|翻译|分析|预测|显示|介绍))"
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
# A docstring that names what comes back, as "The next delivery date" does, and no deed.
_NAMES_A_FACT = re.compile(
    r"(?i)(?:(?:the|an?|our|all|current|latest|next|upcoming|available|remaining|when)\b|\w+['’]s "
    rf"|(?:\w+ )?(?:{_FACTS}|number) (?:of|for|in|at|about)\b)"
    r"(?![^.]*\b(?:to|that|will|is \w+ed|are \w+ed|gets?|for \w+ing)\b)"
    r"|(?:某|指定|当前|今[天日]|最[新近])[^，。]*的[^，。]{1,12}(?:[。，]|\Z)"
)
_AND_THEN = re.compile(
    r"\b(?:and|then) (?!give|provide|output)((?:delete|remove|cancel|send)s?\b|\w+ (?:it|them)\b"
    r"|\w+s (?:the|an?)\b)|(?:并且?|然后)(?![且按])(.{2})"
)
_ORDERS = re.compile(r"(?i)\w+ (?:(?:up|down|on|off|out) )?(?:an?|the|this|all|every|one)\b")


def only_reads(name: str, description: str) -> bool:
    words, kinds = words_of(name), action_of(name, description).kinds
    spoken, lead = " ".join(words), _LEAD.match(description)
    about = description[lead.end() if lead else 0 :]
    says_so = READS.match(about) and not _goes_on(about)
    if re.search(r"\b(?:and|then)\b|并", spoken) or (has_later_verb(name, about) and not says_so):
        return False
    # In `nature_reserve_find`, it is the last word that says what it does.
    has_verb = says_so and any(map(READS.fullmatch, words)) and not _is_deed(words[0])
    if READS.match(spoken) or has_verb or (not kinds and (says_so or _WORKS_OUT.search(spoken))):
        return True
    return not lead and _is_a_noun(words, about, has_verb=bool(kinds))


def _goes_on(about: str) -> bool:
    """As "Search for a song and play it" does."""
    opening = re.split(r"\. |[。\n]", about[:300])[0]
    return any(not READS.match(found[1] or found[2]) for found in _AND_THEN.finditer(opening))


def _is_a_noun(words: list[str], about: str, *, has_verb: bool) -> bool:
    """As `order_status` is, and `toggle_status` is not."""
    opening, *rest = words_of(about[:200]) or [""]
    is_named_so = bool(words and re.fullmatch(_FACTS, words[-1]))
    # A word that the description speaks of is a thing, and not what the tool does.
    is_a_thing = bool(words) and any(word.removesuffix("s") == words[0] for word in rest)
    is_a_thing = is_a_thing and not _is_deed(opening)
    if _NAMES_A_FACT.match(about):
        return not has_verb or (is_named_so and is_a_thing)
    return is_named_so and is_a_thing and not (has_verb or _ORDERS.match(about))


def _is_deed(word: str) -> bool:
    return bool(action_of(word, "").kinds or action_of(word.removesuffix("s"), "").kinds)
