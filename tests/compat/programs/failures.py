"""A tool's exception is its result; service errors and bad setups reach the program."""

from qwen_agent.agents import Assistant
from qwen_agent.llm import ModelServiceError
from qwen_agent.tools.base import BaseTool, ToolServiceError, register_tool


@register_tool("fragile")
class Fragile(BaseTool):
    description = "Fails."
    parameters = [{"name": "fatal", "type": "boolean"}]

    def call(self, params, **kwargs):
        print("ran", params)
        if self._verify_json_format_args(params)["fatal"]:
            raise ToolServiceError(code="503", message="Down.")
        raise KeyError("x")


bot = Assistant(["fragile"], llm())
question = [{"role": "user", "content": "Try."}]
_, result, answer = bot.run_nonstream(question)
print(result["content"].splitlines()[:2], answer)  # Only Qwen-Agent adds the traceback.
try:
    bot.run_nonstream(question)
except ToolServiceError as error:
    print(error.code, error.message)
try:
    bot.run_nonstream(question)
except ModelServiceError as error:
    print("refused", "No such model" in str(error))
for mistake in (lambda: Assistant(["absent"], llm()), lambda: register_tool("fragile")(Fragile)):
    try:
        mistake()
    except ValueError:
        print("ValueError")
