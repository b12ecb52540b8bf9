"""The model writes a whole plan as one call; the plan runs without it, as concurrently as it can.

The call's result reports on every step, so the next turn is the answer or a new plan.
"""

import asyncio
import re
from collections import Counter
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any

from callwright import events as ev
from callwright.capabilities import previews, references
from callwright.errors import ToolError
from callwright.messages import FINAL_ANSWER, ToolCall, clip, to_json
from callwright.models.aliases import stands_for
from callwright.record.keys import STEP
from callwright.run.output import Answer
from callwright.run.run import Run
from callwright.strategies.react import react
from callwright.strategies.steps import Slots, edits
from callwright.tools.run_tool import RunTool, parameters
from callwright.tools.validation import invalid, problems_in, suggest

Step = dict[str, Any]

MAX_STEPS = 100
MAX_REPEATS = 10_000
_PLACEHOLDER = re.compile(r"\{\{\s*([A-Za-z_]\w*)((?:[^{}]|\{[^{}]*\})*?)\s*\}\}", re.ASCII)


class Plan:
    guidance = (
        "When the task needs tools, do not call them one by one: put all the calls in one "
        "run_plan call. If a step fails, call run_plan again with only the work that remains."
    )

    async def __call__(self, run: Run) -> Answer:
        run.part.strategy_tools[RUN_PLAN.name] = RUN_PLAN
        return await react(run)


async def _run_plan(run: Run, plan_id: str, /, steps: list[Step]) -> str:
    plans = run.part.ledger.state.plans
    if plan_id not in plans:
        steps = [step | {"tool": _real_name(run, step["tool"])} for step in steps]
        await run.part.record(ev.PlanMade(plan_id, _validated(run, steps)))
    execution = _Execution(run, plan_id, plans[plan_id])
    reports = await run.part.ledger.together(*map(execution.run_step, execution.steps))
    if all(execution.succeeded.values()):
        return "\n".join(reports)
    advice = (
        "Make a new plan for what remains; it can use the finished steps' results by their ids."
    )
    raise ToolError("\n".join([*reports, advice]))


def _real_name(run: Run, name: str) -> str:
    """The model knows a tool by the name that it was sent."""
    names = run.tools.specs
    return name if name in names else next((n for n in names if stands_for(name, n)), name)


def _validated(run: Run, steps: list[Step]) -> list[Step]:
    """The steps, each with all that it depends on listed in `after`. Nothing runs if any is bad."""
    ids = [step["id"] for step in steps]
    known = {*ids, *run.view.plan_steps}
    problems = [
        f"the id {id_!r} is used twice or is reserved"
        for id_, count in Counter(ids).items()
        if count > 1 or id_ == "item"
    ]
    checked = []
    for step in steps:
        mentioned = set(_mentions([step.get("arguments"), step.get("for_each")]))
        after = {*step.get("after", ()), *(mentioned - {"item"} - set(run.view.results))}
        found = [f"there is no step {name!r}" for name in sorted(after - known)]
        if "item" in mentioned and "for_each" not in step:
            found.append("{{item}} needs for_each")
        found += _check_call(run, step, literal=not mentioned)
        problems += [f"step {step['id']}: {problem}" for problem in found]
        checked.append(step | {"after": sorted(after & set(ids))})
    try:
        TopologicalSorter({step["id"]: step["after"] for step in checked}).prepare()
    except CycleError as error:
        problems.append(f"steps wait for each other: {' → '.join(error.args[1])}")
    if problems:
        raise invalid(problems)
    return checked


def _check_call(run: Run, step: Step, *, literal: bool) -> list[str]:
    name, arguments = step["tool"], step.get("arguments", {})
    tool = run.steps.find_tool(name)
    if name in run.part.strategy_tools and name not in (RUN_PLAN.name, FINAL_ANSWER):
        return [f"{name} cannot be a step; call it by itself"]
    if tool is None or name in run.part.strategy_tools:
        return [f"there is no tool {name!r}; {suggest(name, run.tools.specs)}"]
    try:
        tool.signature.check_spelling(arguments)
        if not literal:
            required = tool.parameters["required"]
            return [f"{key!r} is required" for key in required if key not in arguments]
        tool.signature.read(arguments)
    except ToolError as error:
        return [problems_in(error)]
    return []


