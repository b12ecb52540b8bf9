"""Real processes for the journal's tests, forked from one warm parent so that each is cheap."""

import asyncio
import gc
import itertools
import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
import traceback
import zlib
from functools import partial
from pathlib import Path
from subprocess import PIPE

from callwright import errors, events
from callwright.agent import control
from callwright.agent.streaming import finish
from callwright.record import decisions
from support.scenarios import EFFECTS, PROMPT, Effects, build, carry_on, decide
from support.waiting import wait_for


def checksum(event):
    return zlib.crc32(events.dumps(event).encode())


class Nursery:
    def __init__(self):
        self._parent = None
        self._alive = 0

    def start(self, job, count=1, **arguments):
        """Yields what the children say, until all of them have ended."""
        if self._alive:  # A test failed half way.
            self.close()
        self._parent = parent = self._parent or subprocess.Popen(
            [sys.executable, "-m", __name__],
            cwd=Path(__file__).parents[1],
            stdin=PIPE,
            stdout=PIPE,
            text=True,
            start_new_session=True,
        )
        order = {"job": job, "count": count, "arguments": arguments}
        print(json.dumps(order, default=str), file=parent.stdin, flush=True)
        self._alive = count
        while self._alive:
            said = json.loads(parent.stdout.readline() or '{"crash": "The warm parent died."}')
            assert "crash" not in said, said["crash"]
            self._alive -= "exit" in said
            yield said

    def close(self):
        if self._parent:
            if self._alive:
                os.killpg(self._parent.pid, signal.SIGKILL)
            self._parent.communicate()
            self._parent = None


# The rest runs in the warm parent and its children.


def say(**facts):
    os.write(1, json.dumps(facts).encode() + b"\n")


def die():
    os.kill(os.getpid(), signal.SIGKILL)


async def play(agent, effects, run_id, listener):
    """A listener, unlike a stream, holds the run still at the event that it hears."""
    opening = partial(control.start, agent.setup, PROMPT, run_id=run_id)
    while (result := await finish(opening, listener)).status == "paused":
        given = decisions.gather(**decide(result.pending, effects))
        opening = partial(control.reopen, agent.setup, run_id, given)
    return result


def work(scenario, address, log, run_id, die_at_event=0, die_at_effect=0):
    """Plays a scenario, and reports each event that the run says is recorded. It never exits."""
    count = itertools.count(1)

    def after_effect():
        if next(count) == die_at_effect:
            die()

    def witness(event):
        if event.seq:
            say(seq=event.seq, checksum=checksum(event))
            if event.seq == die_at_event:
                die()

    effects = Effects(log, after_effect)
    agent = build(scenario, effects, address)
    say(pid=os.getpid())
    asyncio.run(play(agent, effects, run_id, witness))
    say(idle=True)
    signal.pause()


def freeze(scenario, address, log, run_id):
    """Hangs just after its first side effect, until it is told to wake."""

    def stop():
        effects.after = lambda: None
        say(frozen=os.getpid())
        wait_for(lambda: os.path.exists(f"{log}.wake"))

    effects = Effects(log, stop)
    report(lambda: carry_on(build(scenario, effects, address), effects, run_id))


def fill_disk(scenario, address, log, run_id, at_event):
    """From `at_event` on, the system lets no file of the journal grow."""

    def fill(event):
        if event.seq == at_event:
            size = os.path.getsize(f"{address}-wal")
            resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    agent = build(scenario, Effects(log), address)
    agent.setup.journal.patience = 0
    report(lambda: asyncio.run(play(agent, Effects(log), run_id, fill)))


def resume(scenario, address, log, run_id, **answers):
    agent = build(scenario, Effects(log), address)
    agent.setup.journal.info(run_id)
    report(lambda: agent.resume(run_id, **answers))


def start(scenario, address, log, run_id):
    agent = build(scenario, Effects(log), address)
    report(lambda: agent.run(PROMPT, run_id=run_id.format(pid=os.getpid())))


def report(act):
    os.close(GATE[1])
    os.read(GATE[0], 1)  # Returns when every sibling has got this far.
    try:
        say(outcome=act().status)
    except errors.CallwrightError as error:
        say(outcome=type(error).__name__, message=str(error))


def serve():
    with tempfile.TemporaryDirectory() as folder:
        for name in EFFECTS:
            effects = Effects(f"{folder}/{name}")
            carry_on(build(name, effects), effects, "warm")
    import callwright.journal.sqlite

    gc.freeze()
    for line in sys.stdin:
        order = json.loads(line)
        if order["arguments"]["address"].startswith("postgres"):
            import callwright.journal.postgres  # noqa: F401
        GATE[:] = os.pipe()
        for _ in range(order["count"]):
            if os.fork() == 0:
                try:
                    globals()[order["job"]](**order["arguments"])
                except BaseException:
                    say(crash=traceback.format_exc()[-3000:])
                os._exit(0)
        for end in GATE:
            os.close(end)
        for _ in range(order["count"]):
            say(exit=os.waitstatus_to_exitcode(os.wait()[1]))


GATE = []

if __name__ == "__main__":
    serve()
