"""The look-ups of a list that have failed, and whether one is worth another try."""

from typing import Any

from callwright.capabilities.guided.copying import CODE, is_for_a_name
from callwright.capabilities.guided.grounding import occurs
from callwright.capabilities.guided.known import Known, has_failed
from callwright.capabilities.guided.menu import Entry
from callwright.messages import to_json


class Misses:
    def __init__(self, known: Known, entry: Entry) -> None:
        self._known, self._entry = known, entry
        self._calls = [call for call in known.calls.values() if call.name == entry.name]
        self._failed = [c for c in self._calls if has_failed(known.results[c.id])]

    def has(self, arguments: dict[str, Any]) -> bool:
        """Whether the list has tried just this, in vain, and has gone on without it."""
        known = self._known
        left = (call for call in self._failed if call.id not in known.retrying)
        return not known.effects() and any(call.arguments == arguments for call in left)

    @property
    def is_dropped(self) -> bool:
        """After one try. In place of a name that is not known, it might be given someone else's."""
        entry = self._entry
        if entry.acts or self._known.has_tried(entry) or any(map(is_for_a_name, entry.parameters)):
            return False
        return len(self._calls) == len(self._failed) == 1

    @property
    def was_early(self) -> bool:
        """Whether another look-up has worked since it was dropped."""
        ids = list(self._known.calls)
        later = ids[ids.index(self._failed[0].id) :] if self.is_dropped else []
        return any(result.call_id in later for result in self._known.worked())

    @property
    def took_another_key(self) -> bool:
        """Whether it has failed on a code that has worked in another look-up."""
        known = self._known
        worked = to_json([known.calls[result.call_id].arguments for result in known.worked()])
        given = (value for call in self._failed for value in call.arguments.values())
        return any(CODE.fullmatch(str(value)) and occurs(value, worked) for value in given)
