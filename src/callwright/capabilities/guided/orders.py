"""Whether the request's own words ask for a side effect: a check on the model's reading of it."""

import re
from collections.abc import Collection, Mapping

from callwright.capabilities.guided.menu import Entry
from callwright.capabilities.guided.provisos import proviso_in
from callwright.capabilities.provenance.actions import Action, action_of
from callwright.record.sources.names import words_of

# "Tell" and "let" are too common to count.
_SENDS = re.compile(
    r"(?:\A|\b(?i:please|and|then|also|so) )(?:(?i:send|forward|notify) "
    r"|(?i:e-?mail|text|message) (?:him|her|them|it|the|[A-Z]))"
    r"|发[^，。]{0,8}(?:邮件|短信|消息)|发给|发送[给到至]|转发给"
)
_NO_ORDER = re.compile(
    r"(?i)\b(?:not|never|no need|how)\b|n['’]t|[?？吗别]|不[要用必]|没|已经|怎么|如何|是否|过"
)
_TELLS = re.compile(
    r"(?i)\b(?:text|remind|warn|inform|ping|drop|note|know|contact|alert|confirm|invit|thank|apolog"
    r"|say|word|update)|提醒|催|[跟和对向].{1,12}说|说一|联系|转告|告知|知会|回|问|让|叫|请|谢|道歉|消息"
)
_ASKS = re.compile(
    r"(?i)[?？吗呢]|\b(?:tell me|let me know|show|check|look up|find)\b|告诉我|查|看看"
    r"|\b(?:what|which|who|where|how m(?:any|uch))\b|多少|哪|什么|谁"
)
_ON_BEHALF = re.compile(
    r"(?i)\bfor (?:him|her|them)\b|[给帮替][他她它]|你给"
    r"|(?:\A|[，。；])(?:请|麻烦)?[给帮替](?![我你咱])"
)
_DONT = re.compile(
    r"(?:\b(?:do not|don['’]?t|no need to) |不[要用必]再?|(?<![分特个区类级识])别再?)\Z"
)
_PLEASANT = re.compile(
    r"(?i)\b(?:thank|cheers|hello|hi\b|hey|morning|good ?night|bye|see you|lovely|nice|great|ha ?ha"
    r"|joke|poem|wording|suggest|think of|idea)|[!！～~]"
    r"|谢|辛苦|你好|早[上啊安]|晚安|见|哈|[啦呀]|真|想[一个]|写[一句个]|起个"
)
_COMMON = re.compile("[一个的了是在你我请]")
_LONGEST = 2000


def is_hinted(request: str, entry: Entry) -> bool:
    action = action_of(entry.name, entry.description)
    return bool(action.kinds and action.wish.search(request[:_LONGEST].lower()))


def is_unasked_message(request: str, entry: Entry) -> bool:
    """Having done what was asked, the model likes to tell somebody."""
    return entry.kinds == {"send"} and not (is_about(request, entry) or may_tell(request, entry))


def may_tell(request: str, entry: Entry) -> bool:
    """There are many ways to ask for a message without naming one."""
    return "send" in entry.kinds and bool(_TELLS.search(request[:_LONGEST]))


def asks_something(request: str) -> bool:
    return bool(_ASKS.search(request[:_LONGEST]))


def is_on_behalf(request: str) -> bool:
    """Then it is an errand, whether or not its verb is one of those that are known here."""
    return bool(_ON_BEHALF.search(request[:_LONGEST]))


def may_be_chat(request: str, wanted: Collection[Entry]) -> bool:
    """Whether it has a pleasantry, and no figure or word that points to these tools."""
    is_pointed = re.search(r"\d", request) or any(is_about(request, entry) for entry in wanted)
    return len(request) < _LONGEST and not is_pointed and bool(_PLEASANT.search(request))


def is_about(request: str, entry: Entry) -> bool:
    """Whether it asks for such an action, or speaks of what the tool works on."""
    return is_hinted(request, entry) or speaks_of(request, entry)


def speaks_of(request: str, entry: Entry, *, apart_from: str = "") -> bool:
    """`apart_from` has words that prove nothing."""
    named = [rf"\b{re.escape(word[:5])}" for word in words_of(entry.name) if len(word) > 3]
    pairs = re.findall(r"(?=([\u4e00-\u9fff]{2}))", f"{entry.name} {entry.description[:40]}")
    signs = [*named, *(pair for pair in pairs if not _COMMON.search(pair))]
    opening, other = request[:_LONGEST].lower(), apart_from.lower()
    return any(re.search(sign, opening) and not re.search(sign, other) for sign in signs)


def singles_out(words: str, entry: Entry, others: Collection[Entry]) -> bool:
    """Whether they have its verb or its subject, and that is not another's too."""
    verb, text = verb_of(entry), words.lower()
    is_own = verb.kinds and all(verb.kinds != verb_of(other).kinds for other in others)
    signs = (other.name + other.description[:40] for other in others)
    sends = "send" in verb.kinds and _SENDS.search(words)
    has_verb = bool(is_own and (sends or verb.order.search(text)))
    return has_verb or speaks_of(words, entry, apart_from=" ".join(signs).replace("_", " "))


def verb_of(entry: Entry) -> Action:
    """By its first word alone, since the "order" of `refund_order` is no purchase."""
    return action_of("".join(words_of(entry.name)[:1]), "")


def forbids(request: str, entry: Entry) -> bool:
    """Whether its verb comes only after a "don't" that no "unless" or "otherwise" lifts."""
    verb, text = verb_of(entry), request[:_LONGEST].lower()
    proviso = proviso_in(request, may_quote=False)
    is_plain = verb.kinds and not (proviso and proviso.is_turned)
    found = list(verb.order.finditer(text)) if is_plain else []
    own = [each for each in found if not each[0].isascii() or each[0] in entry.name.lower()]
    return bool(own) and all(_DONT.search(text[: each.start()][-12:]) for each in found)


def overlooked(request: str, menu: Mapping[str, Entry], named: Collection[str]) -> str:
    """The one side effect that is plainly ordered. Except for a message, the model must have
    `named` it too, since a word such as "refund" may be a noun."""
    clauses = re.split(r"(?<=[,;.!?]) |(?<=[，。；！？\n])", request[:_LONGEST])
    commands = [clause for clause in clauses if not _NO_ORDER.search(clause)]
    found = []
    for alias, entry in menu.items():
        if entry.acts and "send" in entry.kinds:
            found += [alias] * any(map(_SENDS.search, commands))
        elif entry.acts and entry.kinds and alias in named:
            order = action_of(entry.name, entry.description).order
            found += [alias] * any(order.search(clause.lower()) for clause in commands)
    found = [alias for alias in found if alias in named] or found
    return found[0] if len(found) == 1 else ""
