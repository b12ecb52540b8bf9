"""What the sets of errands share: looking a name up, and patterns for what an answer says."""

import difflib
import re

I_HAVE = r"(I|we)(['’]ve| have)? (just |now |already |also |successfully )?"
ASKS = (
    r"\?|please|provide|need|tell me|let me know|give me|share|missing|n['’]t|\bnot\b|cannot|unable"
)
ASKS_ZH = r"[？?]|请|麻烦|提供|告诉|告知|需要|缺少|没有|未|无法|不知道|不清楚|不到"


def known(name, names, what, tidy=str.strip):
    """The entry that has this name, or an error that suggests the nearest."""
    folded = {each.casefold(): each for each in names}
    key = tidy(name).casefold()
    if key in folded:
        return folded[key]
    near = [each for each in folded if key and key in each] or difflib.get_close_matches(
        key, folded, n=1, cutoff=0.65
    )
    if re.search("[一-鿿]", name):
        raise ValueError(f"找不到“{name}”。" + (f"是不是{folded[near[0]]}？" if near else ""))
    raise ValueError(f"No {what} '{name}'." + (f" Did you mean {folded[near[0]]}?" if near else ""))


def figure(value):
    return rf"(?<!\d)(?<!\d\.){value}(?!\d|\.0*[1-9])"


def claim(pattern):
    """Matches the pattern in an English clause that has not denied or supposed it."""
    hedge = r"\b(no|not|nothing|none|neither|nor|never|if|once|when|whether|until)\b|n['’]t"
    return rf"(^|[.,;:!?]\s|\n|\bbut\b)((?!{hedge}|[.,;:!?]\s).)*\b({pattern})"


def claim_zh(verbs):
    """Matches a Chinese clause that says, without denying it, that one of these was done."""
    return (
        r"(^|[，。；：！？,;\n])((?![未没不无否]|如果|是否)[^，。；：！？,;\n])*"
        r"(已经?(成功)?((为|帮|给|向|将|把|通过)[^，。；！？\n未没不无]{1,30})?"
        rf"({verbs})|({verbs})成功)"
        r"(?!后|[^，。；！？\n]*(失败|吗))"
    )


def done(verbs, nouns):
    """Matches an English clause that says the deed is done, and has not denied or supposed it."""
    return claim(
        I_HAVE + rf"({verbs})\b(?! no)"
        rf"|(has been|have been|was|is) (now )?(successfully )?({verbs})\b"
        rf"|({nouns}) (was |has been )?(successful|confirmed|completed?|made)\b"
    )


def done_zh(verbs, nouns):
    """Like `claim_zh`, but having tried, looked up or checked something is no claim."""
    return (
        r"(^|[，。；：！？,;\n])((?![未没不无否]|如果|是否)[^，。；：！？,;\n])*"
        r"(已经?(成功)?((为|帮|给|替|将|把)((?!尝试|查|确认)[^，。；！？\n未没不无]){1,30})?"
        rf"({verbs})|({nouns})(成功|好了))"
        r"(?!后|[^，。；！？\n]*(失败|吗))"
    )
