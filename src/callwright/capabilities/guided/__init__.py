"""Leads a small model through a task: it writes a checklist of calls, and code walks the list.

Such a model can write a call or a sentence, but left to loop it repeats calls, invents results and
judges that -7 is above zero. So each request asks it for one small thing, and the rest is computed.
"""

from dataclasses import asdict

from callwright.capabilities import BoundCall, Capability, Completion, Run, Send, Turn
from callwright.capabilities.guided.progress import Progress
from callwright.capabilities.prose import as_prose
from callwright.events import Remembered
from callwright.messages import copied

_KEY = "#guided"


class GuidedSteps(Capability):
    async def ask(self, run: Run, turn: Turn, send: Send) -> Completion:
        if not (turn.model.small and turn.with_tools and run.view.offered):
            return await send(turn)
        from callwright.capabilities.guided.guide import Guide  # A tenth of a program's start.

        kept = run.memory.get(run.scope + _KEY)
        progress = Progress(**copied(kept)) if kept else None
        if progress is None or progress.is_over(run.view):
            if turn.tool_choice == "none":
                return await send(turn.but(with_tools=False, rewrite=as_prose))
            progress = Progress(began=len(run.view.record), agent=run.view.agent)
        reply = await Guide(run, turn, send, progress).next_message()
        await run.record(Remembered(run.scope + _KEY, asdict(progress)))
        return reply

    def may_start_early(self, run: Run, call: BoundCall) -> bool:
        return not run.model.small

    async def should_stop(self, run: Run) -> str | None:
        """A guide that gives up replies with nothing, and gives its report as the last words."""
        kept = run.memory.get(run.scope + _KEY)
        gave_up = kept and kept["report"] and run.view.turns > kept["gave_up_at"]
        return "unfinished" if gave_up else None
