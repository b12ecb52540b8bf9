"""A process whose clock, threads and death are simulated, so that a seed always plays the same."""

import asyncio
import selectors
from unittest import mock

from callwright import threads
from callwright.errors import JournalError
from callwright.journal.memory import MemoryJournal
from callwright.journal.sqlite import SQLiteJournal

# Simulated seconds. No sequence has honest work for this long.
PATIENCE = 3600


class Hang(AssertionError):
    pass


class _Clock(selectors.SelectSelector):
    now = 0.0

    def select(self, timeout=None):
        if timeout is None or self.now > PATIENCE:
            raise Hang("Nothing is left that could end the run.")
        self.now += timeout
        return []


class Process(asyncio.SelectorEventLoop):
    """Waiting takes no time in it, and a thread's job is done after a random delay."""

    def __init__(self, chance):
        self._clock = _Clock()
        super().__init__(self._clock)
        self._chance = chance
        self.dead = False
        # Whether it was ended or overruled, which may cut a tool off however brief it is.
        self.disturbed = False
        # What to do at which of its moments: a journal's writes and a tool's steps.
        self.alarms = {}
        self._moments = 0

    def time(self):
        return self._clock.now

    def moment(self):
        self._moments += 1
        if alarm := self.alarms.pop(self._moments, None):
            alarm()

    def shut_down(self):
        """As `asyncio.run` does when the program ends."""
        self.disturbed = True
        for task in sorted(asyncio.all_tasks(self), key=lambda task: int(task.get_name()[5:])):
            task.cancel()

    def die(self):
        """From here on it can neither write nor act."""
        self.dead = True
        self.shut_down()

    def submit(self, job):
        def begin():
            if not job.abandoned:
                job.began = True
                self.call_later(self._delay(), job.perform())

        self.call_later(self._delay(), begin)

    def abandon(self, job):
        job.abandoned = True

    def _delay(self):
        return self._chance.choice([0, 0, 0.001, 0.02])

    def play(self, scene):
        """Runs `scene` and whatever it leaves running. None if it was cut short."""
        task = self.create_task(scene)
        try:
            with mock.patch.multiple(threads, _pools={}, _Pool=lambda: self):
                while left := asyncio.all_tasks(self):
                    left.pop().add_done_callback(lambda _: self.stop())
                    self.run_forever()
        except Hang as hang:
            for each in asyncio.all_tasks(self):
                hang.add_note(" > ".join(_awaiting(each.get_coro())))
            raise
        finally:
            self.close()
        if task.cancelled() or (task.exception() and self.dead):
            return None
        return task.result()


def _awaiting(coroutine):
    while frame := getattr(coroutine, "cr_frame", None):
        yield f"{frame.f_code.co_name}:{frame.f_lineno}"
        coroutine = coroutine.cr_await


def process():
    return asyncio.get_running_loop()


class _Mortal:
    """A journal that takes nothing from a process that has died."""

    patience = 0

    def _write(self, method, *args, **kwargs):
        process().moment()
        if process().dead:
            raise JournalError("The process is dead.")
        written = method(*args, **kwargs)
        process().moment()
        return written

    def create(self, *args, **kwargs):
        return self._write(super().create, *args, **kwargs)

    def claim(self, *args, **kwargs):
        return self._write(super().claim, *args, **kwargs)

    def append(self, *args, **kwargs):
        return self._write(super().append, *args, **kwargs)


class InMemory(_Mortal, MemoryJournal):
    def claim(self, run_id, written, **kwargs):
        # It appends one by one, but a claim is whole or nothing.
        with mock.patch.object(self, "append", super(_Mortal, self).append):
            return super().claim(run_id, written, **kwargs)


class OnDisk(_Mortal, SQLiteJournal):
    def _transaction(self, *, write=False, durable=False):
        return super()._transaction(write=write)  # No power is cut here, so syncs only cost time.
