"""Gemma: `<|tool_call>call:NAME{KEY:<|"|>TEXT<|"|>}<tool_call|>`, or FunctionGemma's tokens."""

from callwright.messages import to_json
from callwright.models.textcalls.reader import Format, Reader, TextCall
from callwright.models.textcalls.values import STRING

_TOKEN = (
    r'(?s)\s*+(?:(?P<quote><\|"\|>|<escape>)(?P<text>.*?)(?P=quote)'
    rf"|(?P<json>{STRING}|[{{}}\[\],:])|(?P<bare>[^{{}}\[\],:<]++)(?=(?P<key>:)?))"
)


def _read(reader: Reader) -> bool:
    if not reader.take(r"(?:<\|tool_call>|<start_function_call>)\s*+(?=call:|c?a?l?l?\Z)"):
        return False
    reader.clear = True
    if not (head := reader.take(r"call:([\w.:-]++)\s*+(?=\{)")):
        return reader.cut("", "gemma")
    start, parts, depth = reader.at, [], 0
    while token := reader.take(_TOKEN):
        if token["quote"] or token["key"]:
            parts.append(to_json(token["text"] if token["quote"] else token["bare"].strip()))
        else:
            parts.append(token["json"] or token["bare"])
        depth += (token["json"] in ("{", "[")) - (token["json"] in ("}", "]"))
        if not depth:
            reader.calls.append(TextCall(head[1], "".join(parts), False, "gemma", unescaped=True))
            return reader.end_call()
    reader.at = start
    return reader.cut(head[1], "gemma")


GEMMA = Format(
    _read,
    opens=("<|tool_call>", "<start_function_call>"),
    closes=("<tool_call|>", "<end_function_call>"),
    inner=('<|"|>', "<escape>"),
    results=("<|tool_response>", "<start_function_response>"),
    thinks=(("<|channel>thought\n", "<channel|>"), ("<|channel>thought", "<channel|>")),
    frames=("<turn|>",),
)
