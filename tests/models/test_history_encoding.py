"""However a history changes between requests, what was remembered gives the same bytes."""

import random
from dataclasses import replace

import pytest

from callwright import Model
from callwright.messages import Message, ToolCall, hidden
from callwright.models import anthropic, chat, responses
from callwright.models.request import Encoded, Request


def a_round(dice):
    calls = tuple(ToolCall(f"c{dice.random()}", "look", {}) for _ in range(dice.randrange(4)))
    results = [Message("tool", "结果" * dice.randrange(200), call_id=call.id) for call in calls]
    return [Message("assistant", "So.", calls=calls), *(results or [Message("user", "More.")])]


@pytest.mark.parametrize("protocol", [chat, anthropic, responses])
@pytest.mark.parametrize("seed", range(5))
def test_a_remembered_history_encodes_as_a_new_one(protocol, seed):
    dice, encoded, history = random.Random(seed), Encoded(), [Message("user", "Go.")]
    models = [
        Model("one", base_url="http://127.0.0.1:1/v1"),
        Model("two", base_url="http://127.0.0.1:1/v1", tool_format="hermes"),
    ]
    for _ in range(100):
        note = []
        match dice.randrange(10):
            case 0:  # Compaction never cuts between a call and its result.
                cut = dice.choice([at for at, m in enumerate(history) if m.role != "tool"])
                history[:cut] = map(hidden, history[:cut])
            case 1:
                history = [Message("user", f"Summary {dice.random()}.")]
            case 2:
                models.reverse()
            case 3:
                note = [Message("user", "Call a tool.")]
            case 4:
                pass  # A retry.
            case _:
                history += a_round(dice)
        sent, instructions = history + note, dice.choice(["", "Be brief.", "简短些。"])
        remembered = Request(instructions, sent, encoded=encoded)
        new = Request(instructions, [replace(message) for message in sent])
        body = {"model": "m"} | protocol.settings(models[0], new)
        assert protocol.encode(models[0], remembered, body) == protocol.encode(models[0], new, body)
