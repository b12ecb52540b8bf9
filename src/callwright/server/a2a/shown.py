"""Words name no call, so they may decide only what their sender has been shown.

The record tells what a caller's own last message led to. That they were given a later status is
known only to the server that gave it; any other shows it again.
"""

from collections import OrderedDict

from callwright.server.a2a.repeats import Sent
from callwright.server.a2a.tasks import Record

MAX_REMEMBERED = 10_000


class Shown:
    def __init__(self) -> None:
        # The seq of each task's status as last given, and of each message that came too soon.
        self._seqs: OrderedDict[tuple[object, ...], int] = OrderedDict()

    def note(self, task: Record) -> None:
        self._keep((task.id, task.start.time), task.info.seq)

    def covers(self, task: Record, sent: Sent) -> bool:
        """A message that came too soon is no better when it is sent again."""
        key = task.id, task.start.time
        asked, message = task.asked_at(task.info.seq), (*key, sent.id, sent.digest)
        seen = self._seqs.get(key, 0), task.first_rest
        if message not in self._seqs and any(asked <= task.asked_at(seq) for seq in seen):
            return True
        self._keep(message, task.info.seq)
        return False

    def _keep(self, key: tuple[object, ...], seq: int) -> None:
        self._seqs[key] = seq
        self._seqs.move_to_end(key)
        if len(self._seqs) > MAX_REMEMBERED:
            self._seqs.popitem(last=False)
