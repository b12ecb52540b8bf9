"""Keeps a call's files as its approver saw them, and in the order that they were asked for."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from callwright import background
from callwright.events import ApprovalNeeded
from callwright.record.kept_files import keep_files
from callwright.record.state import State
from callwright.run.ledger import Ledger
from callwright.tools.order import Earlier
from callwright.tools.touches import ABSENT, Touches, digests


@dataclass(slots=True)
class CallFiles:
    # The unfinished calls that it must wait for.
    earlier: Earlier = field(default_factory=dict)
    # Digests by path: of what it found when it was let through, and of what it wrote.
    found: dict[str, str] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)
    # Those that it named, to be offered to the user.
    made: list[str] = field(default_factory=list)

    def take_place(self, places: ExitStack, ledger: Ledger, call_id: str, files: Touches) -> None:
        # Writes in one folder do not collide with each other, only with reading the folder.
        shared = [("in", folder) for path in files.writes for folder in path.parents]
        exclusive = [("in", path) for path in files.reads if path.is_dir()]
        # A call that writes a folder may write any file in it.
        above = [folder for path in files.reads for folder in path.parents]
        reads = [*files.reads, *above, *shared]
        place = ledger.order.place(call_id, reads, [*files.writes, *exclusive])
        self.earlier = places.enter_context(place)

    async def look(self, ledger: Ledger, files: Touches) -> None:
        with ledger.working():
            self.found = await background.in_thread(digests, [*files.reads, *files.writes])

    async def note_written(self, ledger: Ledger, writes: Sequence[Path] = ()) -> None:
        if paths := [*self.made, *writes]:
            self.written = found = await background.in_thread(digests, paths)
            offered = {path: found[path] for path in self.made if found.get(path, ABSENT) != ABSENT}
            if offered and ledger.state.start.meta.get("served"):
                await keep_files(ledger.journal, ledger.run_id, offered)

    def changed_since(self, request: ApprovalNeeded, state: State) -> list[str]:
        """An approval is for the files as they were, or as the calls before it then left them."""
        left = [call.finished for id_ in request.after if (call := state.calls.get(id_))]
        known = [request.contents, *(result.contents for result in left if result)]
        return [
            Path(path).name
            for path, content in self.found.items()
            if path in request.contents and all(each.get(path) != content for each in known)
        ]
