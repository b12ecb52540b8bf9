"""Mistral: `[TOOL_CALLS]NAME[ARGS]{…}` for each call, or in older models one list of them all."""

from callwright.models.textcalls.reader import ENVELOPES, Format, Reader

_END = r"\s*+</s>"


def _read(reader: Reader) -> bool:
    if not reader.take(r"\[TOOL_CALLS\]"):
        return False
    # Some servers drop `[ARGS]`, as a special token.
    if head := reader.take(
        r"\s*+(\w[\w.-]*+)\s*+(?:\[CALL_ID\]\s*+[\w-]*+\s*+)?(?:\[ARGS\]\s*+|(?=\{))"
    ):
        reader.json_body(head[1], "mistral", _END)
    elif head := reader.sees(r"(\w[\w.-]*+)(?:\[|\s*+\Z)|\s*+\Z"):
        reader.cut(head[1] or "", "mistral")
    elif reader.take(rf"\s*+(?={ENVELOPES})"):
        reader.envelopes("mistral", _END)
    else:
        return False
    reader.clear = True
    return True


MISTRAL = Format(
    _read,
    opens=("[TOOL_CALLS]",),
    inner=("[ARGS]", "[CALL_ID]"),
    results=("[TOOL_RESULTS]",),
    thinks=(("[THINK]", "[/THINK]"),),
)
