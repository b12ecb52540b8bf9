import json
import random

import pytest

from callwright.messages import ToolCall
from callwright.models.textcalls import FORMATS, TextScanner, calls_ending_reasoning

TOOLS = {
    "stock": {
        "properties": {
            "sku": {"type": "string"},
            "note": {"anyOf": [{"$ref": "#/$defs/Note"}, {"type": "null"}]},
            "count": {"type": "integer"},
            "rush": {"type": "boolean"},
            "extra": {"type": "object"},
            "any": {},
        },
        "$defs": {"Note": {"enum": ["1", "2"]}},
    },
    "now": {},
}
B7 = [("stock", {"sku": "B7"})]
ENVELOPE = '{"name": "stock", "arguments": {"sku": "B7"}}'
HERMES = f"<tool_call>\n{ENVELOPE}\n</tool_call>"
XML = "<function=stock>\n<parameter=sku>\nB7\n</parameter>\n</function>"
DSML = (
    '<｜DSML｜invoke name="stock"><｜DSML｜parameter name="sku" string="true">B7'
    "</｜DSML｜parameter></｜DSML｜invoke>"
)
V3 = '<｜tool▁call▁begin｜>stock<｜tool▁sep｜>{"sku": "B7"}<｜tool▁call▁end｜>'
SHAPES = [
    HERMES,
    f"<tool_call>{ENVELOPE}",
    f"<tool_call>{ENVELOPE[:-1]}</tool_call>",
    f"<tool_call>{ENVELOPE}}}</tool_call></tool_call>",
    f"<tool_call><tool_call>{ENVELOPE}</tool_call>",
    f"<tool_call>[{ENVELOPE}]</tool_call>",
    f'<tool_call>{{"type": "function", "function": {ENVELOPE}}}</tool_call>',
    '<tool_call>{"arguments": {"sku": "B7"}, "name": "stock"}</tool_call>',
    '<tool_call>{"name": "stock", "sku": "B7"}</tool_call>',
    '<tool_call name="stock">{"sku": "B7"}</tool_call>',
    '<tool_call name="stock"><parameter name="sku">B7</parameter></tool_call>',
    f"<tool_call>\n{XML}\n</tool_call>",
    f"{XML}\n</tool_call>",
    XML.replace("\n", "\r\n"),
    DSML,
    f"<｜DSML｜tool_calls>{DSML}",
    f"<｜DSML｜calls>{DSML}</｜DSML｜calls>".replace("L｜", "L｜ "),
    *(DSML.replace("｜", bar) for bar in ("|", "｜｜", " | ")),
    f"<｜tool▁calls▁begin｜>{V3}<｜tool▁calls▁end｜>",
    V3.replace("｜", "|"),
]
PIECES = [
    *["\n", "\n\n", " ", '"', "'", "`", "```", "~~~", "> ", "\\", "{", "}", "[", "]", "<", "</"],
    *["“", "”", "北京", "007", "true", "a", "stock", "now{}", "<think>", "</think>", "&lt;"],
    *[
        "<tool_call>",
        "</tool_call>",
        "</parameter>",
        "</function>",
        "<tool_response>",
        "<|im_end|>",
    ],
    *["</｜DSML｜parameter>", "<｜tool▁call▁end｜>", "\nObservation:", "\nThought: ", "- "],
    *["\nAction: now\nAction Input: {}", "\nFinal Answer:", HERMES, XML, DSML, V3],
]


def scan(chunks, format=None, truncated=False, tools=TOOLS):
    scanner = TextScanner(tools, format)
    parts = [scanner.feed(chunk) for chunk in chunks]
    *rest, calls = scanner.finish(truncated)
    text, reasoning = map("".join, zip(*parts, rest, strict=True))
    return text, reasoning, calls


def read(reply, format=None, **options):
    """The text, the reasoning and the calls that may run, the same whole and by the character."""
    text, reasoning, calls = scan([reply], format, **options)
    assert scan(reply, format, **options) == (text, reasoning, calls)
    return text, reasoning, [(c.name, json.loads(c.arguments)) for c in calls if not c.cut_off]


def noise(rng, pieces=PIECES):
    return "".join(rng.choices(pieces, k=rng.randrange(9)))


def random_calls(rng, format):
    # Qwen's XML has no escapes, so markup in a text value is defused in the history.
    pieces = [p for p in PIECES if format != "qwen-xml" or "<" not in p or p == "<"]
    arguments = {"sku": noise(rng, pieces), "count": 120, "extra": {"k": [noise(rng), None]}}
    return [("stock", arguments), ("now", {}), *B7][: rng.randint(1, 3)]


