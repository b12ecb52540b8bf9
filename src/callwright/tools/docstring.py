"""Reads a tool's description, and its parameters', from a docstring in English or Chinese."""

import re
from collections.abc import Collection

_HEADINGS = {
    "Args": "Args|Arguments|Parameters|Params|参数|参数说明|输入参数|入参",
    "Returns": "Returns|返回|返回值|返回结果",
    "Raises": "Raises|异常",
    "Examples": "Examples?|示例|例子",
}


def read_docstring(text: str, names: Collection[str]) -> tuple[str, dict[str, str]]:
    """Google, NumPy and Sphinx styles. Parameters that are not in `names` are dropped."""
    if "\n" not in text:
        return text, {}
    import docstring_parser

    try:
        parsed = docstring_parser.parse(_normalise(text, names))
    except docstring_parser.ParseError:
        return text, {}
    described = {p.arg_name: p.description for p in parsed.params if p.description}
    known = {name: " ".join(described[name].split()) for name in names if name in described}
    if not known and any(re.search(rf"(?m)^\W*{re.escape(n)}\b.*[:：]", text) for n in names):
        # The parameters are described in no style that we know; the model can still read it.
        return text, {}
    return (parsed.description or "").strip(), known


def _normalise(text: str, names: Collection[str]) -> str:
    text = text.replace("\u3000", "  ")
    for heading, spellings in _HEADINGS.items():
        text = re.sub(rf"(?m)^([ \t]*)(?:{spellings})[ \t]*[:：][ \t]*$", rf"\1{heading}:", text)
    text = re.sub(r"(?m)^[ \t]*[:：]((?:param|type|returns?|rtype)\b[^:：\n]*)[:：]", r":\1:", text)
    if names:
        name = "|".join(map(re.escape, names))
        entry = rf"(?m)^([ \t]*)(?:- )?({name})[ \t]*(?:[(（]([^)）\n]*)[)）])?[ \t]*：[ \t]*"
        text = re.sub(entry, r"\1\2: ", text)
    # The parser dedents once more, which would flatten a docstring that opens with a heading.
    return "\n" + text
