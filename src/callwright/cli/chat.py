"""`callwright chat`."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from callwright.agent.prompt import Prompt
from callwright.callers import decider
from callwright.cli.approval import at_terminal
from callwright.cli.exits import Exit, complain
from callwright.cli.launch import Launch
from callwright.cli.options import AgentFlag, AgentOptions, JournalFlag
from callwright.cli.prompts import read_prompt
from callwright.cli.run import Files, Owner, Quiet, Yes
from callwright.cli.session import Session
from callwright.cli.text import note
from callwright.errors import ConfigError
from callwright.journal import RunInfo
from callwright.record.history import is_left_out

_HELP = "/file PATH attaches a file, /new starts afresh, /exit leaves. Alt-Enter adds a line."
_PROMPTS = "/prompt lists the MCP servers' prompts, and /prompt NAME KEY=VALUE sends one."


def chat(
    *,
    file: Files = None,
    conversation: str | None = None,
    owner: Owner = None,
    yes: Yes = False,
    quiet: Quiet = False,
    agent: AgentFlag = None,
    journal: JournalFlag = None,
    options: AgentOptions | None = None,
) -> int:
    """Talk with an agent.

    Args:
        conversation: Continue the conversation of this name, or begin it.
    """
    launch = Launch(options or AgentOptions(), agent, journal)
    session = Session(launch, yes=yes, quiet=quiet, caller=decider(owner, ()))
    files, interactive = list(file or ()), at_terminal()
    conversation = conversation or _new_name()
    has_servers = bool(session.agent.setup.toolbox.sources)
    help_ = f"{_HELP}\n{_PROMPTS}" if has_servers else _HELP

    def latest(name: str) -> list[RunInfo]:
        return session.journal.runs(conversation=name, owner=owner or "", limit=1)

    if interactive:
        note(f"Chatting with {session.agent.setup.models[0].name or 'the local model'}.\n{help_}")
    for line in _typed() if interactive else _piped():
        word, _, rest = line.partition(" ")
        if line in ("/exit", "/quit"):
            break
        if line == "/help":
            note(help_)
        elif line == "/new":
            conversation, files = _new_name(), []
            note("This is a new conversation.")
        elif word == "/file":
            path = Path(os.path.expanduser(rest.strip().strip("'\"")))
            if os.path.isfile(path):
                files.append(path)
                note(f"{path.name} will go with your next message.")
            else:
                note(f"There is no file {rest.strip()!r}. Write /file PATH.")
        elif line:
            prompt: Prompt = line
            if word == "/prompt" and has_servers:
                try:
                    prompt = read_prompt(session.agent, rest, owner or "")
                except ConfigError as error:
                    if not interactive:
                        raise
                    prompt = ""
                    complain(error)
                if not prompt:
                    continue
            code, files = session.start(prompt, files, conversation), []
            # A script's later lines count on its earlier ones.
            if code and not interactive:
                return code
            if code and any(map(is_left_out, latest(conversation))):
                note("The model will not see that message or its files in later turns.")
    if not quiet and latest(conversation):
        note(f"To continue this chat later, add: --conversation {conversation}")
    return Exit.DONE


def _new_name() -> str:
    return f"chat-{os.urandom(4).hex()}"


def _piped() -> Iterator[str]:
    try:
        for line in sys.stdin.buffer:
            yield line.decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        raise ConfigError("Standard input is not UTF-8 text. Convert it to UTF-8.") from None


def _typed() -> Iterator[str]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.key_binding import KeyBindings
    from prompt_toolkit.output import create_output

    keys = KeyBindings()
    keys.add("escape", "enter")(lambda event: event.current_buffer.insert_text("\n"))
    editor: PromptSession[str] = PromptSession(key_bindings=keys, output=create_output(sys.stderr))
    while True:
        try:
            note("")
            yield editor.prompt([("bold", "> ")]).strip()
        except KeyboardInterrupt:
            note("To leave, press Ctrl-D or type /exit.")
        except EOFError:
            return
