"""Kimi K2: `<|tool_call_begin|>functions.NAME:0<|tool_call_argument_begin|>{…}<|tool_call_end|>`.

K3 has elements instead: `<|open|>call tool="NAME"<|sep|>…<|close|>call<|sep|>`.
"""

from callwright.messages import to_json
from callwright.models.textcalls import values
from callwright.models.textcalls.formats.tags import read_wrapped
from callwright.models.textcalls.reader import Format, Reader

_K2_CALL = (
    r"<\|tool_call_begin\|>\s*+((?:functions\.)?([\w.-]++)(?::\d++)?)\s*+"
    r"<\|tool_call_argument_begin\|>\s*+"
)
_K3_ARGUMENT = (
    r'(?s)\s*+<\|open\|>argument key="([^"]*+)" type="(\w++)"<\|sep\|>'
    r"((?:[^<]++|<(?!\|(?:open|close)\|>))*+)<\|close\|>argument<\|sep\|>"
)


def _read_k2(reader: Reader) -> bool:
    if reader.take(r"<\|tool_calls?_section_begin\|>"):
        reader.clear = True
        return read_wrapped(reader, "kimi")
    if not (head := reader.take(_K2_CALL)):
        return False
    reader.clear = True
    if reader.sees(r"<\|tool_call_end\|>"):
        reader.add(head[2], [], "kimi")
    else:
        reader.json_body(head[2], "kimi")
    reader.calls[-1].id = head[1]  # The model relies on seeing this shape in the history.
    return True


def _read_k3(reader: Reader) -> bool:
    if reader.take(r"<\|open\|>tools<\|sep\|>"):
        reader.clear = True
        return read_wrapped(reader, "kimi")
    if not reader.take(r"<\|open\|>call "):
        return False
    reader.clear = True
    if not (head := reader.take(r'tool="([^"<]*+)"[^<]*+<\|sep\|>\s*+')):
        return reader.cut("", "kimi")
    if reader.take(r"<\|open\|>json[^<]*+<\|sep\|>\s*+"):
        return reader.json_body(head[1], "kimi")
    members = []
    while argument := reader.take(_K3_ARGUMENT):
        key, kind, value = argument.groups()
        key = key.replace("&quot;", '"').replace("&amp;", "&")
        members.append((key, to_json(value) if kind == "string" else values.decoded(value)))
    ended = reader.take(r"\s*+<\|close\|>call<\|sep\|>")
    return reader.add(head[1], members, "kimi") if ended else reader.cut(head[1], "kimi")


K2 = Format(
    _read_k2,
    opens=("<|tool_calls_section_begin|>", "<|tool_call_section_begin|>", "<|tool_call_begin|>"),
    closes=("<|tool_calls_section_end|>", "<|tool_call_section_end|>", "<|tool_call_end|>"),
    thinks=(("◁think▷", "◁/think▷"),),
)
K3 = Format(
    _read_k3,
    opens=("<|open|>tools<|sep|>", "<|open|>call "),
    closes=("<|close|>json<|sep|>", "<|close|>call<|sep|>", "<|close|>tools<|sep|>"),
    thinks=(("<|open|>think<|sep|>", "<|close|>think<|sep|>"),),
    frames=(
        *("<|open|>response<|sep|>", "<|close|>response<|sep|>"),
        *("<|close|>message<|sep|>", "<|end_of_msg|>"),
    ),
)
