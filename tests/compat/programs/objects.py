"""Message objects in give Message objects out, and a tool may return content items."""

from qwen_agent.agents import Assistant
from qwen_agent.llm.schema import USER, ContentItem, Message
from qwen_agent.tools import BaseTool


class Notes(BaseTool):
    name = "notes"
    description = "Read the notes."

    def call(self, params, **kwargs):
        print("ran", params)
        return [ContentItem(text="Buy milk.")]


question = Message(USER, [ContentItem(text="What is in my notes?")])
reply = Assistant([Notes()], llm()).run_nonstream([question])
print(reply, question, question.content[0].type, question.content[0].value)
print(reply[0].function_call.name, reply[-1]["content"], reply[-1].get("name", "nobody"))
print(reply[-1].model_dump_json())
