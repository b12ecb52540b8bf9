from common import KEY, MODEL, OPTIONS, PROMPT, URL, read_inbox, send_email
from qwen_agent.agents import FnCallAgent
from qwen_agent.tools.base import BaseTool


def as_tool(function, *names):
    properties = {name: {"type": "string"} for name in names}
    schema = {"type": "object", "properties": properties, "required": list(names)}

    class Tool(BaseTool):
        name, description, parameters = function.__name__, function.__doc__, schema

        def call(self, params, **kwargs):
            # A tool parses its own arguments. This is how the built-in ones do it.
            return function(**self._verify_json_format_args(params))

    return Tool()


settings = {"use_raw_api": True} if "use_raw_api" in OPTIONS else {}
llm = {"model": MODEL, "model_server": URL, "api_key": KEY, "generate_cfg": settings}
agent = FnCallAgent([as_tool(read_inbox), as_tool(send_email, "to", "body")], llm)
*_, messages = agent.run([{"role": "user", "content": PROMPT}])
print(repr(messages[-1]["content"]))
