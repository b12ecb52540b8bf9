"""Attempt, judge, and attempt again with the lesson. Side effects already done are not redone."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from callwright import background
from callwright.errors import ConfigError
from callwright.messages import clip, to_json
from callwright.models.router import Choice
from callwright.run.output import Answer, output_of
from callwright.run.run import Run
from callwright.strategies.react import react

_JUDGE = (
    "You check whether an assistant's answer does the user's task, fully and correctly. "
    "If it does not, give a lesson: what was wrong, and what to do differently."
)
_EVIDENCE_TOKENS = 2000


@dataclass(frozen=True)
class Verdict:
    passed: bool
    lesson: str = ""


@dataclass(frozen=True)
class Reflexion:
    """A strategy that checks its answer, and tries again with the lesson.

    `check(answer)` returns the lesson as text, or None or True to accept. Without one, a model
    judges: `model`, or the agent's own.
    """

    check: Callable[[Any], Any] | None = None
    attempts: int = 3
    model: Choice | None = None

    def __post_init__(self) -> None:
        if self.attempts < 1:
            raise ConfigError("Reflexion(attempts=...) must be 1 or more.")

    async def __call__(self, run: Run) -> Answer:
        for attempt in range(1, self.attempts + 1):
            answer = await react(run)
            lesson = await run.remember("lesson", partial(self._judge, run, answer))
            if not lesson:
                return answer
            if attempt < self.attempts:
                await run.note(
                    f"That attempt was not accepted. The lesson: {lesson}\n"
                    "Try again. What you have already done stays done, so do not repeat it.",
                    lesson=True,
                )
        return await run.stop("rejected", answer.text)

    async def _judge(self, run: Run, answer: Answer) -> str:
        if self.check is None:
            steps: list[str] = []
            for message in run.view.record:
                steps += [f"{call.name}({to_json(call.arguments)})" for call in message.calls]
                steps += [f"→ {message.text}"] if message.role == "tool" else []
            evidence = clip("\n".join(clip(step, 200) for step in steps), _EVIDENCE_TOKENS)
            prompt = (
                f"Task:\n{run.prompt}\n\nCalls and results:\n{evidence}\n\nAnswer:\n{answer.text}"
            )
            judged = await run.ask(prompt, _JUDGE, output=Verdict, model=self.model)
            verdict: Any = judged.passed or judged.lesson or False
        else:
            output = run.part.settings.output
            value = output_of(output, answer.text, True) if answer.is_json else answer.text
            verdict = await background.call(self.check, value)
        if verdict is False:
            return "the answer did not pass the check."
        return "" if verdict is None or verdict is True else str(verdict)