def _mentions(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield from (found[1] for found in _PLACEHOLDER.finditer(value))
    elif isinstance(value, dict) and isinstance(value.get("$result"), str):
        yield value["$result"]
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _mentions(member)


class _Execution:
    def __init__(self, run: Run, plan_id: str, steps: list[Step]) -> None:
        self.steps = steps
        self.succeeded: dict[str, bool] = {}
        self._run = run
        self._plan_id = plan_id
        self._ended = {step["id"]: asyncio.Event() for step in steps}
        budget = previews.budget_for(run.limits.result_tokens, run.window)
        self._budget = max(60, budget * 2 // (3 * len(steps)))

    async def run_step(self, step: Step) -> str:
        """Runs it once the steps before it have ended, and returns its line of the report."""
        name, remarks = step["id"], ""
        self.succeeded[name] = False
        try:
            for earlier in step["after"]:
                await self._ended[earlier].wait()
            if missing := [earlier for earlier in step["after"] if not self.succeeded[earlier]]:
                await self._progress(step, "skipped")
                return f"{name}: not run, as it needs {', '.join(missing)}"
            await self._progress(step, "running")
            try:
                finished = await self._make_calls(step)
                remarks = _remarks(finished, numbered="for_each" in step)
                _check_results(step, finished)
            except ToolError as error:
                await self._progress(step, "failed")
                return f"{name}: failed: {remarks}{clip(str(error), self._budget)}"
            await self._progress(step, "done", [result.call_id for result in finished])
            self.succeeded[name] = True
            value = references.look_up(self._run.view, name)
            text = value if isinstance(value, str) else to_json(value)
            shown = previews.preview(name, text, max(self._budget, 300))
            return f"{name}: done: {remarks}{shown or text}"
        finally:
            self._ended[name].set()

    async def _make_calls(self, step: Step) -> list[ev.CallFinished]:
        items = self._items(step) if "for_each" in step else [None]
        cache: dict[str, Any] = {}
        calls = [
            ToolCall(
                self._run.part.keys.of(STEP, [self._plan_id, step["id"], number]),
                step["tool"],
                self._fill(step.get("arguments", {}), item, cache),
            )
            for number, item in enumerate(items)
        ]
        return await self._run.part.ledger.together(*map(Slots(self._run, "plan").call, calls))

    def _items(self, step: Step) -> list[Any]:
        items = references.resolve(self._run.view, self._fill(step["for_each"], None, {}))
        if not isinstance(items, list):
            raise ToolError("for_each must come out as a list.")
        if size := step.get("batch"):
            items = [items[at : at + size] for at in range(0, len(items), size)]
        if len(items) > MAX_REPEATS:
            raise ToolError(
                f"A step can repeat {MAX_REPEATS:,} times, not {len(items):,}. Use batch."
            )
        return items

    def _fill(self, value: Any, item: Any, cache: dict[str, Any]) -> Any:
        """A placeholder by itself gives its value; inside a longer string, its text."""

        def evaluate(found: re.Match[str]) -> Any:
            name, query = found[1], found[1] + found[2]
            if name == "item" or query not in cache:
                source = item if name == "item" else references.look_up(self._run.view, name)
                cache[query] = (
                    references.select({name: references.structured(source)}, query)
                    if found[2].strip()
                    else source
                )
            if cache[query] is None and found[2].strip():
                raise ToolError(f"{found[0]} matches nothing in the result of {name}.")
            return cache[query]

        def as_text(found: re.Match[str]) -> str:
            return filled if isinstance(filled := evaluate(found), str) else to_json(filled)

        if isinstance(value, list):
            return [self._fill(member, item, cache) for member in value]
        if isinstance(value, dict):
            return {key: self._fill(member, item, cache) for key, member in value.items()}
        if not isinstance(value, str):
            return value
        whole = _PLACEHOLDER.fullmatch(value)
        return evaluate(whole) if whole else _PLACEHOLDER.sub(as_text, value)

    async def _progress(self, step: Step, status: Any, call_ids: list[str] | None = None) -> None:
        if (self._plan_id, step["id"], status) not in self._run.part.ledger.state.progress:
            event = ev.PlanProgress(
                self._plan_id, step["id"], status, call_ids or [], "for_each" in step
            )
            await self._run.part.record(event)


def _check_results(step: Step, finished: list[ev.CallFinished]) -> None:
    failed = [number for number, result in enumerate(finished) if result.is_error]
    if failed and "for_each" in step:
        again = " (Plan the step again as it was: side effects that succeeded are not repeated.)"
        worth_it = any(finished[number].outcome == "error" for number in failed)
        raise ToolError(
            f"{len(failed)} of {len(finished)} calls, the first being number {failed[0]}: "
            f"{finished[failed[0]].text}{again if worth_it else ''}"
        )
    if failed:
        raise ToolError(finished[0].text)


def _remarks(finished: list[ev.CallFinished], *, numbered: bool) -> str:
    """What the results alone would not tell the model: a person's edits, and what was not run."""
    told = edits(finished, [f"Number {n}: " * numbered for n in range(len(finished))])
    if old := sum(result.outcome == "reused" or bool(result.repeats) for result in finished):
        which = f"{old:,} of these {len(finished):,} calls were" if numbered else "This call was"
        told.append(f"({which} made before and not run again; what follows is from then.)")
    return "".join(f"{remark} " for remark in told)


_STEP = parameters(
    ["id", "tool"],
    id={"type": "string", "pattern": "^[A-Za-z_][A-Za-z0-9_]{0,39}$"},
    tool={"type": "string"},
    arguments={"type": "object"},
    after={"type": "array", "items": {"type": "string"}, "description": "Steps to wait for."},
    for_each={"description": "A list, or {{...}} giving one. Each element is {{item}} in turn."},
    batch={"type": "integer", "minimum": 1, "description": "Make {{item}} a list of this many."},
)
RUN_PLAN = RunTool(
    _run_plan,
    name="run_plan",
    verbatim=True,
    description=(
        "Run many tool calls as one plan. Independent steps run at the same time. In arguments, "
        '"{{step_id}}" is that step\'s result, and JMESPath may follow the id: '
        '"{{flights[0].airport}}", "{{orders.items[?status==\'open\']}}". A step waits for the '
        "steps that it mentions. The result of a for_each step is the list of its results."
    ),
    parameters=parameters(
        ["steps"],
        steps={
            "type": "array",
            "items": _STEP | {"additionalProperties": False},
            "minItems": 1,
            "maxItems": MAX_STEPS,
        },
    ),
)
