"""A run as it happens.

Text that is still arriving is drawn in an area that can be wiped, and joins the transcript only
when its reply is whole. So a retry leaves nothing behind, and a pipe gets only the answer.
"""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.padding import Padding
from rich.spinner import Spinner
from rich.text import Text

from callwright import events as ev
from callwright.cli.narration import Narrator
from callwright.cli.prose import Prose
from callwright.cli.text import brief, harmless
from callwright.record.keys import place_in_script
from callwright.written_code import RUN_CODE


class Display:
    def __init__(self, *, quiet: bool = False, json: bool = False) -> None:
        self.console = Console(stderr=True, markup=False, emoji=False, highlight=False)
        self._animated = sys.stderr.isatty() and not self.console.is_dumb_terminal
        # Whether the answer is drawn among the calls, and not written to standard output.
        self._inline = self._animated and sys.stdout.isatty() and not json
        self._quiet = quiet
        self._narrator = Narrator()
        self._spinner = Spinner("dots", style="dim")
        self._running: dict[str, str] = {}
        self._arriving: list[str] = []
        self._thought = self._shown = ""

    def catch_up(self, earlier: Iterable[ev.Event]) -> None:
        """Learn a resumed run's plans and agents, and show only the scripts that go on."""
        for event in earlier:
            self._narrator.lines(event)
        if not self._quiet:
            for line, indent in self._narrator.unfinished_scripts():
                self.say(line, indent)

    @contextmanager
    def watching(self) -> Iterator[None]:
        self._running, self._arriving, self._thought, self._shown = {}, [], "", ""
        live = Live(
            console=self.console, get_renderable=self._frame, transient=True, refresh_per_second=10
        )
        with redirect_stdout(sys.stderr):  # What tools print is no part of the answer.
            try:
                if self._animated and not self._quiet:
                    live.start()
                yield
            finally:
                self._arriving = []
                live.stop()

    def show(self, event: ev.Event) -> None:
        if self._quiet:
            return
        match event:
            case ev.TextDelta(scope=""):
                self._arriving.append(event.text)
            case ev.TextDelta() | ev.ReasoningDelta():
                self._thought = (self._thought + event.text)[-200:]
            case ev.ModelAsked() | ev.Retrying() | ev.ModelReplied():
                self._thought = ""
                if not event.scope:
                    self._arriving = []
                if isinstance(event, ev.ModelReplied) and not (event.aside or event.scope):
                    self._said(event.message.text, final=not event.message.calls)
            case ev.CallStarted():
                if script := self._narrator.scripts.maker_of(event.call_id):
                    place = place_in_script(event.call_id)
                    self._running[script.call_id] = f"{RUN_CODE}: step {place:,}"
                self._running[event.call_id] = event.name
            case ev.ToolProgress() if event.call_id in self._running:
                name = self._running[event.call_id].partition(": ")[0]
                self._running[event.call_id] = f"{name}: {event.text}"
            case ev.CallFinished():
                self._running.pop(event.call_id, None)
        for line in self._narrator.lines(event):
            self.say(line, self._narrator.indent(event))

    def say(self, line: Text, indent: int = 0) -> None:
        if not self._animated:
            print(" " * indent + line.plain, file=sys.stderr, flush=True)
        elif indent:
            self.console.print(Padding(line, (0, 0, 0, indent), expand=False))
        else:
            self.console.print(line, soft_wrap=True)

    def answer(self, text: str) -> None:
        if not text:
            return
        if not self._inline:
            print(harmless(text), flush=True)
        elif text.strip() != self._shown:
            self.console.print(Prose(text))

    def _said(self, text: str, *, final: bool) -> None:
        if text.strip() and self._inline:
            self._shown = text.strip()
            self.console.print(Prose(text))
        elif text.strip() and not final:
            self.say(Text(brief(text), "dim"))

    def _frame(self) -> RenderableType:
        """Called from the drawing thread."""
        doing = ", ".join(list(self._running.values())[:10]) or self._thought[-60:]
        self._spinner.text = Text(brief(doing), "dim")
        status = self._spinner.render(self.console.get_time())
        assert isinstance(status, Text)
        status.no_wrap, status.overflow = True, "ellipsis"
        text = "".join(self._arriving) if self._inline else ""
        return Group(Prose(text, tail=True), status) if text.strip() else Group(status)
