"""How one server wants to be spoken to. It starts from the tables, and learns from refusals."""

from dataclasses import dataclass, field
from typing import Any

from callwright.models.families import Family, bare_name
from callwright.models.providers import PROVIDERS, Provider, maker_of
from callwright.models.rules import IdRule, MediaRules, Protocol, ToolRules

# Whoever speaks one of these protocols is likely to have its owner's rules.
_OWNERS = {"anthropic": PROVIDERS["anthropic"], "responses": PROVIDERS["openai"]}


@dataclass(slots=True)
class Dialect:
    tools: ToolRules
    ids: IdRule
    media: MediaRules
    # As in Family.
    thinks: str
    reasoning_field: str
    replay: str
    forcing: str
    max_tokens_field: str
    # Set when tools go in the prompt.
    tool_format: str | None = None
    # The settings through which the server may constrain decoding.
    constraints: tuple[str, ...] = ()
    # The chat template takes only user and assistant turns, one after the other.
    alternates: bool = False
    # Whether sound has been tried in its other form, so that it is not changed back and forth.
    sound_changed: bool = False
    # Settings, each with the value that the server would not take, or `...` for any.
    refused: list[tuple[str, Any]] = field(default_factory=list)
    # While tools are left out in turn: the refusal, and the digest and name of each yet to try,
    # after the one that is out now.
    trial: tuple[str, list[tuple[str, str]]] | None = None
    # Rises with each thing learnt from a refusal.
    lessons: int = 0

    @property
    def vision(self) -> bool:
        return "image" in self.media.kinds

    @property
    def key(self) -> str:
        """Stands for all that a message's encoding depends on."""
        rules = hash((self.tools, self.ids, self.media, self.lessons))
        return f"{self.reasoning_field} {self.replay} {self.tool_format} {rules}"


def dialect_of(
    provider: Provider, name: str, family: Family, protocol: Protocol, *, sees: bool
) -> Dialect:
    """A hosted gateway hands a request on, so the rules of the model's maker hold there too."""
    maker = maker_of(bare_name(name)) if provider.key_variable else None
    heeded = [row for row in (provider, maker, _OWNERS.get(protocol)) if row]
    media = _media([row.media for row in heeded])
    kinds = media.kinds if protocol == "chat" else ("image", "document")
    return Dialect(
        _tools([row.tools for row in heeded]),
        _ids([row.ids for row in heeded], family, protocol),
        media._replace(kinds=kinds if sees else ()),
        family.thinks,
        provider.reasoning_field,
        provider.replay,
        provider.forcing if family.forcible or protocol != "anthropic" else "no",
        provider.max_tokens_field,
    )


def _tools(rules: list[ToolRules]) -> ToolRules:
    names = next((each.names for each in rules if each.names != ToolRules().names), rules[0].names)
    schema = tuple(sorted({rule for each in rules for rule in each.schema}))
    return rules[0]._replace(names=names, schema=schema)


def _ids(rules: list[IdRule], family: Family, protocol: Protocol) -> IdRule:
    strictest = next((each for each in reversed(rules) if each != IdRule()), IdRule())
    if family.ids and protocol != "chat":  # Its own go back, but no others are made like them.
        return strictest._replace(kept=f"{strictest.kept}|{family.ids.kept}")
    return family.ids or strictest


def _media(rules: list[MediaRules]) -> MediaRules:
    """The provider says how media is sent. What it leaves open about pictures, the others say."""
    return rules[0]._replace(
        pictures=next(filter(None, (each.pictures for each in rules)), ()),
        pixels=next(filter(None, (each.pixels for each in rules)), 0),
        size=next(filter(None, (each.size for each in rules)), 0),
    )
