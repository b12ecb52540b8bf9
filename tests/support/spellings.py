"""How each model family spells calls as text. A new format is one more entry in `WRITERS`."""

import json

from callwright.messages import ToolCall
from callwright.models.textcalls import FORMATS

J = json.dumps
TOOLS = {
    "stock": {
        "type": "object",
        "properties": {
            "sku": {"type": "string"},
            "count": {"type": "integer"},
            "rush": {"type": "boolean"},
            "extra": {"$ref": "#/$defs/Extra"},
        },
        "$defs": {
            "Extra": {
                "type": "object",
                "properties": {"tags": {"type": "array", "items": {"type": "string"}}},
            }
        },
    },
    "now": {"type": "object", "properties": {}},
}
M3 = "]<]minimax[>["


def each(call, before="", between="", after=""):
    """A writer of a turn's calls, from a writer of one."""
    return lambda calls: before + between.join(call(*pair) for pair in calls) + after


def pairs(arguments, shape, between=""):
    texts = {k: v if isinstance(v, str) else J(v) for k, v in arguments.items()}
    return between.join(shape.format(*pair) for pair in texts.items())


def prompted(form):
    return lambda calls: FORMATS[form].write_calls("", [ToolCall("id", *call) for call in calls])


def glm(gap):
    shape = f"<arg_key>{{}}</arg_key>{gap}<arg_value>{{}}</arg_value>{gap}"
    return each(lambda n, a: f"<tool_call>{n}{gap}{pairs(a, shape)}</tool_call>", between=gap)


def kimi(gap):
    tokens = "<|tool_call_begin|>@functions.{}:0@<|tool_call_argument_begin|>@{}@<|tool_call_end|>@"
    section = f"<|tool_calls_section_begin|>{gap}", "", "<|tool_calls_section_end|>"
    return each(lambda n, a: tokens.replace("@", gap).format(n, J(a)), *section)


def kimi_k3(name, arguments):
    body = "".join(
        f'<|open|>argument key="{key}" type="{"string" if isinstance(v, str) else "object"}"'
        f"<|sep|>{v if isinstance(v, str) else J(v)}<|close|>argument<|sep|>"
        for key, v in arguments.items()
    )
    return f'<|open|>call tool="{name}" index="1"<|sep|>{body}<|close|>call<|sep|>'


def invoke(name, arguments):
    body = pairs(arguments, '<parameter name="{}">{}</parameter>\n')
    return f'<invoke name="{name}">\n{body}</invoke>'


def elements(value):
    if not isinstance(value, dict | list):
        return value if isinstance(value, str) else J(value)
    members = value.items() if isinstance(value, dict) else [("item", v) for v in value]
    return "".join(f"{M3}<{k}>{elements(v)}{M3}</{k}>" for k, v in members)


def gemma(value, quote='<|"|>'):
    if isinstance(value, dict):
        return "{" + ",".join(f"{k}:{gemma(v, quote)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(gemma(v, quote) for v in value) + "]"
    return quote + value + quote if isinstance(value, str) else J(value)


def python(name, arguments):
    return f"{name}({', '.join(f'{key}={value!r}' for key, value in arguments.items())})"


def envelope(name, arguments):
    return J({"name": name, "arguments": arguments})


START = "<|start|>assistant"
WRITERS = {
    **{form: prompted(form) for form in FORMATS},
    "named tag": each(lambda n, a: f'<tool_call name="{n}">{J(a)}</tool_call>'),
    "bare name": each(lambda n, a: n + J(a), between="\n"),
    "glm 4.5": glm("\n"),
    "glm 4.7": glm(""),
    "kimi k2": kimi(""),
    "kimi k2, spaced": kimi("\n"),
    "kimi k3": each(kimi_k3, "<|open|>tools<|sep|>", "", "<|close|>tools<|sep|>"),
    "minimax m1": each(envelope, "<tool_calls>\n", "\n", "\n</tool_calls>"),
    "minimax m2": each(invoke, "<minimax:tool_call>\n", "\n", "\n</minimax:tool_call>"),
    "minimax m2, unwrapped": each(invoke),
    "minimax m3": each(
        lambda n, a: f'{M3}<invoke name="{n}">{elements(a)}{M3}</invoke>\n',
        *(f"{M3}<tool_call>\n", "", f"{M3}</tool_call>"),
    ),
    "harmony": each(
        lambda n, a: (
            f"<|channel|>commentary to=functions.{n} <|constrain|>json<|message|>{J(a)}<|call|>"
        ),
        between=START,
    ),
    "harmony, recipient first": each(
        lambda n, a: f"to=functions.{n}<|channel|>commentary json<|message|>{J(a)}",
        between=f"<|call|>{START} ",
    ),
    "mistral": each(lambda n, a: f"[TOOL_CALLS]{n}[ARGS]{J(a)}"),
    "mistral, ids": each(
        lambda n, a: f"[TOOL_CALLS]{n}[CALL_ID]a1b2c3d4e[ARGS]{J(a)}", after="</s>"
    ),
    "mistral, no args token": each(lambda n, a: f"[TOOL_CALLS]{n}{J(a)}"),
    "mistral, list": each(
        lambda n, a: J({"name": n, "arguments": a, "id": "a1b2c3d4e"}), "[TOOL_CALLS] [", ", ", "]"
    ),
    "llama": each(
        lambda n, a: J({"name": n, "parameters": a}), "<|python_tag|>", "; ", "<|eom_id|>"
    ),
    "llama, python": each(python, "<|python_start|>[", ", ", "]<|python_end|>"),
    "llama, function": each(lambda n, a: f"<function={n}>{J(a)}</function>"),
    "llama, no bracket": each(lambda n, a: f"<function={n}{J(a)}", between="</function>"),
    "llama, late bracket": each(lambda n, a: f"<function={n} {J(a)}></function>"),
    "gemma": each(lambda n, a: f"<|tool_call>call:{n}{gemma(a)}<tool_call|>"),
    "functiongemma": each(
        lambda n, a: f"<start_function_call>call:{n}{gemma(a, '<escape>')}<end_function_call>"
    ),
}
