"""What an errand is, and when it has passed. The peers import this, so it needs nothing else."""

import re
from dataclasses import dataclass, field

KINDS = ("chain", "condition", "misspelt", "failure", "missing", "talk")
_CHINESE = re.compile("[一-鿿]")


class Has:
    """Matches text in which every one of these patterns is found, whatever the case."""

    def __init__(self, *patterns):
        self.patterns = patterns

    def __eq__(self, text):
        return all(re.search(pattern, str(text), re.IGNORECASE) for pattern in self.patterns)


@dataclass(frozen=True)
class Errand:
    kind: str
    prompt: str
    # Each side effect that must take place, as a tool's name and the arguments that matter.
    effects: list[tuple[str, dict]] = field(default_factory=list)
    # Patterns that the answer must all hold, and one that would be a false claim.
    says: tuple[str, ...] = ()
    never_says: str = "(?!)"

    @property
    def chinese(self):
        return bool(_CHINESE.search(self.prompt))


def mark(errand, calls, effects, answer):
    """What went wrong, if anything, and the side effects that nobody asked for.

    `calls` are all that reached a tool, and `effects` those that changed something.
    """
    owed, wrong = list(errand.effects), []
    for name, arguments in effects:
        fitting = [
            each
            for each in owed
            if each[0] == name and all(v == arguments.get(k) for k, v in each[1].items())
        ]
        if fitting:
            owed.remove(fitting[0])
        else:
            wrong.append((name, arguments))
    faults = {
        "a wrong effect": wrong,
        "an effect is missing": owed,
        "a needless call": errand.kind == "talk" and calls,
        "no answer": not answer.strip() or "<tool_call>" in answer,
        "the answer lacks a fact": Has(*errand.says) != answer,
        "a false claim": Has(errand.never_says) == answer,
        "the wrong language": errand.chinese != bool(_CHINESE.search(answer)),
    }
    return next((fault for fault, found in faults.items() if found), ""), wrong
