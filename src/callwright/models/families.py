"""What is known about models, wherever they are served, as data.

A short table of our own, since the packages that have one are large or lack Qwen. Compare it with
LiteLLM's at each release.
"""

import re
from typing import Any, Literal, NamedTuple

from callwright.models.rules import NINE_LETTERS, IdRule, Json, Protocol


class Family(NamedTuple):
    # Input tokens at a hosted service, or 0 if not known.
    window: int = 0
    sees: bool = True
    small: bool = False
    protocol: Protocol = "chat"
    # One that thinks "always" takes a level; one that thinks "one way" takes no setting at all.
    thinks: Literal["if asked", "by default", "always", "one way"] = "if asked"
    ids: IdRule | None = None
    # The format in which it was trained to write calls as text.
    text_format: str = "hermes"
    # For the embedded server: when it does not think, and when it does.
    sampling: tuple[Json, Json] = ({"temperature": 0}, {"temperature": 0})
    # Responses' `instructions` come after its input, where they are never cached.
    late_instructions: bool = False
    # Claude's thinking: given a budget, only paused between tools, or tied to what came before.
    budgeted: bool = False
    only_pauses: bool = False
    bound: bool = False
    forcible: bool = True


_FROM_5_5 = r"(5\.[5-9]|[6-9])"
# Qwen3's card warns that greedy decoding repeats without end.
_QWEN = {"top_k": 20, "min_p": 0}
_SAMPLING = (
    {"temperature": 0.7, "top_p": 0.8, **_QWEN},
    {"temperature": 0.6, "top_p": 0.95, **_QWEN},
)
_RESPONSES = {"protocol": "responses"}
# By a word in the name, rows for what follows that word. A later row overrides an earlier.
_ROWS: dict[str, list[tuple[str, dict[str, Any]]]] = {
    "qwen": [
        (r"(3\.[5-9]|[4-9][\d.]*)-(plus|flash)|(3\.[7-9]|[4-9][\d.]*)-max", {"window": 991_808}),
        (r"-(plus|flash)|3-coder-flash", {"window": 991_808}),
        (r"-max", {"window": 30_720}),
        (r"-(plus|max|turbo|flash)|3-(coder|max|next|1\.7b)|3\.7-max", {"sees": False}),
        (r"3\.[5-9]|[4-9]", {"thinks": "by default", "text_format": "qwen-xml"}),
        (r"3-coder", {"text_format": "qwen-xml"}),
        (r"[3-9]", {"sampling": _SAMPLING}),
    ],
    "deepseek": [
        ("", {"thinks": "by default", "text_format": "deepseek"}),
        (r"-?(flash|v[4-9])", {"window": 1_000_000, "text_format": "dsml"}),
        (r"-v4-pro", {"sees": False}),
    ],
    "glm-": [
        (r"(4\.[6-9]|5)(?![\dv])", {"window": 200_000}),
        (r"5\.[2-9]|[6-9]", {"window": 1_000_000}),
        (r"(4\.[5-9]|5(\.[0-3])?)(?![\d.v])", {"sees": False}),
        (r"5\.3", {"thinks": "always"}),
        (r"5\.3-flash", {"sees": True}),
    ],
    "kimi": [
        # It was trained on ids of this shape, and loses its way among others.
        ("", {"ids": IdRule(r"[\w.-]+:\d+", "functions.{name}:{number}")}),
        (r"-k2\.[5-7]", {"window": 262_144}),
        (r"-k2\.7-code", {"thinks": "one way"}),
        (r"-k[3-9]", {"window": 1_000_000, "thinks": "always"}),
    ],
    "minimax-m": [
        (r"[2-9]", {"window": 200_000}),
        (r"[12]", {"sees": False, "thinks": "one way"}),
    ],
    # Mistral, Ministral, Magistral, Devstral and Codestral.
    **{word: [("", {"ids": NINE_LETTERS})] for word in ("stral", "mixtral")},
    "gemini-": [(r"[3-9]", {"window": 1_000_000})],
    "gpt-": [
        (r"5", {"window": 272_000}),
        (r"5\.[4-9]|[6-9]", {"window": 922_000}),
        (r"5\.4-(mini|nano)|5\.6-cyber", {"window": 272_000}),
        (r".*-(chat|spark)", {"window": 0}),
        # Chat Completions lacks these, or refuses them tools while they reason.
        (r"5\.[6-9]|[6-9]|.*-pro\b", _RESPONSES),
        (r"5(-mini|-nano)?($|-\d)|6(-astra|\.1-sol|\.[2-9])", {"thinks": "always"}),
        (r"6\.[2-9]", {"late_instructions": True}),
    ],
    **{word: [("", _RESPONSES)] for word in ("o1-pro", "o3-pro", "codex", "-deep-research")},
    "claude": [
        ("", {"window": 200_000, "protocol": "anthropic"}),
        (r"-([a-z]+-(4\.[6-9]|[5-9])|fable|mythos)", {"window": 1_000_000}),
        (r"-(3|[a-z]+-4(\.[0-5])?(?![\d.]))", {"budgeted": True}),
        (rf"-((opus|sonnet)-[5-9]|haiku-{_FROM_5_5})", {"thinks": "by default"}),
        (rf"-(fable|mythos|opus-{_FROM_5_5})", {"thinks": "always"}),
        (rf"-sonnet-{_FROM_5_5}", {"only_pauses": True}),
        (rf"-([a-z]+-{_FROM_5_5}|fable|mythos)", {"bound": True, "forcible": False}),
        (r"-haiku", {"forcible": True}),
    ],
    "smollm": [("", {"sees": False, "small": True}), (r"(?!-?[3-9]\b)", {"text_format": "smollm"})],
    "phi": [(r"-?[34](\.5)?[-:]mini", {"small": True})],
    "granite": [(r"-?4[\w.-]*[-:]micro", {"small": True})],
}

SUCCESSORS = {
    "qwen-turbo": "qwen3.8-flash",
    "qwen-vl-max": "qwen3.8-max",
    "qwen-vl-plus": "qwen3.7-plus",
    "qwq-plus": "qwen3.7-plus",
    "qwen3-max": "qwen3.8-max",
    "qwen3-coder-plus": "qwen3.7-plus",
    "deepseek-chat": "deepseek-flash",
    "deepseek-reasoner": "deepseek-flash",
}


def bare_name(name: str) -> str:
    """Without a maker before it, as in "z-ai/" and "us.anthropic.", and with "4-6" as "4.6"."""
    bare = re.sub(r"^(.*/)?([a-z]+\.(?!gguf)){0,2}", "", name.lower())
    return re.sub(r"(?<=\d)-(?=\d(?![\db.]))", ".", bare)


def family_of(name: str) -> Family:
    bare, traits = bare_name(name), dict[str, Any]()
    for word in filter(bare.__contains__, _ROWS):
        for pattern, more in _ROWS[word]:
            if re.match(pattern, bare.rpartition(word)[2]):
                traits |= more
    if size := re.search(r"(?i)(?:^|[-:_/])e?(\d+(?:\.\d+)?)([bm])\b", name.replace("_", "-")):
        traits["small"] = float(size[1]) < 5 if size[2] in "bB" else float(size[1]) > 50
    return Family(**traits)
