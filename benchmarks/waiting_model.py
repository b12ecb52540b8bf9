"""The model of the long conversation, and its provider's bill.

The model knows which tool a turn needs when it sees it, and the arguments. It calls only what is on
offer, calls no tool whose parameters it has not seen, and answers only with a fact in its request.
"""

import json
import re
from array import array
from collections import Counter
from functools import cache

from waiting_server import Reply, text_of

WINDOW, BLOCK = 256_000, 64


class PrefixCache:
    """Tools come first, then the messages. Whole blocks that began any earlier request are hits."""

    def __init__(self, encode):
        self._tokens = cache(lambda text: array("I", encode(text)).tobytes())
        self._seen = set()

    def read(self, body):
        """All of a request's tokens, and those that were cached."""
        pieces = [json.dumps(tool, ensure_ascii=False) for tool in body["tools"]]
        for message in body["messages"]:
            calls = [call["function"] for call in message.get("tool_calls") or ()]
            written = "".join(f"\n{call['name']}{call['arguments']}" for call in calls)
            pieces.append(f"<{message['role']}>\n{text_of(message)}{written}\n")
        data, chain, hits = b"".join(map(self._tokens, pieces)), 0, 0
        for end in range(4 * BLOCK, len(data) + 1, 4 * BLOCK):
            chain = hash((chain, data[end - 4 * BLOCK : end]))
            hits += chain in self._seen
            self._seen.add(chain)
        return len(data) // 4, hits * BLOCK


class Talker:
    def __init__(self, talk, encode):
        self._turns, self._cache = talk["turns"].copy(), PrefixCache(encode)
        self._tools = {tool["name"]: tool for tool in talk["tools"]}
        self.bill = Counter()

    def __call__(self, body):
        tokens, cached = self._cache.read(body)
        assert tokens <= WINDOW, f"{tokens:,} tokens do not fit the window."
        said = self._next(body)
        self.bill.update(tokens=tokens, uncached=tokens - cached, requests=1)
        text, calls = (said, ()) if isinstance(said, str) else ("", [said])
        return Reply(text, calls, input_tokens=tokens, cached_tokens=cached)

    def _next(self, body):
        messages, offered = body["messages"], {t["function"]["name"] for t in body["tools"]}
        texts, turn = list(map(text_of, messages)), self._turns[0]
        start = max(at for at, text in enumerate(texts) if text == turn["prompt"])
        since = texts[start:]
        if any(turn["fact"] in text for text in since):
            return f"It has ticket {self._turns.pop(0)['fact']}."
        calls = [c["function"] for m in messages[start:] for c in m.get("tool_calls") or ()]
        made = [(call["name"], json.loads(call["arguments"])) for call in calls]
        if previews := [text for text in since if 'read_result(id="' in text]:
            name, arguments = "read_result", _reading(turn, previews[0], since[-1], made)
        else:
            name, arguments = self._reaching(turn, offered, texts, made)
        assert name in offered and (name, arguments) not in made, (name, arguments, since[-1])
        return name, arguments

    def _reaching(self, turn, offered, texts, made):
        name, tool = turn["tool"], self._tools[turn["tool"]]
        if name in offered:
            return name, turn["arguments"]
        named = [text for text in texts if f'"{name}"' in text]
        keys = [f'"{key}"' for key in ("properties", *tool["parameters"]["properties"])]
        if any(all(key in _entry(text, name) for key in keys) for text in named):
            return "use_tool", {"name": name, "arguments": turn["arguments"]}
        if any(f'"{name}"' in text for text in texts[-1:]):
            return "find_tools", {"query": name}
        # In the user's words first. The tool's description stands in for a model's own rewording.
        return "find_tools", {"query": tool["description"] if made else turn["need"]}


def _entry(text, name):
    """What a JSON object of tools says of one."""
    return json.dumps(json.loads(text[text.index("{") :]).get(name))


def _reading(turn, preview, latest, made):
    """A query if the question and the preview give one; otherwise page after page."""
    arguments = {"id": re.search(r'read_result\(id="(.*?)"', preview)[1]}
    first = not any(name == "read_result" for name, _ in made)
    listed = "items: list of" in preview
    if first and "words" in turn:
        return arguments | {"query": turn["words"]}
    if first and "id" in turn and listed and re.search(r"\bid: int", preview):
        return arguments | {"query": f"items[?id==`{turn['id']}`]"}
    more = re.search(r"Continue with start=(\d+)", latest)
    arguments |= {"query": "items"} if listed else {}
    return arguments | ({"start": int(more[1])} if more else {})
