"""What is known of each run that uses Python, and the bound on their interpreters."""

import math
import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from callwright import events as ev
from callwright.toolkit import owners
from callwright.toolkit.python.sandbox import Sandbox
from callwright.tools.context import ToolContext

_REMEMBERED = 256  # runs; the journal has what matters about the others
_TICK = 0.01  # seconds by which a file's time may lag behind the clock


class Session:
    def __init__(self) -> None:
        self.turn = threading.Lock()
        self.interpreter: Sandbox | None = None
        self.is_loss_untold = False
        # By path: the digest of each file that the run has made, and the size of what it saved.
        self.made: dict[str, str] = {}
        self.sizes: dict[Path, int] = {}
        # When this call first began, if it is being made again after a crash.
        self.first_tried = math.inf
        self._seq = 0
        self._reviewed: set[str] = set()
        self._starts: list[tuple[str, tuple[str, str], float]] = []
        self._accounted: set[int] = set()

    def lose_variables(self) -> None:
        if self.interpreter:
            self.interpreter.kill()
        self.interpreter, self.is_loss_untold = None, True

    def catch_up(self, context: ToolContext) -> None:
        """Reads what the run has done since, here or in another process."""
        for event in context.journal.read(context.run_id, self._seq) if context.journal else ():
            self._seq = event.seq
            if isinstance(event, ev.CallStarted):
                self._starts.append((event.call_id, (event.scope, event.name), event.time))
            elif isinstance(event, ev.ApprovalNeeded):
                self._reviewed.add(event.call_id)  # What it wrote may have been the user's.
            elif isinstance(event, ev.CallFinished) and event.call_id not in self._reviewed:
                self.made |= {p: d for p, d in event.contents.items() if p in event.files}
        tries = [time for call_id, _, time in self._starts if call_id == context.call_id]
        self.first_tried = tries[0] - _TICK if len(tries) > 1 else math.inf

    def missed_calls(self, context: ToolContext) -> bool:
        """Whether the record has a call to this tool, before this one, that was not made here."""
        own = [n for n, start in enumerate(self._starts) if start[0] == context.call_id][-1:]
        alike = {n for n, s in enumerate(self._starts) if own and s[1] == self._starts[own[0]][1]}
        missed = alike - self._accounted - set(own)
        self._accounted |= alike
        return bool(missed)


class Sessions:
    def __init__(self, interpreters: int) -> None:
        self._most, self._slots = interpreters, threading.Semaphore(interpreters)
        self._lock = threading.Lock()
        self._all: OrderedDict[tuple[str, str], Session] = OrderedDict()
        self._busy: set[Session] = set()

    @contextmanager
    def use(self, run_id: str) -> Iterator[Session]:
        """Waits for its turn and for a slot, which an idle interpreter has to give up."""
        key = owners.key(), run_id
        with self._lock:
            session = self._all.setdefault(key, Session())
            self._all.move_to_end(key)
            for old in list(self._all)[:-_REMEMBERED]:
                if not self._all[old].turn.locked():
                    del self._all[old]
        with session.turn, self._slots:
            with self._lock:
                self._busy.add(session)
                resting = (
                    each.interpreter for each in self._all.values() if each not in self._busy
                )
                idle = [each for each in resting if each and each.is_usable]
                for interpreter in idle[: max(0, len(idle) + len(self._busy) - self._most)]:
                    interpreter.kill()
            try:
                yield session
            finally:
                with self._lock:
                    self._busy.remove(session)
