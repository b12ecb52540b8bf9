"""DashScope refuses a history in which it sees a loop. The run stops, and still gets an answer."""

from callwright.capabilities import BoundCall, Capability, Completion, Run, Send, Turn
from callwright.capabilities.prose import as_prose
from callwright.errors import RequestError


class RefusedLoops(Capability):
    def may_start_early(self, run: Run, call: BoundCall) -> bool:
        return True

    async def ask(self, run: Run, turn: Turn, send: Send) -> Completion:
        try:
            return await send(turn)
        except RequestError as error:
            if "Repetitive tool calls" not in str(error):
                raise
            if turn.tool_choice != "none":
                await run.stop("loop")
        return await send(turn.but(with_tools=False, rewrite=as_prose))
