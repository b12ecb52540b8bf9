"""The flags that describe an agent, shared by every command that runs one."""

import os
import re
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import Group, Parameter

from callwright import toolkit
from callwright.agent import Agent
from callwright.cli import programs
from callwright.cli.loading import altered, load_tools
from callwright.errors import ConfigError
from callwright.hosting.home import default_journal
from callwright.journal import Journal
from callwright.journal.files import check_not_journal
from callwright.models.model import Model, Price
from callwright.models.providers import PROVIDERS
from callwright.net.credentials import register_settings
from callwright.redaction import redact_error, register_key
from callwright.run.capability import Capability
from callwright.run.limits import Limits
from callwright.strategies import find_strategy

AgentFlag = Annotated[
    str | None, Parameter(help="FILE.py:NAME: an Agent of your own, which other flags adjust.")
]
JournalFlag = Annotated[
    str | None,
    Parameter(
        help="A SQLite path or a Postgres URL. Default: the agent's own, else "
        "CALLWRIGHT_JOURNAL, else this program's."
    ),
]
SearchedFlag = Annotated[
    str | None,
    Parameter(
        help="A SQLite path or a Postgres URL. Default: CALLWRIGHT_JOURNAL, else every program's."
    ),
]

# With no model named, the first of these whose key is set.
_DEFAULT_MODELS = {
    "dashscope": "qwen3.7-plus",
    "deepseek": "deepseek-flash",
    "anthropic": "claude-sonnet-5-6",
    "openai": "gpt-5.4",
    "gemini": "gemini-3.8-flash",
}
_TOOLS_HELP = f"Separated by commas: FILE.py, FILE.py:NAME, {', '.join(toolkit.NAMES)}."
_LIMITS = ("steps", "tokens", "cost", "seconds")
MODEL_FLAGS = ("base_url", "api_key", "thinking", "context_window", "price")


