"""A subclass that writes the loop itself."""

from qwen_agent import Agent
from qwen_agent.llm.schema import FUNCTION, Message
from qwen_agent.tools import BaseTool


class Dice(BaseTool):
    name = "dice"
    description = "Roll a die."

    def call(self, params, **kwargs):
        print("ran", params)
        return 4


class Once(Agent):
    def _run(self, messages, lang="en", **kwargs):
        print(lang)
        functions = [tool.function for tool in self.function_map.values()]
        *_, reply = self._call_llm(messages, functions)
        wanted, name, arguments, _ = self._detect_tool(reply[-1])
        if wanted:
            reply = [*reply, Message(FUNCTION, self._call_tool(name, arguments), name=name)]
        for rest in self._call_llm(messages + reply, functions):
            yield reply + rest


print(Once([Dice()], llm(), name="once").run_nonstream([{"role": "user", "content": "掷骰子"}]))