def write(format, calls, text=""):
    return FORMATS[format].write_calls(text, [ToolCall("id", *call) for call in calls])


@pytest.mark.parametrize("markup", SHAPES)
@pytest.mark.parametrize(
    "lead", ["", "OK", "See `a`'s size. ", "It's 5\" wide. ", 'A stray " or `.\n', "```\nx\n```\n"]
)
def test_a_call_is_found_and_its_markup_hidden(lead, markup):
    assert read(lead + markup + "\n") == (lead, "", B7)


@pytest.mark.parametrize("markup", SHAPES)
@pytest.mark.parametrize(
    "quote",
    [
        *["Use `@`.", "``a ` @``", "```xml\n@\n```", "~~~\n@", "````\n```\n@\n```\n````", "> @"],
        *['He said "do @ now".', "他说“@”", "「@」", "Say 'don't @ now'", "- ```\n  @\n  ```"],
        *['It read: "Hello.\n\n@\n\nBye."', 'Stray ".\nSee "a @ b"', "So <think> @ </think> no"],
    ],
)
def test_a_quoted_call_stays_text(quote, markup):
    reply = quote.replace("@", markup)
    assert scan([reply]) == scan(reply) == (reply, "", [])


@pytest.mark.parametrize(
    "prose",
    [
        *["a < b, <b>c</b> <t", ENVELOPE, "stock is low\nstock", 'stock{"sku": "B7"} is a call.'],
        *['other{"a": 1}', "The <tool_call> tag ends at </tool_call>, see?", "The <think> tag."],
        *["Action: now\nAction Input: {}", XML.replace("stock", "other") + "\n</tool_call>"],
    ],
)
def test_prose_is_untouched(prose):
    assert read(prose) == (prose, "", [])


def test_prose_is_shown_as_it_arrives():
    scanner = TextScanner(TOOLS)
    deltas = ["Hello", " a < b", " `<tool_call>` is", " it<｜DS"]
    assert [scanner.feed(delta)[0] for delta in deltas] == [*deltas[:3], " it"]


def test_what_surrounds_a_call():
    assert read(f"`{HERMES}` so:\n{HERMES}\nSent.") == (f"`{HERMES}` so:\n\nSent.", "", B7)
    assert read(f"{HERMES}\n<tool_response>3</tool_response>Three. {HERMES}") == ("", "", B7)
    assert read('Wait.\nstock{"sku": "B7"}\n') == ("Wait.\n", "", B7)
    assert read(f"<tool_call>\n```json\n{ENVELOPE}\n```\n</tool_call>") == ("", "", B7)
    assert (
        read(V3.replace("stock<｜tool▁sep｜>", "function<｜tool▁sep｜>stock\n```json\n"))[2] == B7
    )
    assert read("Done.\n</tool_call>") == ("Done.\n", "", [])
    assert read(HERMES.replace("stock", "other"))[2] == [("other", {"sku": "B7"})]
    assert read(f"<think>a</think>{HERMES}", tools={}) == (HERMES, "a", [])


def test_a_considered_call_never_runs():
    assert read(f"<think>{HERMES}</think>\n\nNo.") == ("No.", HERMES, [])
    assert read(f"Maybe {HERMES}</think>No.") == ("Maybe No.", "", [])
    assert [c.name for c in calls_ending_reasoning(f"{XML} or\n{HERMES}\n", TOOLS)] == ["stock"]
    for reasoning in (f"{HERMES} or not", f"`{HERMES}`", HERMES[:40], f"```\n{HERMES}"):
        assert calls_ending_reasoning(reasoning, TOOLS) == []


def test_react():
    reply = 'Thought: Look.\nAction: stock\nAction Input: {"sku": "B7"}\n'
    reply += "Observation: 3\nFinal Answer: 3"
    assert read(reply, "react") == ("", "Look.\n", B7)
    assert read("Thought: So.\nFinal Answer: 3\nAction: buy", "react")[:2] == (
        "3\nAction: buy",
        "So.\n",
    )


def test_an_empty_list_declines():
    scanner = TextScanner(TOOLS)
    scanner.feed("<tool_call>[]</tool_call>")
    assert scanner.finish(False) == ("", "", [])


