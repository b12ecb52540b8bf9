"""What a person waits and pays for, with Callwright and with five frameworks.

    bash .ci/openapi.sh && bash .ci/qwen.sh && python benchmarks/waiting.py [--no-peers]

The peers are those of speed.py. Without them, the bill is compared with the bare loop's, which
sends every tool and keeps every result, as the best peers do. Tuning used seeds from 101.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

from openapi import tokenizer
from speed import BARE, HERE, OURS, PEERS, command_for, trial
from waiting_model import WINDOW, Talker
from waiting_server import Reply, serving, text_of
from waiting_talk import conversation

CITIES = [f"City {n}" for n in range(1, 9)]
CALLS = Reply(calls=[("get_weather", {"city": c, "days": 2}) for c in CITIES], paced=True)
ANSWER = Reply("It is sunny in all eight of your cities.", paced=True)


def wait(command):
    """One turn of eight calls, of which the first takes as long as the reply that asks for them."""
    arrivals = []

    def model(body):
        results = sorted(text_of(m) for m in body["messages"] if m["role"] == "tool")
        if any(text_of(message) == "Warm up." for message in body["messages"]):
            return Reply("Warm.") if results else Reply(calls=CALLS.calls[-1:])
        arrivals.append(time.perf_counter())
        assert results in ([], [f"{city}: sunny, for 2 days." for city in CITIES]), results
        return ANSWER if results else CALLS

    with serving(model) as port:
        whole = trial(command, port, ("waiting/v1", CALLS.seconds()))["seconds"]
    first, second = arrivals
    return {"Seconds from the first request to the second": second - first, "Whole run": whole}


def pay(command, talk, encode):
    """The bill for one long conversation."""
    model = Talker(talk, encode)
    with serving(model) as port, tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "talk.json")).write_text(json.dumps(talk))
        trial(command, port, ("paying/v1", path, WINDOW))
    tokens, uncached = model.bill["tokens"], model.bill["uncached"]
    return {
        "Uncached input tokens": uncached,
        "All input tokens": tokens,
        "Cost in tokens, the cached at a tenth": uncached + (tokens - uncached) / 10,
        "Requests": model.bill["requests"],
    }


def report(figures, spec):
    """A table, whose last column compares with the best of the others in that row."""
    rivals = [name for name in figures if name != OURS]
    print("| |", " | ".join(figures), "|" + " Ours ÷ best other |" * bool(rivals))
    print("|---" + "|--:" * (len(figures) + bool(rivals)) + "|")
    for row, ours in figures[OURS].items():
        cells = [format(each[row], spec) for each in figures.values()]
        if rivals:
            cells.append(f"{ours / min(figures[name][row] for name in rivals):.2f}")
        print(f"| {row} |", " | ".join(cells), "|")
    print(flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--no-peers", action="store_true")
    parser.add_argument("--only", choices=["waiting", "paying"])
    parser.add_argument("--seed", type=int, default=0, help="of the conversation")
    options = parser.parse_args()
    (HERE.parent / ".cache").mkdir(exist_ok=True)
    entrants = {OURS: None} | ({} if options.no_peers else PEERS)
    commands = {name: command_for(name, needs) for name, needs in entrants.items()}
    if options.only != "paying":
        print(f"The reply takes {CALLS.seconds():.2f} s, and so does its first call.\n")
        report({name: wait(command) for name, command in commands.items()}, ".2f")
    if options.only != "waiting":
        commands |= {BARE: command_for(BARE)} if options.no_peers else {}
        talk, encode = conversation(options.seed), tokenizer()
        report({name: pay(command, talk, encode) for name, command in commands.items()}, ",.0f")


if __name__ == "__main__":
    main()
