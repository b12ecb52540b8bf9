"""Who speaks when no model chooses, and what each member is given."""

import random
from unittest.mock import patch

from qwen_agent import Agent
from qwen_agent.agents.group_chat import GroupChat
from qwen_agent.llm.schema import Message


class Member(Agent):
    def _run(self, messages, **kwargs):
        yield [Message("assistant", f"I am {self.name}.")]
        print(self.name, "heard", *(f"{m.content}<{m.role}>" for m in messages))


def show(method, text="Go.", **options):
    chat = GroupChat([Member(name=name) for name in "abc"], method)
    print(chat.run_nonstream([{"role": "user", "content": text}], **options))


show("round_robin", max_round=5)
show("round_robin", "Go. @b")
show("round_robin", mentioned_agents_name=["c", "c", "a"])
random.seed(1)
show("random")
with patch("builtins.input", side_effect=["c", "x", "y", "z"]):
    show("manual", max_round=2)
