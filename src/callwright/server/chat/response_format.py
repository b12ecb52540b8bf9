"""A caller's `response_format`. An agent with `output=` must fit it; any other is given it."""

import json
from typing import Any

from callwright.agent.schema_output import SchemaOutput
from callwright.errors import CallwrightError, ConfigError
from callwright.messages import to_json
from callwright.run.output import Output
from callwright.run.setup import Setup
from callwright.strategies import NAMES, Reflexion
from callwright.tools.schema import Schema, tidy

_NOTES = ("description", "default", "examples", "deprecated", "$schema", "$id", "$comment")
# The model is sent it with each request, and references can multiply the work of validating.
_MAX_LENGTH, _MAX_OBJECTS = 50_000, 2000
_NO_SCHEMA = "response_format.json_schema.schema is no JSON Schema."


def read_format(form: Any, setup: Setup | None) -> tuple["Shape | None", str]:
    """What to fit the agent's typed answer to, or else a schema for the run, as text.

    Without `setup`, the model answers by itself.
    """
    form = form or {"type": "text"}
    kind = form.get("type") if isinstance(form, dict) else None
    if kind == "text":
        return None, ""
    if kind not in ("json_object", "json_schema"):
        raise ConfigError("response_format has a type: text, json_object or json_schema.")
    holder = form.get("json_schema") or form  # llama.cpp's clients put it beside the type.
    schema = holder.get("schema") if isinstance(holder, dict) else holder
    if setup and setup.output:
        return None if schema is None else Shape(schema, setup.output), ""
    if setup and not (setup.strategy in NAMES.values() or isinstance(setup.strategy, Reflexion)):
        raise ConfigError(
            "This agent's answer is what its workflow returns. Leave response_format out, or give "
            "the agent output=."
        )
    return None, _usable({"type": "object"} if schema is None else schema)


def _usable(schema: Any) -> str:
    """A schema that cannot be used must not be found out after the run has acted."""
    import jsonschema_rs

    try:
        text = json.dumps(schema)
        if len(text) <= _MAX_LENGTH and to_json(tidy(schema)).count("{") <= _MAX_OBJECTS:
            SchemaOutput(schema).tool.signature.validator  # noqa: B018 (It compiles on first use.)
            return text
    except (AttributeError, TypeError, ValueError, RecursionError, jsonschema_rs.ReferencingError):
        raise ConfigError(_NO_SCHEMA) from None
    except ConfigError as error:
        raise ConfigError(f"response_format cannot be used: {error}") from None
    raise ConfigError(
        f"response_format's schema is over {_MAX_LENGTH:,} characters or, with its references "
        f"written out, over {_MAX_OBJECTS:,} objects. Send a smaller one."
    )


class Shape:
    def __init__(self, wanted: Any, output: Output) -> None:
        import jsonschema_rs

        ours = output.tool.parameters
        forms = [ours]
        if list(ours["properties"]) == ["value"]:  # How a type that is no object is asked for.
            forms.append(ours["properties"]["value"] | {"$defs": ours.get("$defs", {})})
        try:
            fits = any(_implies(form, tidy(wanted)) for form in forms)
            self._validator = jsonschema_rs.validator_for(wanted, offline=True)
        except (AttributeError, TypeError, ValueError, jsonschema_rs.ReferencingError):
            raise ConfigError(_NO_SCHEMA) from None
        if not fits:
            raise ConfigError(
                "This agent's answers do not fit that response_format. Leave it out, or send "
                f"the agent's own schema: {to_json(forms[-1])}"
            )
        self._output = output

    def fit(self, text: str) -> str:
        """A model may leave out a field that has a default, or add one that `output=` drops."""
        from pydantic_core import to_jsonable_python

        if self._validator.is_valid(json.loads(text)):
            return text
        whole = to_jsonable_python(self._output.parse(text), by_alias=True)
        for data in (whole, {"value": whole}):
            if self._validator.is_valid(data):
                return to_json(data)
        raise CallwrightError("The answer does not fit response_format. Leave that out.")


def _implies(ours: Any, theirs: Any) -> bool:
    """Whether all that fits our schema fits theirs. When in doubt, no."""
    if theirs is True or ours == theirs:
        return True
    if not (isinstance(ours, dict) and isinstance(theirs, dict)):
        return False
    if options := ours.get("anyOf") or ours.get("oneOf"):
        return all(_implies(option, theirs) for option in options)
    return all(_keeps(ours, theirs, key) for key in theirs if key not in _NOTES)


def _keeps(ours: Schema, theirs: Schema, key: str) -> bool:
    wanted, fields = theirs[key], ours.get("properties", {})
    match key:
        case "anyOf" | "oneOf":
            return any(_implies(ours, option) for option in wanted)
        case "type":
            kinds = [wanted] if isinstance(wanted, str) else wanted
            return ours.get(key) in kinds or (ours.get(key) == "integer" and "number" in kinds)
        case "enum":
            choices = [ours["const"]] if "const" in ours else ours.get(key)
            return bool(choices) and all(choice in wanted for choice in choices or ())
        case "properties" | "required" | "additionalProperties" | "items" if (
            ours.get("type") == "null"
        ):
            return True
        case "required":
            return all(name in fields for name in wanted)
        case "properties" | "$defs":
            own = ours.get(key, {})
            return all(_implies(own[name], wanted[name]) for name in wanted if name in own)
        case "additionalProperties":
            others = [fields[name] for name in fields if name not in theirs.get("properties", {})]
            if rest := ours.get(key, "properties" not in ours):
                others.append(rest)
            return all(_implies(other, wanted) for other in others)
        case "items":
            return _implies(ours.get(key, {}), wanted)
    return bool(ours.get(key) == wanted)
