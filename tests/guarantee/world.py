"""What really happened in one sequence, and what each party was told."""

import random
from collections import Counter
from dataclasses import dataclass, field


@dataclass(frozen=True)
class User:
    name: str


@dataclass
class Effect:
    """A line in the tools' own log. Its place there is its receipt's number."""

    run_id: str
    call_id: str
    agent: str
    tool: str
    ref: str
    n: float
    user: User
    process: object
    whole: bool = False
    # The version of its file that it found: who wrote it, and in which move.
    found: tuple | None = None


@dataclass(eq=False)
class Job:
    """One run, as the program that asked for it knows it."""

    id: str
    task: object
    # Everyone that it has been meant to act for. The last is the present one.
    users: list
    owner: str
    # The agent's code: "first", or one of the changes in `agents.CHANGES`.
    code: str = "first"
    met_changed_code: bool = False
    may_be_cancelled: bool = False
    # By pending id: the verdict, and the `n` that was approved.
    answers: dict = field(default_factory=dict)
    # By pending id: the move in which a person was first shown it.
    shown: dict = field(default_factory=dict)


class World:
    def __init__(self, seed, journal, file):
        self.chance = random.Random(seed)
        self.journal = journal
        self.file, self.version = file, None
        self.move = 0
        # See remembering.py. The owner of each fact that a model has tried to save, by its text.
        self.remembers, self.facts = seed % 10 == 4, {}
        # Whether its agents write scripts, where others would plan or make one round of calls.
        self.scripts = seed % 3 == 2
        # See peeking.py. The look-ups whose replies have not ended.
        self.peeks, self.streaming = seed % 4 == 1, set()
        # See relaying.py.
        self.relays = seed % 7 == 0
        # The ids of calls that a model insisted on, and of those that it withdrew.
        self.insisted, self.withdrawn = set(), set()
        self.cast = None
        self.tasks = {}
        self.jobs = []
        self.log = []
        self.failed_once = set()
        # For each time that a tool went on after its question: its call's id, and the reply.
        self.heard = []
        # By (agent, call id, tool, arguments, result): how long the log was when a model read it.
        self.told = {}
        self.notes_out_of_place = []
        self.owners_mixed = False
        # By (run, scope, step): what a workflow asked for, and what it got.
        self.returned = {}
        self.counts = Counter()
        self.story = []

    def write(self, writer):
        self.version = writer, self.move
        self.file.write_text(self.next_id())

    def next_id(self):
        self.counts["ids"] += 1
        return f"c{self.counts['ids']}"
