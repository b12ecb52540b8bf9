"""A real process is killed with SIGKILL, and this one finishes its run."""

import os
import random
import signal
import time
from collections import Counter

import pytest
from support.agents import of_type
from support.processes import checksum
from support.scenarios import EFFECTS, Effects, build, carry_on
from support.waiting import wait_for

from callwright import errors
from callwright import events as ev
from callwright.record.export import export_lines
from callwright.replay import replay

pytestmark = pytest.mark.timeout(600)


class Trials:
    """Runs of one scenario, each compared with a run that nobody disturbed."""

    def __init__(self, processes, scenario, address, folder):
        self.processes, self.scenario, self.address = processes, scenario, address
        self.effects = Effects(folder / f"{scenario}.log")
        self.agent = build(scenario, self.effects, address)
        self.journal = self.agent.setup.journal
        calm = build(scenario, self.effects)
        self.expected = carry_on(calm, self.effects, "calm")
        self.length = calm.setup.journal.info("calm").seq
        assert (self.expected.status, self.effects.done) == ("done", EFFECTS[scenario])
        self.count = 0
        self.next_run()

    def next_run(self):
        self.count += 1
        self.run_id, self.witnessed = f"{self.scenario}-{self.count}", {}
        self.effects.path.unlink()

    def kill(self, after_lines=None, delay=0.0, **when):
        victim = self.processes.start(
            "work",
            scenario=self.scenario,
            address=self.address,
            log=self.effects.path,
            run_id=self.run_id,
            **when,
        )
        pid = None
        for number, said in enumerate(victim):
            pid = said.get("pid", pid)
            if "seq" in said:
                assert self.witnessed.setdefault(said["seq"], said["checksum"]) == said["checksum"]
            if pid and (number == after_lines or "idle" in said):
                assert not when, f"The run ended before {when}."
                time.sleep(delay)
                pid = os.kill(pid, signal.SIGKILL)
        assert said == {"exit": -signal.SIGKILL}
        wait_for(self._abandoned)

    def _abandoned(self):
        """Postgres takes a moment to notice that a client has died."""
        try:
            return not self.journal.is_live(self.journal.info(self.run_id))
        except errors.RunNotFound:
            return True

    def finish(self):
        result = carry_on(self.agent, self.effects, self.run_id)
        events = self.journal.read(self.run_id)
        assert self.effects.done == EFFECTS[self.scenario]
        assert (result.status, result.text) == ("done", self.expected.text)
        assert self.witnessed.items() <= {e.seq: checksum(e) for e in events}.items()
        assert [event.seq for event in events] == list(range(1, len(events) + 1))
        assert result.usage.steps == self.expected.usage.steps
        assert set(Counter(e.call_id for e in of_type(events, ev.CallFinished)).values()) == {1}
        if not self.address.startswith("postgres"):
            self.journal.close()  # So that the next kill leaves SQLite's log to be recovered.
        self.next_run()
        return events


@pytest.mark.parametrize("scenario", EFFECTS)
def test_killed_at_every_event(processes, scenario, address, tmp_path):
    trials = Trials(processes, scenario, address, tmp_path)
    for seq in range(1, trials.length + 1):
        trials.kill(die_at_event=seq)
        assert max(trials.witnessed) >= seq
        trials.finish()


@pytest.mark.parametrize("scenario", EFFECTS)
def test_killed_between_each_effect_and_its_result(processes, scenario, address, tmp_path):
    trials = Trials(processes, scenario, address, tmp_path)
    for effect in range(1, len(EFFECTS[scenario]) + 1):
        trials.kill(die_at_effect=effect)
        events = trials.finish()
        assert any(asked.outcome_unknown for asked in of_type(events, ev.ApprovalNeeded))
        assert "result" in [decision.verdict for decision in of_type(events, ev.Decided)]
        export = tmp_path / "run.jsonl"
        export.write_text("\n".join(export_lines(trials.journal, events[0].run_id)), "utf-8")
        assert replay(trials.agent, export).text == trials.expected.text


def test_killed_at_200_random_moments(processes, address, tmp_path):
    chance = random.Random(4)
    every = [Trials(processes, scenario, address, tmp_path) for scenario in EFFECTS]
    resumed = 0
    for number in range(100):
        trials = every[number % len(every)]
        first = chance.randrange(trials.length)
        # The process that picks the run up is killed too.
        for lines in (first, chance.randrange(trials.length - first)):
            trials.kill(after_lines=lines, delay=chance.uniform(0, 0.002))
        events = trials.finish()
        # A resume that follows no pause shows that a kill fell in the middle of the run.
        resumed += len(of_type(events, ev.RunResumed)) >= len(of_type(events, ev.RunEnded))
    assert resumed
