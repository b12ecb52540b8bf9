"""How a run was started, kept in its record so that `resume` needs only its id."""

import json
import os
import re
import shlex
import shutil
import sys
from contextlib import chdir
from dataclasses import dataclass, field, fields, replace
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from callwright.agent import Agent
from callwright.cli import programs
from callwright.cli.loading import load_agents
from callwright.cli.options import MODEL_FLAGS, AgentOptions
from callwright.cli.programs import split_target
from callwright.errors import ConfigError, JournalError
from callwright.events import RunStarted
from callwright.journal import Journal
from callwright.journal.sqlite import SQLiteJournal
from callwright.redaction import redact

_META = "command_line"
# An id that no other program can have chosen too.
_RANDOM_ID = re.compile("[0-9a-f]{16}")
# Worked out before a resumed run changes folder.
_SCRIPT = os.path.abspath(sys.argv[0])


@dataclass
class Launch:
    options: AgentOptions
    # The values of --agent and --journal.
    target: str | None = None
    journal: str | None = None
    # Flags given to `resume`. The record lacks them, so the next resume needs them again.
    changes: dict[str, Any] = field(default_factory=dict)
    # The journal in which a resumed run was found.
    record: Journal | None = None
    # Where it works. `resume` moves there.
    folder: str = field(default_factory=os.getcwd)
    # What `_apis` gave when a resumed run began.
    apis_before: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.target is None or self.options.model:
            self.options = self.options.resolved()

    def build(self, name: str | None = None) -> Agent:
        """The one agent that `--agent` names or, without it, that the flags describe."""
        target, journal = self.target, self.record or self.journal
        if target is None:
            agent = self.options.build(journal, name)
            self._check_apis()
            return agent
        agents = load_agents(target, journal)
        agents = [agent for agent in agents if agent.name == name] or agents
        if len(agents) > 1:
            raise ConfigError(f"{target} holds several agents. Name one, as FILE.py:VARIABLE.")
        return self.options.adjust(agents[0])

    def _apis(self) -> dict[str, str]:
        """A digest of each API's address, since even a path may hold a key."""
        addresses = self.options.api_addresses.items()
        return {flag: sha256(url.rstrip("/").encode()).hexdigest() for flag, url in addresses}

    def _check_apis(self) -> None:
        """A call that was approved for one server must not go to another unnoticed."""
        for flag, digest in self._apis().items():
            if self.apis_before.get(flag, digest) != digest:
                flags = shlex.join(f"--openapi={each}" for each in self.options.openapi)
                raise ConfigError(
                    f"{flag} now leads to {redact(self.options.api_addresses[flag])}, which is not "
                    "where it led when the run began. Nothing was sent. Change it back, or to go "
                    f"on there, resume in {self.folder} and add: {flags}"
                )

    def recorded(self) -> dict[str, Any]:
        flags = _storable(self.options.given())
        apis = {"apis": self._apis()} if self.options.openapi else {}
        return {"folder": self.folder, "agent": self.target, "flags": flags} | apis

    def meta(self) -> dict[str, Any]:
        return {_META: self.recorded()}

    def began(self, start: RunStarted) -> bool:
        """Whether the run was started by the program that this launch stands for."""
        if not (recorded := recorded_launch(start)):
            return False
        folder, target, flags = recorded["folder"], recorded["agent"], recorded["flags"]
        if target and self.target:
            then, now = programs.located(target, folder), programs.located(self.target, self.folder)
            # A file with one agent may be given with or without its variable.
            return then == now or then == split_target(now)[0] or now == split_target(then)[0]
        options = self.options
        workspaces = flags.get("workspace"), options.workspace
        same_workspace = len({programs.located(str(w or "."), folder) for w in workspaces}) == 1
        if target or self.target or folder != self.folder or not same_workspace:
            return False
        servers = [*flags.get("mcp", ()), *flags.get("openapi", ())]
        before = programs.own_files(folder, flags.get("tools", ()), servers)
        after = programs.own_files(folder, options.tools, [*options.mcp, *options.openapi])
        # Adding or dropping a file edits a program. Swapping one for another makes a new one.
        return before <= after or after <= before

    @classmethod
    def again(
        cls, start: RunStarted, options: AgentOptions, target: str | None, journal: str | None
    ) -> "Launch":
        """The recorded launch, under the flags given now. It loads nothing yet."""
        given = replace(
            options,
            tools=[name if name.isidentifier() else anchored(name) for name in options.tools],
            mcp=[path.absolute() for path in options.mcp],
            openapi=list(map(programs.anchored_api, options.openapi)),
            workspace=options.workspace and options.workspace.absolute(),
            knowledge=options.knowledge and options.knowledge.expanduser().absolute(),
            skills=options.skills and options.skills.expanduser().absolute(),
        ).given()
        target = target and anchored(target)
        changes = _storable(given) | ({"agent": target} if target else {})
        recorded = recorded_launch(start) or {"folder": ".", "agent": None, "flags": {}}
        if _META not in start.meta and not changes:
            raise ConfigError(
                f"Run {start.run_id} was not started by `callwright run` or `chat`, so its "
                "tools are not known. Name its agent with --agent FILE.py:NAME."
            )
        known = {each.name for each in fields(AgentOptions)} - {"api_key"}
        if target and not recorded["agent"]:
            known = set()
        if options.model and options.model != recorded["flags"].get("model"):
            known -= {*MODEL_FLAGS}
        flags = {name: value for name, value in recorded["flags"].items() if name in known}
        folder = os.path.abspath(recorded["folder"])
        if not (os.path.isdir(folder) and os.access(folder, os.X_OK)):
            if not changes.keys() & {"tools", "mcp", "openapi", "agent"}:
                raise ConfigError(
                    f"The run was started in {recorded['folder']}, which is gone. Restore it, or "
                    "say where the tools are now, with --tools or --agent."
                )
            folder = os.getcwd()
        with chdir(folder):  # Whether a comma parts two names depends on the files there.
            merged = AgentOptions(**flags | given)
            apis = recorded.get("apis")
            apis = apis if isinstance(apis, dict) and not options.openapi else {}
            return cls(merged, target or recorded["agent"], journal, changes, apis_before=apis)

    def resume_command(self, journal: Journal, run_id: str, *flags: str) -> str:
        """Works from any folder, and holds no key or password."""
        where = []
        if isinstance(journal, SQLiteJournal):
            moved = {"CALLWRIGHT_HOME", "CALLWRIGHT_JOURNAL"} & os.environ.keys()
            if moved or self.journal or self.target or not _RANDOM_ID.fullmatch(run_id):
                where = ["--journal", str(journal.path)]
        elif self.journal and self.journal != os.environ.get("CALLWRIGHT_JOURNAL"):
            where = ["--journal", public_address(self.journal)]
        elif self.target and "agent" not in self.changes:
            where = ["--agent", anchored(self.target)]
        for name, value in self.changes.items():
            values = value if isinstance(value, list) else [value]
            where += [f"--{name.replace('_', '-')}={each}" for each in values]
        return resume_line(run_id, *where, *flags)

    def secrets_needed(self, agent: Agent) -> list[str]:
        """What the resume command leaves out."""
        needed = []
        if self.options.api_key:
            variable = agent.setup.models[0].key_variable
            needed.append(f"The key is not stored: set {variable}, or add --api-key.")
        if (url := self.options.base_url) and public_address(url) != url:
            needed.append("The address is stored without its password or query: add --base-url.")
        if self.journal and public_address(self.journal) != self.journal:
            needed.append("The journal's address is shown without its password or options.")
        return needed