@Parameter(name="*", group=Group("Agent", sort_key=1), show_default=False)
@dataclass(kw_only=True)
class AgentOptions:
    """What the agent is made of.

    Args:
        model: Such as qwen3.7-plus, ollama:qwen3 or local. Further ones are fallbacks.
        base_url: The model server's address. Default: CALLWRIGHT_BASE_URL.
        api_key: The model's key. Default: its provider's variable, or CALLWRIGHT_API_KEY.
        mcp: A JSON file of MCP servers whose tools to use.
        openapi: An OpenAPI document's path or URL, or @FILE of settings for one.
        workspace: The folder that the toolkit's file tools may use.
        knowledge: A folder of documents to answer from, with sources.
        memory: Remember facts about the user from one conversation to the next.
        skills: A folder of Agent Skills, or one skill. Their scripts work in --workspace.
        instructions: The system prompt.
        strategy: react (the default), single, plan, code or reflexion.
        thinking: How much the model reasons.
        context_window: The model's context size, in tokens.
        price: INPUT,OUTPUT or INPUT,OUTPUT,CACHED: the price of a million tokens.
        max_steps: Stop after this many model requests. Default: 50.
        max_tokens: Stop after this many tokens in all.
        max_cost: Stop at this cost.
        max_seconds: Stop after this long.
    """

    model: Annotated[list[str], Parameter(alias="-m")] = field(default_factory=list)
    base_url: str | None = None
    api_key: str | None = field(default=None, repr=False)
    tools: Annotated[list[str], Parameter(alias="-t", help=_TOOLS_HELP)] = field(
        default_factory=list
    )
    mcp: list[Path] = field(default_factory=list)
    openapi: list[str] = field(default_factory=list)
    workspace: Path | None = None
    knowledge: Path | None = None
    memory: bool | None = None
    skills: Path | None = None
    instructions: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None
    strategy: str | None = None
    thinking: Literal["off", "on", "low", "medium", "high", "max"] | None = None
    context_window: int | None = None
    price: str | None = None
    max_steps: int | None = None
    max_tokens: int | None = None
    max_cost: float | None = None
    max_seconds: float | None = None

    def __post_init__(self) -> None:
        self.model, self.tools = split_commas(self.model), split_commas(self.tools)
        register_key(self.api_key)
        # Where each of `openapi` sends its calls, once the tools are loaded. It is not a flag.
        self.api_addresses: dict[str, str] = {}
        if any(map(_holds_key, self.openapi)):
            raise ConfigError(
                "--openapi is stored with the run, so its URL cannot hold a login or a key. Use "
                '--openapi @api.json, holding {"spec": "URL, with ${VARIABLE} for the key"}.'
            )

    def given(self) -> dict[str, Any]:
        """The flags that were set."""
        values = {f.name: getattr(self, f.name) for f in fields(self)}
        return {name: value for name, value in values.items() if value not in (None, [])}

    def resolved(self) -> "AgentOptions":
        """With the model and its address filled in from the environment."""
        names = self.model or split_commas([os.environ.get("CALLWRIGHT_MODEL", "")])
        embedded = names and all(name.partition(":")[0] == "local" for name in names)
        base_url = self.base_url or (None if embedded else os.environ.get("CALLWRIGHT_BASE_URL"))
        if not names and (base_url or self.api_key):
            raise ConfigError("Say which model to use, with --model NAME or CALLWRIGHT_MODEL.")
        return replace(self, model=names or [_default_model()], base_url=base_url or None)

    def program(self, *more_tools: str) -> str:
        """The program that these flags make, in the current folder."""
        paths = [*self.mcp, *self.openapi, self.workspace]
        return programs.of_flags(os.getcwd(), [*self.tools, *more_tools], paths)

    def build(self, journal: str | Journal | None = None, name: str | None = None) -> Agent:
        """Runs are recorded in `journal`, or in the program's."""
        models = self.models()
        if self.max_cost and not all(m.price or m.provider.reports_cost for m in models):
            raise ConfigError("--max-cost needs the model's price. Add --price INPUT,OUTPUT.")
        return Agent(
            models,
            tools=self.load_tools(),
            capabilities=self._capabilities(),
            instructions=self.instructions,
            name=name,
            strategy=self.strategy or "react",
            limits=self.limits(Limits()),
            journal=journal or default_journal(self.program()),
        )

    def _capabilities(self) -> list[Capability]:
        chosen: list[Capability] = []
        if self.knowledge:
            from callwright.cli.indexing import indexed

            chosen.append(indexed(self.knowledge))
        if self.memory:
            from callwright.capabilities.memory import Memory

            chosen.append(Memory())
        if self.skills:
            from callwright.capabilities.skills import Skills

            chosen.append(Skills(self.skills, workspace=self.workspace))
        return chosen

    def adjust(self, agent: Agent) -> Agent:
        """A copy of the user's own agent, with the flags that were set in place of its settings."""
        if self.tools or self.mcp or self.openapi or self.workspace:
            raise ConfigError(
                "An agent brings its own tools. Drop --tools, --mcp, --openapi and --workspace."
            )
        if self.knowledge or self.memory or self.skills:
            raise ConfigError(
                "An agent brings its own capabilities. Drop --knowledge, --memory and --skills."
            )
        changes: dict[str, Any] = {"limits": self.limits(agent.setup.limits)}
        if self.model:
            changes |= {"models": self.models(), "router": None}
        elif stray := [name for name in MODEL_FLAGS if name in self.given()]:
            raise ConfigError(f"With your own agent, --{stray[0].replace('_', '-')} needs --model.")
        if self.strategy:
            changes["strategy"] = find_strategy(self.strategy)
        if self.instructions is not None:
            changes |= {"instructions": self.instructions, "find_instructions": None}
        return altered(agent, **changes)

    def models(self, **settings: Any) -> list[Model]:
        chosen = self.resolved()
        thinking: Any = {"off": False, "on": True}.get(self.thinking or "", self.thinking)
        models = [
            Model(
                name,
                base_url=None if name.partition(":")[0] == "local" else chosen.base_url,
                api_key=self.api_key,
                context_window=self.context_window,
                price=_price(self.price) if self.price else None,
                **{"thinking": thinking} | settings,
            )
            for name in chosen.model
        ]
        if self.api_key and len({model.base_url for model in models} - {""}) > 1:
            raise ConfigError(
                "--api-key would go to several providers. Set each one's variable instead: "
                f"{', '.join(dict.fromkeys(model.key_variable for model in models))}."
            )
        return models

    def load_tools(self) -> list[Any]:
        tools: list[Any] = []
        for name in self.tools:
            if name.isidentifier():
                tools.append(toolkit.load(name, self.workspace))
            else:
                tools += load_tools(name)
        if self.mcp:
            from callwright.remote.mcp import MCP

            for path in self.mcp:
                check_not_journal(os.path.expanduser(path))
                tools.append(MCP(path))
        if self.openapi:
            from callwright.remote.openapi.settings import from_flag

            apis = {each: from_flag(each, self.workspace) for each in dict.fromkeys(self.openapi)}
            self.api_addresses = {each: api.address for each, api in apis.items()}
            tools += apis.values()
        return tools

    def limits(self, base: Limits) -> Limits:
        given = {name: getattr(self, f"max_{name}") for name in _LIMITS}
        for name, value in given.items():
            if value is not None and not value > 0:
                raise ConfigError(f"--max-{name} takes a number above 0.")
        return replace(base, **{name: value for name, value in given.items() if value})


def split_commas(values: list[str]) -> list[str]:
    """A file whose name holds a comma stays whole."""
    parts = (p for v in values for p in ([v] if os.path.isfile(v) else re.split("[,，]", v)))
    return list(dict.fromkeys(part.strip() for part in parts if part.strip()))


def _holds_key(url: str) -> bool:
    register_settings([("", url)])
    return bool(re.match(r"\w+://[^/]*@", url)) or ("://" in url and redact_error(url) != url)


def _default_model() -> str:
    keyed = [p for p in PROVIDERS.values() if os.environ.get(p.key_variable, "").strip()]
    for provider in keyed:
        if provider.name in _DEFAULT_MODELS:
            return _DEFAULT_MODELS[provider.name]
    if keyed:
        raise ConfigError(
            f"{keyed[0].key_variable} is set, but no model is. Pass --model {keyed[0].name}:NAME "
            "or --model local, or set CALLWRIGHT_MODEL."
        )
    return "local"


def _price(text: str) -> Price:
    try:
        numbers = [float(part) for part in re.split("[,，]", text)]
        if all(0 <= number < float("inf") for number in numbers):
            return Price(*numbers)
    except (ValueError, TypeError):
        pass
    raise ConfigError("--price takes INPUT,OUTPUT for a million tokens, such as 0.8,2.")
