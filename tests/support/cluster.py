"""Real workers and servers around one journal, one task queue and one scripted model."""

import json
import os
import runpy
import signal
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from callwright import background
from callwright.journal import open_journal
from callwright.testing import Call, ScriptedServer
from support.waiting import wait_for

AGENT_FILE = str(Path(__file__).parents[1] / "cluster/cluster_agent.py")
CALLWRIGHT = [sys.executable, "-m", "callwright"]


def task(*turns):
    """A prompt that tells the scripted model which calls to make, such as "send a, pay b"."""
    return json.dumps(turns)


def obey(request):
    turns = json.loads(next(m["content"] for m in request.messages if m["role"] == "user"))
    turn = sum(message["role"] == "assistant" for message in request.messages)
    if turn == len(turns):
        return "完成: " + "; ".join(request.results)
    calls = [call.split() for call in turns[turn].split(",")]
    return [
        Call(name, {"label": label} | ({"seconds": float(*seconds)} if seconds else {}))
        for name, label, *seconds in calls
    ]


class Site(ExitStack):
    """The blocking forms of a Cluster's methods are its own."""

    def __init__(self, folder, url, temporal, monkeypatch, name=None):
        super().__init__()
        self.folder, self.url, self.temporal = folder, url, temporal
        self.name = name or f"agent-{os.urandom(4).hex()}"
        self.script = obey
        self.model = self.enter_context(ScriptedServer(lambda r: self.script(r), record=False))
        settings = {"TEST_FOLDER": folder, "TEST_MODEL": self.model.url, "TEST_AGENT": self.name}
        for variable, value in {**settings, "CALLWRIGHT_JOURNAL": url}.items():
            monkeypatch.setenv(variable, str(value))
        self.agent = runpy.run_path(AGENT_FILE)["agent"]
        self.journal = open_journal(url)
        self.callback(self.journal.close)
        self._cluster = None

    @property
    def cluster(self):
        from callwright.cluster import Cluster

        if not self._cluster:
            self._cluster = Cluster(self.agent, temporal=self.temporal, journal=self.journal)
            background.wait(self._cluster.__aenter__())
            self.callback(lambda: background.wait(self._cluster.__aexit__()))
        return self._cluster

    def submit(self, *turns, **options):
        return background.wait(self.cluster.submit(task(*turns), **options))

    def result(self, run_id):
        return background.wait(self.cluster.result(run_id))

    def resume(self, run_id, **answers):
        background.wait(self.cluster.resume(run_id, **answers))

    def cancel(self, run_id):
        background.wait(self.cluster.cancel(run_id))

    def workflow(self, run_id):
        queues = self.cluster._host.workers
        return queues.client.get_workflow_handle(queues.workflow_of(run_id))

    def spawn(self, *arguments, ready=lambda: True):
        from callwright.cluster.local import Service

        log = self.folder / f"{arguments[0]}-{os.urandom(3).hex()}.log"
        service = Service(arguments[0], [*CALLWRIGHT, *arguments], ready, log).start()
        self.callback(lambda: print(f"--- {service.process.pid}\n{log.read_text()}"))
        self.callback(service.process.wait)
        self.callback(service.process.send_signal, signal.SIGKILL)
        return service

    def worker(self, *flags, program=AGENT_FILE):
        return self.spawn("worker", f"{program}:agent", "--temporal", self.temporal, *flags)

    def workers(self, count, *flags, program=AGENT_FILE):
        """By process id, once all are at work."""
        crew = [self.worker(*flags, program=program) for _ in range(count)]
        wait_for(lambda: all("Working for" in worker.log.read_text() for worker in crew))
        return {worker.process.pid: worker for worker in crew}

    def replica(self):
        from callwright.cluster.local import accepts, free_port

        port = free_port()
        flags = ["--temporal", self.temporal, "--port", str(port)]
        self.spawn("serve", f"{AGENT_FILE}:agent", *flags, ready=partial(accepts, port))
        return f"http://127.0.0.1:{port}"

    def effects(self):
        """Each is a label, and the process that acted."""
        path = self.folder / "effects"
        lines = path.read_text().splitlines() if path.exists() else []
        return [(label, int(pid)) for label, pid in map(str.split, lines)]

    def done(self):
        return [label for label, _ in self.effects()]

    def doer(self, label):
        return wait_for(lambda: dict(self.effects()).get(label))

    def open_gate(self, label):
        (self.folder / f"open-{label}").touch()
