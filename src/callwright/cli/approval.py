"""Asks the person at the terminal what to do with a call that waits."""

import json
import sys
from collections.abc import Callable, Sequence
from typing import Any

from rich.console import Console, Group
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from callwright.cli.listing import code_lines
from callwright.cli.text import brief, harmless, note
from callwright.errors import ConfigError
from callwright.events import Decided
from callwright.hosting.questions import answer_to, awaited, listed, worded
from callwright.messages import to_json
from callwright.record.decisions import gather
from callwright.result import Pending
from callwright.tools.edits import BadEdit, read_typed
from callwright.written_code import CODE, code_in
from callwright.yes_or_no import Answer, plain, read_answer

UNKNOWN = "began before the run was interrupted, and may have taken effect"


def why_waiting(call: Pending) -> str:
    whose = "" if call.approvers is None else f" by {awaited([call])}"
    return {"question": "needs an answer", "approval": f"needs approval{whose}"}.get(
        call.kind, UNKNOWN
    )


def deciding_flags(call: Pending, who: Sequence[str] = ()) -> list[str]:
    """For `resume`. Without the flags that say `who` decides, an approver gets blanks to fill."""
    verdict = f"--approve={call.id}" if call.kind == "approval" else f"--result={call.id}=TEXT"
    return [verdict, *(who or ["--by=NAME", "--role=ROLE"] * (call.approvers is not None))]


def remarks_on(call: Pending) -> list[str]:
    """The lines that go under a waiting call. No value can break one, and so pass for another."""
    choices = [" ".join(choice.split()) for choice in call.choices]
    lines = filter(None, [*listed(choices), " ".join(call.note.split())])
    return [*(f"  {line}" for line in lines), *(source.listed for source in call.sources)]


def at_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())


def ask(call: Pending, console: Console, check: Callable[[Decided], None]) -> Decided | None:
    """None leaves the call waiting. `check` raises ConfigError for arguments that will not do."""
    if call.kind == "question":
        console.print(Panel(Text(harmless(worded(call))), title="Question", title_align="left"))
        _forget_typing()
        typed = _read("Your answer (Enter leaves it for later): ")
        return answer_to(call, typed) if typed else None
    console.print(_card(call))
    question = (
        "[r] say what happened  [y] run it again  [n] do not  [l] later: "
        if call.outcome_unknown
        else "[y] approve  [n] deny  [e] edit  [l] later: "
    )
    draft = harmless(json.dumps(call.arguments, ensure_ascii=False))
    _forget_typing()
    while True:
        typed = _read(question)
        answer, key = read_answer(typed), plain(typed)
        try:
            if key in ("l", "later"):
                return None
            if answer and not answer.yes:
                reason = answer.reason or _read("Reason for the model (optional): ")
                return Decided(call.id, "deny", reason or None)
            if key in ("r", "result") and call.outcome_unknown:
                if told := _read("What happened: "):
                    return gather(results={call.id: read_result(told)})[0]
            elif answer or key in ("e", "edit"):
                edited = None if answer else read_arguments(draft := _read("Arguments: ", draft))
                check(decision := gather(approve={call.id: edited})[0])
                return decision
        except ConfigError as error:
            note(str(error))


def confirm(question: str) -> bool:
    _forget_typing()
    try:
        return read_answer(_read(question)) == Answer(yes=True)
    except EOFError:
        return False


def read_arguments(text: str) -> dict[str, Any]:
    try:
        if isinstance(arguments := read_typed(text), dict):
            return arguments
        problem = "this is another kind of value"
    except BadEdit as error:
        if error.code != "not_json":
            raise
        problem = error.values["detail"]
    raise ConfigError(f'Arguments are a JSON object, such as {{"city": "北京"}}: {problem}.')


def read_result(text: str) -> Any:
    """A JSON object or list stays data, so that a plan or a workflow can use its parts."""
    try:
        return json.loads(text) if text.startswith(("{", "[")) else text
    except (ValueError, RecursionError):
        return text


def _card(call: Pending) -> Panel:
    """Nothing is cut: what is approved is what runs."""
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="bold", overflow="fold")
    grid.add_column(overflow="fold")
    code = code_in(call.name, call.arguments)
    for name, value in call.arguments.items():
        if code and name == CODE:
            continue
        bare = isinstance(value, str) and value and value == value.strip()
        grid.add_row(Text(brief(name)), Text(harmless(value if bare else to_json(value))))
    why = "may have taken effect" if call.outcome_unknown else "needs approval"
    colour = "red" if call.outcome_unknown else "yellow"
    body = grid if call.arguments else Text("no arguments")
    remarks = [Text(harmless(call.note), "bold")] if call.note else []
    remarks += [Text(harmless(str(s)), colour if s.doubted else "dim") for s in call.sources]
    return Panel(
        Group(*(code_lines(code, None) if code else ()), body, *[""] * bool(remarks), *remarks),
        title=Text(f"{brief(call.name)} {why}"),
        title_align="left",
        border_style=colour,
    )


def _read(question: str, default: str = "") -> str:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.output import create_output

    session: PromptSession[str] = PromptSession(output=create_output(sys.stderr))
    return session.prompt(question, default=default).strip()


def _forget_typing() -> None:
    """What was typed before the call was shown must not approve it."""
    from prompt_toolkit.application import get_app_session
    from prompt_toolkit.input.typeahead import clear_typeahead

    clear_typeahead(get_app_session().input)
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
    else:
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)
