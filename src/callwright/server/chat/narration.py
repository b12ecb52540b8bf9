"""Turns a run's events into the text of one reply, which can only grow."""

from callwright import events as ev
from callwright.capabilities.built_in import is_built_in
from callwright.run.setup import Setup
from callwright.strategies import NAMES


def can_stream(setup: Setup) -> bool:
    """Whether the model's words are the answer. Where a check may refuse them, they must wait."""
    plain = any(setup.strategy is NAMES[name] for name in ("react", "single", "plan", "code"))
    defining = setup.capabilities.defining
    final = not defining["judge_answer"] and all(map(is_built_in, defining["ask"]))
    return plain and final and not setup.output


class Narration:
    """A retried request starts over. What repeats the text already sent is not sent again."""

    def __init__(self) -> None:
        # What the caller has of the reply in progress, and how far a new attempt has repeated it.
        self._sent: list[str] = []
        self._earlier, self._repeated = "", 0
        self._last_reply = ""
        self._spoken = self._thought = False

    def thought(self, event: ev.Event) -> str:
        """A reply that was over before the caller began to follow has no deltas."""
        if isinstance(event, ev.ReasoningDelta):
            self._thought = True
            return event.text
        if isinstance(event, ev.ModelReplied) and not event.aside:
            streamed, self._thought = self._thought, False
            return "" if streamed else event.message.reasoning
        return ""

    def add(self, event: ev.Event) -> str:
        if isinstance(event, ev.TextDelta):
            return self._extend(event.text)
        if isinstance(event, ev.ModelAsked | ev.Retrying):
            self._start_over()
        elif isinstance(event, ev.ModelReplied) and not event.aside:
            self._last_reply = event.message.text
            return self._complete(event.message.text)
        return ""

    def conclude(self, text: str) -> str:
        return "" if text.strip() == self._last_reply.strip() else self._complete(text)

    def _complete(self, text: str) -> str:
        self._start_over()
        rest = "" if text.strip() == self._earlier.strip() else self._extend(text)
        if text.strip() and not rest and text.strip() != self._earlier.strip():
            self._sent, self._earlier = [], ""  # It ended short of the broken attempt.
            rest = self._extend(text)
        self._sent, self._earlier = [], ""
        return rest

    def _start_over(self) -> None:
        self._earlier, self._repeated = "".join(self._sent), 0

    def _extend(self, text: str) -> str:
        if self._earlier:
            expected = self._earlier[self._repeated : self._repeated + len(text)]
            if not text.startswith(expected):
                text, self._sent = self._earlier[: self._repeated] + text, []
            elif len(expected) == len(text):
                self._repeated += len(text)
                return ""
            else:
                text = text[len(expected) :]
            self._earlier = ""
        if not text:
            return ""
        gap = "\n\n" if self._spoken and not self._sent else ""
        self._sent.append(text)
        self._spoken = True
        return gap + text
