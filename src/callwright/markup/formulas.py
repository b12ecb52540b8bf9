"""Tells TeX from the prices, shell variables and regular expressions that use the same signs."""

import re

# Each search ends at the next sign of its own kind, so all of them together read a text once.
_DELIMITED = re.compile(
    r"\\\((?:[^\\`]|\\[^()`])+\\\)"
    r"|\\\[(?:[^\\`]|\\[^\[\]`])+\\\]"
    r"|\$\$(?:[^\\`$]|\\[^`])+\$\$"
    r"|\$(?:[^\\`$\n]|\\[^`\n])+\$"
)
_COMMAND = re.compile(r"\\[A-Za-z]{2}|\^|_\{")
_OPERATOR = re.compile(r"[\\^_=+*/<>]")
_PROSE = re.compile(r"[A-Za-z]{2} [A-Za-z]{2}|[\u2e80-\U0010ffff]")
_PATTERN = re.compile(
    r"\\[dwsDWS.](?![A-Za-z])|(?<!\\right)(?<!\\left)\.[*+]|\][*+]\Z|\[(?:\^|0-9|a-z|A-Z)"
)
_PATTERN_BEFORE = re.compile(r"(?:\^|(?<![A-Za-z])s/|\\[dws.][*+]?|\.[*+])\Z")
_PATTERN_AFTER = re.compile(r"\\[dws1-9.](?![A-Za-z])|\\?\{[0-9]|[*+]?\$")
_WORDING = re.compile(r"\\[A-Za-z]+(?:\{[^{}]*\})?|_\{[^{}]*\}")
_WORDS = re.compile(r"[a-z]{4}|[A-Z]{5}|[A-Za-z0-9][,.;]? +[A-Za-z]{2}|[0-9] +[A-Za-z0-9]")
_UNFINISHED = re.compile(r"(?<![\\^])[-+*/=<>~,;:(\[{_\"](?<!\\right.)\Z|\A[,;:)}\"?]")
_PRICES = re.compile(r"[0-9][0-9.,]*[kKM]? ?[-–~/] ?[0-9][0-9.,]*[kKM]?")
_NAME = re.compile(r"[A-Za-z0-9$]")


def formula_end(text: str, start: int) -> int:
    """Where the formula at `start` ends, or 0 if none starts there."""
    if not (found := _DELIMITED.match(text, start)):
        return 0
    source, end = found[0], found.end()
    before, after = text[max(0, start - 3) : start], text[end : end + 3]
    wanted = _between_dollars if source[0] == "$" else _between_brackets
    return end if wanted(source, before, after) else 0


def _between_brackets(source: str, before: str, after: str) -> bool:
    tex = source[2:-2].replace("\\\\", " ")
    if _PATTERN.search(tex) or _PATTERN_BEFORE.search(before) or _PATTERN_AFTER.match(after):
        return False
    if _OPERATOR.search(tex):
        return True
    # \[1\] and \(see below\) are brackets that someone escaped.
    bare = tex.strip(" \n")
    return bool(bare) and not _PROSE.search(tex) and (source[1] == "(" or bare != tex)


def _between_dollars(source: str, before: str, after: str) -> bool:
    double = source[1] == "$"
    tex = source[2:-2] if double else source[1:-1]
    bare = tex.strip(" \n")
    if not bare or _NAME.match(before[-1:]) or _NAME.match(after):
        return False
    if double and (_COMMAND.search(bare) or tex[0] == tex[-1] == "\n"):
        return True
    if (tex[0] == " ") != (tex[-1] == " ") or _UNFINISHED.search(bare):
        return False
    if tex[-1] == " " and re.match(" [0-9]", after):  # $ 5 $ 6
        return False
    symbols = _WORDING.sub("#", bare)
    if double and "=" in bare:
        return True
    if _PROSE.search(symbols) or _PRICES.fullmatch(bare):
        return False
    return bool(_COMMAND.search(bare)) or not (_WORDS.search(symbols) or after[:1] in ("{", "("))
