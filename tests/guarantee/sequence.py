"""Plays one seed. For a long search, in tests/: python -m guarantee.sequence START STOP"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from guarantee import agents, checks, moves
from guarantee.simulation import InMemory, OnDisk
from guarantee.world import World

MOVES = 12


def play(seed, folder):
    """How often each move and manner came up."""
    on_disk = seed % 4 == 0
    journal = OnDisk(Path(folder, f"{seed}.db")) if on_disk else InMemory()
    world = World(seed, journal, Path(folder, f"{seed}.txt"))
    world.cast = agents.random_cast(world.chance)
    try:
        for number in range(MOVES):
            move = moves.pick(world, moves.MOVES) if number else moves.new_turn
            world.story.append(move.__name__)
            world.counts[move.__name__] += 1
            world.move += 1
            move(world)
            checks.check_all(world)
        for job in world.jobs:
            moves.see_to_the_end(world, job)
        checks.check_all(world)
    except BaseException as error:
        tasks = [f"{task.id}: {task.cast.name} {task.rounds}" for task in world.tasks.values()]
        error.add_note("\n".join([f"Seed {seed}: {world.cast}", *tasks, *world.story]))
        raise
    finally:
        world.journal.close()
    world.counts["guided"] += world.cast.small and sum(e.agent == "boss" for e in world.log)
    return world.counts + Counter(
        effects=len(world.log), insisted=len(world.insisted), withdrawn=len(world.withdrawn)
    )


if __name__ == "__main__":
    totals = Counter()
    for seed in range(*map(int, sys.argv[1:])):
        with tempfile.TemporaryDirectory() as folder:
            totals += play(seed, folder)
    print(f"Passed, with {dict(totals)}")
