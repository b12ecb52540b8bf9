"""What a person waits and pays for, with Callwright and with five frameworks.

    python benchmarks/waiting.py [--no-peers]

The peers are those of speed.py.
"""

import argparse
import time

from speed import HERE, OURS, PEERS, command_for, trial
from waiting_server import Reply, serving, text_of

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


def report(figures, spec):
    """A table. The best peer is the best in each row."""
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
    options = parser.parse_args()
    (HERE.parent / ".cache").mkdir(exist_ok=True)
    entrants = {OURS: None} | ({} if options.no_peers else PEERS)
    commands = {name: command_for(name, needs) for name, needs in entrants.items()}
    seconds = CALLS.seconds()
    print(f"The reply takes {seconds:.2f} s, and so does its first call: {2 * seconds:.2f} s.\n")
    report({name: wait(command) for name, command in commands.items()}, ".2f")


if __name__ == "__main__":
    main()