def test_malformed_arguments_are_passed_on_as_written():
    (call,) = scan(["<tool_call>{'name': 'stock', 'arguments': {'sku': '}',}}</tool_call>"])[2]
    assert (call.name, call.arguments, call.cut_off) == ("stock", "{'sku': '}',}", False)


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        *[("sku", text, text) for text in ("007", "true", " a\n", "a</parameter>b", XML)],
        *[("note", "1", "1"), ("count", "3", 3), ("count", "x", "x"), ("rush", "True", True)],
        *[("any", "[1]", [1]), ("any", "NaN", "NaN"), ("count", '1,"rush":1', '1,"rush":1')],
    ],
)
def test_xml_values_are_typed_by_the_schema(key, text, value):
    assert read(XML.replace("sku", key).replace("B7", text))[2] == [("stock", {key: value})]


@pytest.mark.parametrize(
    ("name", "pointer"), [("节点", "%E8%8A%82%E7%82%B9"), ("a/b", "a~1b"), ("a b", "a%20b")]
)
def test_xml_values_are_typed_through_an_escaped_reference(name, pointer):
    sku = {"$ref": f"#/$defs/{pointer}"}
    tools = {"stock": {"properties": {"sku": sku}, "$defs": {name: {"type": "string"}}}}
    assert read(XML.replace("B7", "1.10"), tools=tools)[2] == [("stock", {"sku": "1.10"})]


@pytest.mark.parametrize(
    "reply",
    [
        XML.replace("B7", "a</parameter></function>b"),
        XML.replace("B7", "B7\n<parameter=count>\n3"),
        HERMES.replace("B7", 'print("}}")'),
        '<tool_call name="stock" sku="B7"></tool_call>',
    ],
)
def test_a_call_with_an_unsure_end_never_runs(reply):
    assert [call.cut_off for call in scan([reply])[2]] == [True]


@pytest.mark.parametrize("format", FORMATS)
def test_written_calls_are_read_back(format):
    rng = random.Random(1)
    for _ in range(100):
        calls = random_calls(rng, format)
        text, reasoning, found = read(write(format, calls, "Checking."), format)
        assert (text + reasoning, found) == ("Checking.\n", calls)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("truncated", [False, True])
def test_no_prefix_runs_with_other_arguments(format, truncated):
    rng = random.Random(2)
    for _ in range(4):
        calls = random_calls(rng, format)
        reply = write(format, calls)
        for end in range(len(reply)):
            text, _, found = scan([reply[:end]], format, truncated)
            whole = [(c.name, json.loads(c.arguments)) for c in found if not c.cut_off]
            assert whole == calls[: len(whole)]
            assert len(text) < len("Action: stock"), reply[:end]


@pytest.mark.parametrize("format", [None, "react"])
def test_any_chunking_gives_the_same_reply(format):
    rng = random.Random(3)
    for _ in range(1500):
        reply, truncated = noise(rng), rng.random() < 0.3
        cuts = sorted(rng.choices(range(len(reply) + 1), k=6))
        chunks = [reply[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
        expected = scan([reply], format, truncated)
        assert scan(chunks, format, truncated) == scan(reply, format, truncated) == expected, reply


@pytest.mark.parametrize("format", FORMATS)
def test_a_result_cannot_close_its_wrapper_or_pose_as_a_call(format):
    rng, prompt = random.Random(4), FORMATS[format]
    empty = prompt.write_results([("stock", "")])
    before = prompt.write_results([("stock", "@")]).index("@")
    for _ in range(200):
        turn = prompt.write_results([("stock", noise(rng) + ".")])
        for marker in ("<tool_", "</tool_", "<|", "<｜", *prompt.stop):
            assert turn.count(marker) == empty.count(marker)
        assert [c for c in scan([turn[before:]], format)[2] if c.format != "name-json"] == []


@pytest.mark.parametrize("format", FORMATS)
def test_the_prompt_offers_each_tool(format):
    tool = {"name": "stock", "description": "查库存", "parameters": TOOLS["stock"]}
    assert json.dumps(tool, ensure_ascii=False) in FORMATS[format].describe([tool])


def test_huge_and_deep_arguments():
    for markup in (HERMES, XML):
        head, tail = markup.split("B7")
        (call,) = scan([head, *["x" * 2000] * 5000, tail])[2]
        assert len(json.loads(call.arguments)["sku"]) == 10_000_000
    deep = "[" * 10_000 + "]" * 10_000
    assert deep in scan([HERMES.replace('"B7"', deep)])[2][0].arguments
    assert deep in scan([XML.replace("sku", "extra").replace("B7", deep)])[2][0].arguments
