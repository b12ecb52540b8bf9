"""An answer that fits a caller's JSON Schema, from an agent whose answers are text."""

import json
from typing import Any

from callwright.errors import ToolError
from callwright.messages import to_json
from callwright.run.output import Output
from callwright.tools.run_tool import RunTool, parameters
from callwright.tools.schema import Schema, tidy
from callwright.tools.validation import invalid, shorten


class SchemaOutput(Output):
    """The answer stays text, since that is what the agent's hooks were written to judge."""

    def __init__(self, schema: Schema) -> None:
        import jsonschema_rs

        super().__init__(Any)
        validator = jsonschema_rs.validator_for(schema, offline=True)
        shown = tidy(schema)
        wrapped = not shown.get("properties") or shown.get("type", "object") != "object"
        if wrapped:
            shared = {key: shown.pop(key) for key in ("$defs", "definitions") if key in shown}
            shown = parameters(["value"], value=shown) | shared

        def parse(text: str) -> Any:
            try:
                errors = list(validator.iter_errors(json.loads(text, parse_constant=int)))
            except (ValueError, RecursionError):
                raise ToolError("The answer is not JSON.") from None
            if errors:
                raise invalid(shorten(error.message) for error in errors)
            return text

        async def final_answer(run: Any, call_id: str, /, **arguments: Any) -> Any:
            return parse(to_json(arguments["value"] if wrapped else arguments))

        self.parse, self.wrapped = parse, wrapped
        self.tool = RunTool(
            final_answer, name=self.tool.name, description=self.tool.description, parameters=shown
        )
