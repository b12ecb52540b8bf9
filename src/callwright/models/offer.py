"""The tools on offer, and the form in which each provider is sent them."""

from collections.abc import Callable, Container, Hashable, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple, TypeVar

from callwright.messages import ToolCall, estimate_tokens, to_bytes, to_json
from callwright.models.aliases import wire_id, wire_key, wire_name
from callwright.models.rules import IdRule, Json, ToolRules
from callwright.models.schemas import translate

T = TypeVar("T")


class WireTool(NamedTuple):
    # The tool's own `{name, description, parameters}`, and the same as it is sent.
    own: Json
    sent: Json
    # The parameter that each alias stands for.
    keys: dict[str, str]
    relays: bool = False

    @property
    def schema(self) -> Json:
        """The tool's own, for reading what the model writes under either name of a parameter."""
        schema: Json = self.own["parameters"]
        aliased = {alias: schema["properties"][key] for alias, key in self.keys.items()}
        return schema | {"properties": schema["properties"] | aliased} if aliased else schema


# By the name that is sent.
WireTools = dict[str, WireTool]


class Offer:
    """The tools on offer, as `{name, description, parameters}`. Runs share one, and its cache."""

    def __init__(self, specs: Sequence[Json] = (), relay: str = "") -> None:
        """`relay` names the one through which the model calls tools that are not among them."""
        self.specs = tuple(specs)
        self.tokens = estimate_tokens(to_json(self.specs))
        self._relay = relay if any(spec["name"] == relay for spec in self.specs) else ""
        self._cache: dict[Hashable, Any] = {}

    def cached(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._cache:
            self._cache[key] = make()
        value: T = self._cache[key]
        return value

    def only(self, *names: str) -> "Offer":
        kept = (spec for spec in self.specs if spec["name"] in names)
        return self.cached(frozenset(names), lambda: Offer(list(kept), self._relay))

    def without(self, digests: tuple[str, ...]) -> "Offer":
        kept = (spec for spec in self.specs if not is_among(spec, digests))
        return self.cached(digests, lambda: Offer(list(kept), self._relay))

    def on_wire(self, rules: ToolRules) -> WireTools:
        tools = (_on_wire(spec, rules, self._relay) for spec in self.specs)
        return self.cached(rules, lambda: {tool.sent["name"]: tool for tool in tools})

    def as_written(self, call: ToolCall, ids: IdRule, rules: ToolRules) -> ToolCall:
        """An earlier call, under the id, the name and the keys that the model knows."""
        name, arguments = wire_name(call.name, rules), call.arguments
        if (tool := self.on_wire(rules).get(name)) is None and self._relay:
            # Or it would copy this form, and a provider might force the name into a listed one.
            name, arguments = self._relay, {"name": call.name, "arguments": arguments}
        elif tool and tool.keys:
            aliases = {key: alias for alias, key in tool.keys.items() if alias not in arguments}
            arguments = {aliases.get(key, key): value for key, value in arguments.items()}
        return ToolCall(wire_id(call, ids, rules), name, arguments, extra=call.extra)

    def encoded(self, shape: Callable[[Json], Json], rules: ToolRules) -> bytes:
        return self.cached(
            (shape, rules),
            lambda: to_bytes([shape(tool.sent) for tool in self.on_wire(rules).values()]),
        )


NO_TOOLS = Offer()


def digest(spec: Json) -> str:
    """Agents that share a model may have different tools of one name."""
    return blake2b(to_bytes(spec), digest_size=8).hexdigest()


def is_among(spec: Json, digests: Container[str]) -> bool:
    return bool(digests) and digest(spec) in digests


def _on_wire(spec: Json, rules: ToolRules, relay: str) -> WireTool:
    name, own = wire_name(spec["name"], rules), spec["parameters"]
    schema, note = translate(own, rules, plain=is_among(spec, rules.plain))
    described = (
        spec["description"] if name == spec["name"] else "{name}: {description}".format(**spec)
    )
    described = f"{described}\n\n{note}".lstrip() if note else described
    keys = {alias: key for key in own["properties"] if (alias := wire_key(key, rules)) != key}
    sent = {"name": name, "description": described, "parameters": schema}
    return WireTool(spec, sent, keys, spec["name"] == relay)
