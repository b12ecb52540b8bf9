"""Whether a change to the memories is the user's own doing.

A memory is read in every later conversation as the user's word. So it is not enough that no
stranger's text holds the fact, since a page can have it reworded: the user must have said it.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from callwright.tools.lexical import terms_of

_SENTENCE = r"[^!?\n。]+?(?:\.(?=\s|$)|[!?\n。]|$)"
_QUESTION = r"\?$|[吗呢]\W*$|怎么|如何"
_WORD = r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+(?:(?:[@./+-]+|(?<=\d)[,:])[^\W\u3400-\u9fff]+)*"
_CLAUSE_START = r"(?:^|[,;:]) *(?:(?:please|and|also|now|请|帮我|麻烦|你|另外|还有) *)*"
_REMEMBER = rf"{_CLAUSE_START}(?:remember|note|don['’]t forget|记住|记一下|记得|别忘了|别忘记)"
_ABOUT_THEMSELVES = r"\W*(?:(?:i|my|we|our|always|never|from now on)\b|我|本人|以后|今后)"
# What differs between "I am a vegan, thanks" and "The user is vegan".
_FRAMING = (
    r"\b(?:please|thanks|that|also|and|now|actually|i|my|me|m|s|the|user|their|a|an|am|is|are"
    r"|have|has|do|does)\b|请|谢谢|其实|现在|用户|我|的|是|[了哦呀啊吧啦哈]"
)
_FORGET = (
    rf"{_CLAUSE_START}(?:forget\b|(?:delete|remove|erase)\b.*\bmemor|忘掉|(?<=[请我])忘记"
    r"|把[^,;]*忘[掉了]|(?:删除|删掉|清除)[^,;]*记忆|把[^,;]*记忆[^,;]*删)"
)
_CHANGED = (
    r"\b(?:now|moved|changed?|instead|no longer|any ?more|actually|correct\w*|update\w*|new)\b"
    r"|现在|搬|改|换|不再|其实|更正|更新|新的"
)


def says(requests: Iterable[str], fact: str) -> bool:
    """Whether it is a whole sentence about themselves, or all that follows their "remember".

    Any smaller part might leave out an "if", a "not" or a "but".
    """
    wanted = _words(fact)
    for sentence in (each for request in requests for each in _statements(request)):
        said = [sentence[found.end() :] for found in re.finditer(_REMEMBER, sentence)][:10]
        said += [sentence] * bool(re.match(_ABOUT_THEMSELVES, sentence))
        if wanted and wanted in map(_words, said):
            return True
    return False


def asks_to_forget(request: str, fact: str) -> bool:
    orders = (re.search(f"{_FORGET}[^,;]*", sentence) for sentence in _statements(request))
    return any(order and is_about(order[0], fact) for order in orders)


def corrects(request: str, old: str, new: str) -> bool:
    is_change = re.search(_CHANGED, request, re.IGNORECASE)
    return bool(is_change) and says([request], new) and is_about(new, old)


def is_about(text: str, fact: str) -> bool:
    """Whether they share a word. One Chinese character is too little."""
    one, other = ({t for t in terms_of(_unframed(x)) if len(t) > 1} for x in (text, fact))
    return not one.isdisjoint(other)


def _statements(text: str) -> Iterator[str]:
    sentences = re.findall(_SENTENCE, unicodedata.normalize("NFKC", text).casefold())
    return (each.strip() for each in sentences if not re.search(_QUESTION, each.strip()))


def _unframed(text: str) -> str:
    return re.sub(_FRAMING, " ", unicodedata.normalize("NFKC", text).casefold())


def _words(text: str) -> list[str]:
    words = re.findall(_WORD, _unframed(text))
    return [word.removesuffix("s") if word.isalpha() else word for word in words]
