"""Files on the agent and in a message, knowledge in their place, and a tool that wants them."""

from pathlib import Path

from qwen_agent.agents import Assistant
from qwen_agent.tools import BaseTool


class Listing(BaseTool):
    name = "listing"
    description = "List the files."
    file_access = True

    def call(self, params, files, **kwargs):
        print("ran", files)
        return "Listed."


Path("door.txt").write_text("The door code is 4711.", "utf-8")
Path("safe.txt").write_text("保险箱的密码是 9042。", "utf-8")
bot = Assistant([Listing()], llm(), files=["door.txt"])
question = [{"role": "user", "content": [{"text": "Which codes?"}, {"file": "safe.txt"}]}]
print(bot.run_nonstream(question))
print(bot.run_nonstream(question, knowledge="The gate code is 1234."))
