"""An MCP server in function_list."""

import os

from qwen_agent.agents import Assistant

server = {"command": os.environ["SERVER_PYTHON"], "args": [os.environ["SERVER_FILE"]]}
bot = Assistant(llm=llm(), function_list=[{"mcpServers": {"maths": server}}])
print(sorted(bot.function_map))
print(bot.run_nonstream([{"role": "user", "content": "Spell out 3 + 5."}]))
