"""Ask the model, run its calls, and repeat until it answers."""

from callwright.events import CallFinished
from callwright.messages import FINAL_ANSWER
from callwright.run.output import Answer
from callwright.run.run import Run

_MAX_REFUSED_ANSWERS = 3


async def react(run: Run, rounds: float = float("inf")) -> Answer:
    """After `rounds` rounds of calls the model must answer."""
    choice, refused = run.part.settings.tool_choice, 0
    closing = FINAL_ANSWER if run.part.settings.output else "none"
    rounds = 0 if choice == "none" else rounds
    while True:
        with run.part.head_starts:
            reply = await run.turn(choice if rounds > 0 else closing)
            results = await run.call_all(reply.message.calls) if reply.message.calls else []
        choice = "auto"
        if results:
            answer, worked = await _answer_in(run, results)
            rounds -= worked
            if answer is None:
                continue
        elif reply.truncated:
            await run.stop("length", reply.message.text)
        else:
            answer = _read(run, reply.message.text)
        problem = await run.objection(answer) if answer else f"Answer by calling {FINAL_ANSWER}."
        if answer and not problem:
            return answer
        refused += 1
        if refused > _MAX_REFUSED_ANSWERS:
            await run.stop("rejected" if answer else "invalid_output", "")
        await run.note(problem)
        choice = "auto" if answer else FINAL_ANSWER


async def single(run: Run) -> Answer:
    """One round of calls, then the answer."""
    return await react(run, rounds=1)


async def _answer_in(run: Run, results: list[CallFinished]) -> tuple[Answer | None, bool]:
    """The answer if the calls gave it, and whether any other call was usable."""
    answers = [r for r in results if r.name == FINAL_ANSWER and run.part.settings.output]
    worked = any(result.outcome != "invalid" for result in results if result not in answers)
    if all(_is_direct(run, result) for result in results):
        return _read(run, "\n\n".join(result.text for result in results)), worked
    if not answers or answers[0].is_error:
        return None, worked
    if len(answers) < len(results):
        await run.note(f"You answered before seeing those results. Call {FINAL_ANSWER} again.")
        return None, worked
    return Answer(answers[0].text, True), worked


def _is_direct(run: Run, result: CallFinished) -> bool:
    tool = run.tools.by_name.get(result.name)
    return bool(tool and tool.direct and not result.is_error)


def _read(run: Run, text: str) -> Answer | None:
    if (output := run.part.settings.output) is None:
        return Answer(text)
    found = output.find_in(text)
    return Answer(found, True) if found else None