def resume_line(run_id: str, *flags: str) -> str:
    words = [*flags, "--", run_id] if run_id[0] == "-" else [run_id, *flags]
    return shlex.join([*_program(), "resume", *words])


def recorded_launch(start: RunStarted) -> dict[str, Any]:
    """Empty for a run that the library or a server started."""
    if _META not in start.meta:
        return {}
    match start.meta[_META]:
        case {"folder": str(), "agent": str() | None, "flags": dict(flags)} as recorded if all(
            isinstance(names := flags.get(flag, []), list)
            and all(isinstance(name, str) for name in names)
            for flag in ("model", "tools", "mcp", "openapi")
        ):
            return dict(recorded)
    raise JournalError(f"The record of how run {start.run_id} was started is damaged.")


def _storable(flags: dict[str, Any]) -> dict[str, Any]:
    """As JSON data, with no key or password."""
    plain: dict[str, Any] = json.loads(json.dumps(flags, default=str))
    plain.pop("api_key", None)
    return plain | ({"base_url": public_address(plain["base_url"])} if "base_url" in plain else {})


def public_address(address: str) -> str:
    if "://" not in address:
        return address
    parts = urlsplit(address.strip())
    user, _, host = parts.netloc.rpartition("@")
    login = f"{user.partition(':')[0]}@" if user and parts.scheme.startswith("postgres") else ""
    return f"{parts.scheme}://{login}{host}{parts.path}"


def anchored(target: str) -> str:
    place, name = split_target(target)
    if not place.endswith(".py"):
        return target
    return str(Path(place).expanduser().absolute()) + (name and f":{name}")


def _program() -> list[str]:
    if Path(sys.argv[0]).stem != "callwright":
        return [sys.executable, "-m", "callwright"]
    return ["callwright" if shutil.which("callwright") == _SCRIPT else _SCRIPT]
