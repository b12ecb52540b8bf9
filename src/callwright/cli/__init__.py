"""The `callwright` command. Each subcommand is imported only when it is used."""

import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from cyclopts import App, CycloptsError, Parameter

from callwright import __version__
from callwright.cli.exits import Exit, complain, exit_code
from callwright.errors import CallwrightError

_COMMANDS = {
    "run": ("run:run", "Do one task."),
    "chat": ("chat:chat", "Talk with an agent."),
    "resume": ("run:resume", "Carry on a paused, failed or interrupted run."),
    "runs": ("records:runs", "List runs, newest first."),
    "show": ("records:show", "Show a run's timeline."),
    "cancel": ("records:cancel", "End a run for good."),
    "export": ("records:export", "Write a run as JSON Lines."),
    "delete": ("records:delete", "Delete runs, by id or by age."),
    "serve": ("serve:serve", "Serve agents over HTTP: a page, the OpenAI API, MCP and A2A."),
    "mcp": ("serve:mcp", "Serve tools or agents over MCP on standard input and output."),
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
    except CycloptsError:  # Already explained.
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
