"""The `callwright` command. Each subcommand is imported only when it is used."""

import os
import re
import sys
from collections.abc import Sequence
from typing import NoReturn

from cyclopts import App, CycloptsError, Parameter, UnknownCommandError

from callwright import __version__
from callwright.cli.exits import Exit, complain, exit_code
from callwright.cli.text import note
from callwright.errors import CallwrightError
from callwright.redaction import register_key

_COMMANDS = {
    "run": ("run:run", "Do one task."),
    "chat": ("chat:chat", "Talk with an agent."),
    "batch": ("batch.command:batch", "Do a task for each row of a CSV, Excel or JSON Lines file."),
    "resume": ("run:resume", "Carry on a paused, failed or interrupted run."),
    "runs": ("records:runs", "List runs, newest first."),
    "inbox": ("inbox:inbox", "List the calls that wait for a person."),
    "show": ("records:show", "Show a run's timeline."),
    "cancel": ("records:cancel", "End a run for good."),
    "export": ("records:export", "Write a run as JSON Lines."),
    "delete": ("records:delete", "Delete runs, by id or by age."),
    "memories": ("memories:memories", "List or delete what agents remember of a user."),
    "check": ("check:check", "Try what a model can do, with a few small requests."),
    "eval": ("evaluate:evaluate", "Score models and strategies on your own cases."),
    "serve": ("serve:serve", "Serve agents over HTTP: a page, the OpenAI API, MCP, A2A and AG-UI."),
    "mcp": ("serve:mcp", "Serve tools or agents over MCP on standard input and output."),
    "login": ("login:login", "Sign in to MCP servers, in a browser."),
    "logout": ("login:logout", "Sign out of MCP servers."),
    "worker": ("worker:worker", "Work on a cluster's runs."),
    "cluster": ("cluster:cluster", "Run a cluster on this machine."),
    "copy": ("copy:copy", "Copy runs from one journal to another."),
}


def application() -> App:
    app = App(
        name="callwright",
        help="Turn plain Python functions into a dependable AI agent.",
        version=__version__,
        help_format="plaintext",
        default_parameter=Parameter(negative=()),
        result_action="return_value",
        print_error=False,
        exit_on_error=False,
        suppress_keyboard_interrupt=False,
    )
    for place, (name, (target, summary)) in enumerate(_COMMANDS.items()):
        app.command(f"{__name__}.{target}", name=name, help=summary, sort_key=place)
    return app


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """A command returns its exit code, or None for success."""
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        code = application()(arguments)
        sys.stdout.flush()
    except CycloptsError as error:
        note(f"Error: {_explain(error)}")
        code = Exit.USAGE
    except CallwrightError as error:
        complain(error)
        code = exit_code(error)
    except KeyboardInterrupt:
        code = Exit.INTERRUPTED
    except BrokenPipeError:  # As in `callwright runs | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = Exit.CLOSED_PIPE
    sys.exit(code)


def _explain(error: CycloptsError) -> str:
    words = error.root_input_tokens or [""]
    for value in re.findall(r"--[\w-]*(?:key|token)[= ](\S+)", " ".join(words)):
        register_key(value)
    if isinstance(error, UnknownCommandError) or words[0] not in _COMMANDS:
        # Its own message would import every command.
        return f"{words[0]!r} is not a command. Choose from: {', '.join(_COMMANDS)}."
    quoting = "Put a prompt in quotes, and after -- if it starts with a hyphen. "
    stray = words[0] == "run" and re.match(r"Unused|Unknown option: -[^-]", str(error))
    return f"{error}\n{quoting if stray else ''}For the flags, see: callwright {words[0]} --help"
