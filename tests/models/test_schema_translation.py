"""For random schemas: the translation breaks no rule, and takes all that the tool takes.

Keywords such as `properties` always come with their type here. Without one, the translation takes
them to imply it, which is narrower than the standard but is what their authors mean.
"""

import random

import jsonschema_rs
import pytest
from support.faults import MODELS

from callwright import Model
from callwright.models.offer import Offer
from callwright.models.rules import ALL_SCHEMA_RULES, ToolRules
from callwright.testing import Received
from callwright.testing.providers import PROVIDERS
from callwright.testing.refusal import Refused
from callwright.tools.schema import as_parameters

STRICT = ("anthropic", "openai", "moonshot", "gemini")
KEYS = ["a", "b", "货号", "$top", "$ref", "type", "items"]
SCALARS = [None, True, 0, 1, 2.5, "", "x"]
TYPES = ["string", "integer", "number", "boolean", "null", "array", "object"]


def some(rng, items, most=3):
    return rng.sample(items, rng.randint(1, most))


def object_schema(rng, depth):
    node = {"properties": {key: schema(rng, depth) for key in some(rng, KEYS)}}
    if rng.random() < 0.4:
        node["required"] = some(rng, KEYS if rng.random() < 0.3 else [*node["properties"]], 1)
    if rng.random() < 0.3:
        node["additionalProperties"] = rng.choice([False, {}, schema(rng, depth)])
    return node | {"type": "object"}


def schema(rng, depth):
    def inner():
        return schema(rng, depth - 1)

    def member():  # A reference that reaches itself without a step into the value never ends.
        ref = {"$ref": rng.choice(["#", "#/$defs/node", "#/$defs/node/properties/a"])}
        return rng.choice([ref, ref | {"default": None}, inner(), inner()])

    def union():
        return {
            rng.choice(["anyOf", "oneOf", "allOf"]): [inner() for _ in range(rng.randint(1, 2))]
        }

    leaves = [
        lambda: rng.choice([{}, True, False, {"type": "number", "minimum": 1}]),
        lambda: {"type": rng.choice(TYPES), "default": None},
        lambda: {"type": some(rng, TYPES)},
        lambda: {"enum": some(rng, SCALARS)},
        lambda: {"type": rng.choice(TYPES[:3]), "enum": some(rng, SCALARS)},
        lambda: {"const": rng.choice([*SCALARS, [1], {}])},
    ]
    branches = [
        lambda: object_schema(rng, depth - 1),
        lambda: {"type": "object", "properties": {rng.choice(KEYS): member()}},
        lambda: {"type": "array", "items": member()},
        lambda: (
            {"type": "array", "prefixItems": [inner(), inner()]}
            | rng.choice([{}, {"maxItems": 2}, {"items": inner()}])
        ),
        lambda: union() | rng.choice([{}, {"default": None}, {"type": rng.choice(TYPES)}, union()]),
        lambda: object_schema(rng, depth - 1) | {"anyOf": [object_schema(rng, depth - 1)]},
        lambda: {"not": inner()},
    ]
    return rng.choice(leaves + branches if depth > 0 else leaves)()


def value(rng, depth):
    kind = rng.random() if depth else 0
    if kind < 0.5:
        return rng.choice(SCALARS)
    if kind < 0.75:
        return [value(rng, depth - 1) for _ in range(rng.randint(0, 3))]
    return {key: value(rng, depth - 1) for key in some(rng, KEYS, 2)}


@pytest.fixture(scope="module")
def cases():
    """Schemas, each with the arguments that it takes."""
    rng, found = random.Random(0), []
    values = [{k: value(rng, 3) for k in some(rng, KEYS, 2)} for _ in range(600)]
    for _ in range(300):
        root = object_schema(rng, 2)
        if rng.random() < 0.3:
            root[rng.choice(["anyOf", "oneOf", "allOf"])] = [object_schema(rng, 1) for _ in "ab"]
        kids = {"type": "array", "items": {"$ref": "#/$defs/node"}}
        root["$defs"] = {"node": {"type": "object", "properties": {"a": schema(rng, 0), "b": kids}}}
        own = as_parameters(root)
        found.append((own, list(filter(jsonschema_rs.validator_for(own).is_valid, values))))
    assert sum(len(taken) for _, taken in found) > 20_000
    return found


def refusal(provider, spec):
    body = {"model": "m", "messages": [], "tools": [{"type": "function", "function": spec}]}
    try:
        for rule in (*PROVIDERS[provider].rules, *PROVIDERS[provider].chat_rules):
            rule(Received(body))
    except Refused as refused:
        return str(refused)
    return None


@pytest.mark.parametrize("providers", [*zip(STRICT), STRICT], ids=[*STRICT, "learnt"])
def test_a_translation_passes_the_rules_and_narrows_nothing(providers, cases):
    known = Model(MODELS[providers[0]], base_url="http://127.0.0.1:1/v1").dialect.tools
    rules, raw = known if len(providers) == 1 else ToolRules(schema=ALL_SCHEMA_RULES), 0
    for own, taken in cases:
        spec = {"name": "f", "description": "", "parameters": own}
        (wire,) = Offer([spec]).on_wire(rules).values()
        raw += bool(refusal(providers[0], spec))
        assert not [*filter(None, (refusal(each, wire.sent) for each in providers))], str(own)
        fits = jsonschema_rs.validator_for(wire.sent["parameters"]).is_valid
        aliases = {key: alias for alias, key in wire.keys.items()}
        for arguments in taken:
            renamed = {aliases.get(key, key): each for key, each in arguments.items()}
            assert fits(renamed), f"{renamed} {own} {wire.sent}"
    assert raw > len(cases) // 4
