"""Whether a change to the memories is the user's own doing.

A memory is read in every later conversation as the user's word. So it is not enough that no
stranger's text holds the fact, since a page can have it reworded: the user must have said it.
"""

import re
import unicodedata
from collections.abc import Iterable

from callwright.tools.lexical import terms_of

_CLAUSE = r"[^,;:!?\n。]+?(?:\.(?=\s|$)|[,;:!?\n。]|$)"
_WORD = r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+(?:[@./+-]+[^\W\u3400-\u9fff]+)*"
# What differs between "Remember that I am a vegan" and "The user is vegan".
_FRAMING = (
    r"\b(?:please|remember|note|that|also|and|now|actually|i|my|me|m|s|the|user|their|a|an|am|is"
    r"|are|have|has|do|does)\b|请|帮我|记住|记一下|记得|另外|还有|其实|现在|用户|我|的|是|了"
)
_FORGETTING = (
    r"(?i)\b(?:forget|delete|remove|erase|clear|no longer|any ?more)\b|忘|删|清除|清空|不再"
)


def says(requests: Iterable[str], fact: str) -> bool:
    """Whether it is one or more whole clauses in a row. A part of one might leave out its "not"."""
    wanted = _words(fact)
    for request in requests:
        text = unicodedata.normalize("NFKC", request)
        clauses = [_words(c) if c[-1] != "?" else ["?"] for c in re.findall(_CLAUSE, text)]
        for first in range(len(clauses)):
            said: list[str] = []
            for at in range(first, min(first + 20, len(clauses))):
                if wanted and (said := said + clauses[at]) == wanted:
                    return True
    return False


def asks_to_forget(request: str, fact: str) -> bool:
    return any(
        re.search(_FORGETTING, sentence) and is_about(sentence, fact)
        for sentence in re.split(r"[!?\n。！？]|\.\s", request)
        if not re.search(r"(?i)\b(?:not|never|n['’]t) forget|n['’]t|[别勿要]忘", sentence)
    )


def is_about(text: str, fact: str) -> bool:
    """Whether they share a word. One Chinese character is too little."""
    one, other = ({t for t in terms_of(" ".join(_unframed(x))) if len(t) > 1} for x in (text, fact))
    return not one.isdisjoint(other)


def _unframed(text: str) -> list[str]:
    return re.split(_FRAMING, unicodedata.normalize("NFKC", text).casefold())


def _words(text: str) -> list[str]:
    words = re.findall(_WORD, " ".join(_unframed(text)))
    return [word.removesuffix("s") if word.isalpha() else word for word in words]
