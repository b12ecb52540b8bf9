"""Callwright beside a bare aiohttp loop and five frameworks, on one server with the same tools.

    python benchmarks/speed.py [--no-peers] [--rounds 3] [--chart docs/images/speed.svg]

The peers are installed with uv, each into its own environment under .cache/peers. Contenders
take turns within each round, and each figure is the median of the rounds; a trial that takes over
eight seconds is not repeated. Three rounds take about seven minutes, and fifteen about twenty.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from speed_chart import draw

HERE = Path(__file__).resolve().parent
OURS, BARE = "Callwright", "Bare aiohttp"
PEERS = {
    "Agno": ["agno==3.1.10", "openai"],
    "OpenAI Agents": ["openai-agents==0.30.0"],
    "LangChain": ["langchain==1.7.1", "langchain-openai==1.8.11"],
    "Pydantic AI": ["pydantic-ai-slim[openai]==2.85.0"],
    "Qwen-Agent": ["qwen-agent==0.0.34", "numpy", "python-dateutil", "soundfile", "tqdm"],
}
# The path, steps a run, runs in a row and runs at once.
SHORT, LONG, LONGEST = ("v1", 10, 20, 1), ("v1", 100, 2, 1), ("v1", 1000, 1, 1)
COLD, LOAD = ("v1", 2, 0, 1), ("slow/v1", 10, 1, 200)
ROWS = {
    "CPU ms a step, 10-step run": (SHORT, "cpu_ms"),
    "CPU ms a step, 100-step run": (LONG, "cpu_ms"),
    "CPU ms, process start to first answer": (COLD, "cpu_ms"),
    "Steps a second, 200 runs at once, 100 ms model": (LOAD, "steps_a_second"),
    "Peak MB in that test": (LOAD, "peak_mb"),
}


def python_with(slug, requirements):
    python = HERE.parent / ".cache" / "peers" / slug / "bin" / "python"
    uv = [sys.executable, "-m", "uv", "--quiet"]
    subprocess.run(
        [*uv, "venv", "--allow-existing", "-p", sys.executable, python.parents[1]], check=True
    )
    subprocess.run([*uv, "pip", "install", "-p", python, *requirements], check=True)
    return python


def command_for(name, requirements=None):
    slug = name.lower().removeprefix("bare ").replace(" ", "_").replace("-", "_")
    python = python_with(slug, requirements) if requirements else sys.executable
    return [python, HERE / "contenders" / f"with_{slug}.py"]


def trial(command, port, test, *more):
    path, *sizes = test
    arguments = [f"http://127.0.0.1:{port}/{path}", *map(str, sizes), *more]
    # On the checkout's disk, since a temporary folder may be in memory, where a sync is free.
    with tempfile.TemporaryDirectory(dir=HERE.parent / ".cache") as folder:
        env = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
        printed = subprocess.check_output([*command, *arguments], cwd=folder, env=env)
    return json.loads(printed.splitlines()[-1])


def measure(commands, port, rounds):
    """A function from a contender, a test, a figure and further arguments to the median."""
    trials = [(name, test) for test in (SHORT, LONG, COLD, LOAD) for name in commands]
    trials += [(BARE, LONGEST), (OURS, LONGEST)]
    trials += [(OURS, SHORT, "runs.db", "repeatable"), (OURS, SHORT, "runs.db")]
    for command in commands.values():  # So that no one is timed compiling bytecode.
        trial(command, port, COLD)
    seen = {key: [] for key in trials}
    for number in range(rounds):
        print(f"Round {number + 1} of {rounds}", file=sys.stderr)
        for name, *rest in trials.copy():
            began = time.monotonic()
            seen[name, *rest].append(trial(commands[name], port, *rest))
            if time.monotonic() - began > 8:
                trials.remove((name, *rest))
    return lambda name, test, figure, *more: statistics.median(
        figures[figure] for figures in seen[name, test, *more]
    )


def number(value):
    return f"{value:,.{0 if value >= 30 else 1 if value >= 3 else 2}f}"


def report(median, names):
    table = {row: {name: median(name, *key) for name in names} for row, key in ROWS.items()}
    rivals = [name for name in names if name in PEERS] or [BARE]
    print("| |", " | ".join(names), f"| Ours ÷ {'best peer' if rivals[1:] else 'bare'} |")
    print("|---" + "|--:" * (len(names) + 1) + "|")
    for row, values in table.items():
        best = (max if row.startswith("Steps") else min)(values[name] for name in rivals)
        print(
            f"| {row} |",
            *(f"{number(v)} |" for v in values.values()),
            f"{values[OURS] / best:.2f} |",
        )
    print()
    for test in (SHORT, LONG, LONGEST):
        ours, bare = (median(name, test, "cpu_ms") for name in (OURS, BARE))
        print(f"{test[1]:,} steps: {ours:.2f} ms a step, {ours / bare:.2f} times bare ({bare:.2f})")
    best = min(median(name, SHORT, "cpu_ms") for name in rivals)
    for label, more in (("repeatable tools", ["repeatable"]), ("a sync before each call", [])):
        cpu, rate = (median(OURS, SHORT, f, "runs.db", *more) for f in ("cpu_ms", "steps_a_second"))
        print(
            f"SQLite journal, {label}: {cpu:.2f} ms of CPU a step, {cpu / best:.2f} times the best "
            f"rival without one; {1000 / rate:.2f} ms by the clock"
        )
    return table


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--no-peers", action="store_true", help="compare with bare aiohttp alone")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--chart", type=Path, help="write an SVG chart here")
    options = parser.parse_args()
    (HERE.parent / ".cache").mkdir(exist_ok=True)
    entrants = {BARE: None, OURS: None} | ({} if options.no_peers else PEERS)
    commands = {name: command_for(name, needs) for name, needs in entrants.items()}
    serve = [sys.executable, HERE / "speed_server.py"]
    with subprocess.Popen(serve, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        median = measure(commands, int(server.stdout.readline()), options.rounds)
    table = report(median, list(commands))
    if options.chart:
        options.chart.write_text(draw(table, OURS, number), encoding="utf-8")


if __name__ == "__main__":
    main()
