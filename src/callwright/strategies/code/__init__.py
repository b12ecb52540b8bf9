"""The model writes a script in which the agent's tools are functions, and reads what it prints.

A script is one more workflow: after a pause or a crash it runs again from its top, over the record.
"""

from functools import partial

from callwright import written_code
from callwright.errors import ConfigError
from callwright.extras import needing
from callwright.models.offer import Offer
from callwright.run.output import Answer
from callwright.run.run import Run
from callwright.strategies.code.stubs import functions_of
from callwright.strategies.react import react
from callwright.tools.run_tool import RunTool, parameters
from callwright.tools.toolbox import ToolSet

MAX_CHARACTERS = 100_000


class Code:
    guidance = (
        "When the task needs tools, write one Python script that does as much of it as it can, and "
        "run it with run_code. Print only what you need to see. If the script fails, correct it "
        "and run it again whole: side effects that succeeded are not repeated, except those "
        "from before the user's latest message."
    )

    async def __call__(self, run: Run) -> Answer:
        with needing("code", 'strategy="code"'):
            import pydantic_monty  # noqa: F401  Before a request is paid for.
        if RUN_CODE.name in run.tools.by_name:
            raise ConfigError('strategy="code" needs the name run_code. Rename that tool of yours.')
        run.part.strategy_tools[RUN_CODE.name] = RUN_CODE
        run.part.present = partial(_as_stubs, run.part.settings.tool_choice)
        return await react(run)


def _as_stubs(chosen: str, offer: Offer, tools: ToolSet) -> Offer:
    """A tool stays one as well if the model must call it or read it, or its result answers."""

    def make() -> Offer:
        listed = {spec["name"] for spec in offer.specs}
        functions = [each for each in functions_of(tools).values() if each.tool_name in listed]
        inside = {f.tool_name for f in functions if not (f.tool.direct or f.tool.shown_whole)}
        inside.discard(chosen)
        stubs = "\n\n".join([RUN_CODE.description, *(each.shown for each in functions)])
        return Offer(
            [
                spec | {"description": stubs} if spec["name"] == RUN_CODE.name else spec
                for spec in offer.specs
                if spec["name"] not in inside
            ]
        )

    return offer.cached((RUN_CODE.name, chosen), make)


async def _run_code(run: Run, call_id: str, /, code: str) -> object:
    from callwright.strategies.code.execution import Execution

    return await Execution(run, call_id, code).report()


RUN_CODE = RunTool(
    _run_code,
    name=written_code.RUN_CODE,
    verbatim=True,
    description=(
        "Run a Python script, and get what it prints and its last expression. No variable outlasts "
        "it. It has no files or network; it can import json, re, math, datetime, collections, "
        "itertools, statistics, decimal, csv and asyncio; it cannot use del or yield. The "
        "functions below exist already: never define or import them. Each returns plain data, or "
        "raises RuntimeError. For calls at once: await asyncio.gather(*[f(x) for x in items])."
    ),
    parameters=parameters(["code"], code={"type": "string", "maxLength": MAX_CHARACTERS}),
)
