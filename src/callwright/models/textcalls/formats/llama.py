"""Llama: `<|python_tag|>` before JSON objects or calls in Python, and `<function=NAME{…}`."""

from callwright.models.textcalls.reader import ENVELOPES, UNFINISHED_TAG, Format, Reader, TextCall
from callwright.models.textcalls.values import STRING, regex

_PYTHON_CALL = r"[\s,;]*+(\w[\w.-]*?)(?:\.call)?\("
_PYTHON_TOKEN = rf"(?P<key>\w++)\s*+=|{STRING}|\w++|(?P<bracket>[()])|[\s\S]"


def _read(reader: Reader) -> bool:
    # With its `>` in the right place, this is one of the common tags.
    if head := reader.take(r"<function=([\w.-]++)[ =,(]*+(?=\{)"):
        return reader.json_body(head[1], "llama", r"\)? *>?")
    if not reader.take(r"<\|python_(?:tag|start)\|>\s*+"):
        return False
    if reader.sees(r"\[?" + _PYTHON_CALL):
        _python_calls(reader)
    elif reader.sees(ENVELOPES):
        reader.envelopes("llama", r"\s*+;")
    elif reader.sees(rf"(?<=>)\[?[\w.-]*+\Z|\Z|{UNFINISHED_TAG}"):
        reader.cut("", "llama")
    elif not reader.sees("<function="):
        return False
    reader.clear = True
    return True


def _python_calls(reader: Reader) -> None:
    """Keywords become keys. Python's spelling of the values is mended later, like any other."""
    reader.take(r"\[")
    while head := reader.take(_PYTHON_CALL):
        parts = []
        for token in regex(_PYTHON_TOKEN).finditer(reader.text, reader.at):
            if token["bracket"]:
                break
            parts.append(f'"{token["key"]}":' if token["key"] else token[0])
        else:
            reader.cut(head[1], "llama")
            return
        if token[0] == "(":  # An expression, whose end and value are not known.
            reader.cut(head[1], "llama")
            return
        reader.calls.append(TextCall(head[1], "{" + "".join(parts) + "}", False, "llama"))
        reader.at = token.end()
    if reader.sees(r",\s*+[\w.-]*+\Z"):
        reader.cut("", "llama")
    reader.end_call()


LLAMA = Format(
    _read,
    opens=("<|python_tag|>", "<|python_start|>", "<function="),
    closes=("<|eom_id|>", "<|eot_id|>", "<|python_end|>", "<|eom|>", "<|eot|>"),
    results=("<|start_header_id|>ipython",),
)
