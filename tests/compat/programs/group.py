"""A group from a config, with a host, a tool, a mention and a person."""

from qwen_agent.agents import GroupChat
from qwen_agent.agents.user_agent import PENDING_USER_INPUT
from qwen_agent.llm.schema import Message
from qwen_agent.tools.base import BaseTool, register_tool


@register_tool("place")
class Place(BaseTool):
    description = "Put a stone on the board."
    parameters = []

    def call(self, params, **kwargs):
        print("ran", params)
        return "ok"


config = {
    "background": "A game.",
    "agents": [
        {"name": "Board", "description": "Keeps the board.", "selected_tools": ["place"]},
        {"name": "Ming", "description": "Plays white.", "instructions": "Give only your move."},
        {"name": "Tang", "description": "Plays black.", "is_human": True},
    ],
}
bot = GroupChat(agents=config, llm=llm())
print([agent.name for agent in bot.nonuser_agents])
messages = []
for move, options in (("1,1", {}), ("2,2", {}), ("3,3", {"need_batch_response": False})):
    messages.append(Message("user", move, name="Tang"))
    response = bot.run_nonstream(messages, **options)
    print([(m.role, m.name, m.content) for m in response])
    messages.extend(m for m in response if m.content != PENDING_USER_INPUT)
