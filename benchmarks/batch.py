"""`agent.map` against a server that limits its rate, and the memory of `amap` as a job grows.

python benchmarks/batch.py [--items 2000] [--rate 20]
"""

import argparse
import asyncio
import tempfile
import time
from collections import Counter, deque
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context

from extremes import peak_megabytes

from callwright import Agent, Model
from callwright.testing import Call, Failure, Reply, ScriptedServer

LATENCY = 0.5


@dataclass
class Review:
    stars: int


def texts(count):
    return (f"Review {number}: {'这件商品很好用，物流也快。' * 15}" for number in range(count))


def extractor(url, folder):
    return Agent(Model("m", base_url=url), output=Review, journal=f"{folder}/runs.db")


def answer(delay=0):
    return Reply(calls=[Call("final_answer", {"stars": 5})], delay=delay)


def paced(items, rate, headers):
    """The server takes `rate` requests in any one second. The client is told nothing of it."""
    taken, counts = deque(), Counter()

    def script(request):
        while taken and taken[0] <= time.monotonic() - 1:
            taken.popleft()
        counts[is_refused := len(taken) >= rate] += 1
        if is_refused:
            return Failure(429, "Too many requests.", headers=headers)
        taken.append(time.monotonic())
        return answer(LATENCY)

    with ScriptedServer(script, record=False) as server, tempfile.TemporaryDirectory() as folder:
        began = time.monotonic()
        results = extractor(server.url, folder).map(texts(items))
        seconds = time.monotonic() - began
    # The first second's worth can all go at once.
    least = (items - rate) / rate + LATENCY
    done = sum(item.output == Review(5) for item in results)
    return done, seconds, seconds / least, counts[True] / counts.total()


def peak_of_job(url, items):
    async def count(agent):
        done = 0
        async for item in agent.amap(texts(items)):
            done += item.status == "done"
        return done

    with tempfile.TemporaryDirectory() as folder:
        assert asyncio.run(count(extractor(url, folder))) == items
    return peak_megabytes()


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--items", type=int, default=2000)
    parser.add_argument("--rate", type=int, default=20)
    options = parser.parse_args()
    # Each in a new process, which has learnt no pace and has no earlier peak.
    with ProcessPoolExecutor(2, get_context("spawn"), max_tasks_per_child=1) as pool:
        kinds = {"A bare 429": {}, "With Retry-After: 1": {"Retry-After": "1"}}
        trials = {
            name: pool.submit(paced, options.items, options.rate, h) for name, h in kinds.items()
        }
        print("| The refusal | Done | Seconds | Times the least | Refused |\n|---|--:|--:|--:|--:|")
        for name, trial in trials.items():
            print("| {} | {:,} | {:.0f} | {:.2f} | {:.1%} |".format(name, *trial.result()))
        with ScriptedServer(lambda request: answer(), record=False) as server:
            sizes = options.items, 10 * options.items
            few, many = (pool.submit(peak_of_job, server.url, size).result() for size in sizes)
    print(
        f"Peak memory: {few:.0f} MB, and {many:.0f} MB at ten times the items ({many / few:.2f})."
    )


if __name__ == "__main__":
    main()
