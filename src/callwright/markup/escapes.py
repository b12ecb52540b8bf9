"""Which backslashes and entities stand for another character."""

import re

_ENTITIES = {
    "&lt;": "<",
    "&gt;": ">",
    "&amp;": "&",
    "&quot;": '"',
    "&apos;": "'",
    "&nbsp;": "\u00a0",
    "&ensp;": "\u2002",
    "&emsp;": "\u2003",
}
ENTITY = "|".join(_ENTITIES)
_PLAIN = re.compile(r"""[<>"']|&(?![#A-Za-z0-9]{2,8};)""")
_WORD = re.compile(r"[^ \t\n，。、；：！？]+")
# What gives a word away as a path or a regular expression.
_VERBATIM = re.compile(
    r"\\(?:[^*_`~$]|\Z|\*\*|__|\*\.[A-Za-z0-9])|[A-Za-z]:\\|[A-Za-z]%\\|\A[.~]+\\|\A\^"
    r"|\][*+?{]|\.[*+](?!\*)|\(\?"
)
_DRIVE = re.compile(r"(?<![A-Za-z])[A-Za-z]:\\")
_LINE_START = re.compile(r"(?:\A|(?<=\n))(?:\\(?=[-+#>])|[0-9]{1,9}\\(?=[.)](?:[ \n]|\Z)))")
_BACKSLASH = re.compile(r"\\(?=[*_`~$])")
_AFTER_FOLDER = re.compile(
    r"(?<=[A-Za-z0-9\u4e00-\u9fff]{2})\\(?:[_~]|\$(?![0-9])|\*(?![(A-Za-z0-9\u4e00-\u9fff]))"
)


def entities(text: str) -> dict[str, str]:
    """Those to decode. Whoever also writes the character itself is talking about its entity."""
    plain = set(_PLAIN.findall(text)) if "&" in text else ()
    return {name: character for name, character in _ENTITIES.items() if character not in plain}


def escapes(text: str) -> set[int]:
    """The places of the backslashes that only keep the next character from being markup."""
    if "\\" not in text:
        return set()
    places = {found.end() - 1 for found in _LINE_START.finditer(text)}
    escaped: set[str] = set()
    in_path = False  # which may hold spaces
    for word in _WORD.finditer(text):
        start = word.start()
        in_path = bool(_DRIVE.search(word[0])) or (in_path and text[start - 1] == " ")
        if _VERBATIM.search(word[0]):
            continue
        for found in _BACKSLASH.finditer(word[0]):
            at = start + found.start()
            separates = (in_path and at > start) or _AFTER_FOLDER.match(text, at)
            if text[at + 1] in escaped or not separates:
                escaped.add(text[at + 1])
                places.add(at)
    return places
