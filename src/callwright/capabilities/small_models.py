"""Help for models of a billion or two parameters, which can write a call but not run a loop."""

from collections import Counter
from collections.abc import Callable, Sequence

from callwright.capabilities import Capability, Completion, Run, Send, Turn, View
from callwright.errors import RequestError
from callwright.events import Remembered
from callwright.messages import Message, ToolCall, to_json
from callwright.record.keys import signature

POSTPONED = "#postponed"


class SmallModelHelp(Capability):
    async def ask(self, run: Run, turn: Turn, send: Send) -> Completion:
        """A model that gives neither a new call nor an answer is asked again, without tools."""
        helped = turn.model.small and turn.with_tools and run.view.offered
        try:
            if not helped:
                return await send(turn)
            if turn.tool_choice != "none" and (reply := await _guided(run, turn, send)):
                return reply
        except RequestError as error:
            if "Repetitive tool calls" not in str(error):  # DashScope's own loop detector.
                raise
            if turn.tool_choice != "none":
                await run.stop("loop")
        return await send(turn.but(with_tools=False, rewrite=as_prose))


async def _guided(run: Run, turn: Turn, send: Send) -> Completion | None:
    def speechless() -> bool:
        # SmolLM's prompt allows nothing but calls, so whatever else it says is no answer.
        return turn.model.dialect.tool_format == "smollm"

    def acts(name: str) -> bool:
        return name in run.tools.by_name and not run.tools.by_name[name].repeatable

    key, choice = run.scope + POSTPONED, turn.tool_choice
    if (postponed := run.memory.get(key, [])) and choice == "auto":
        choice = next_tool(run.view, postponed)
    reply = await send(turn.but(tool_choice=choice, quiet=lambda: turn.quiet() or speechless()))
    proposed = reply.message.calls
    now, later = triage(run.view, proposed, postponed, acts)
    if later != postponed:
        await run.record(Remembered(key, later))
    answered = reply.message.text and not (proposed or speechless())
    return reply.keeping(now) if now or answered else None


def next_tool(view: View, postponed: Sequence[str]) -> str:
    """Such a model forgets the rest of its own plan, so it is reminded, unless a call failed."""
    failed = view.latest is None or view.latest.is_error
    return postponed[0] if postponed and not failed else "auto"


def triage(
    view: View,
    calls: Sequence[ToolCall],
    postponed: Sequence[str],
    acts: Callable[[str], bool],
) -> tuple[list[ToolCall], list[str]]:
    """The calls to make now, and the tools to come back to. `acts` knows those with side effects.

    Such a model repeats calls that are done, and invents the results that later calls need.
    So what is done is dropped, and only one tool is called in a turn.
    """
    done = [
        (signature(call.name, call.arguments), acts(call.name))
        for message in view.record
        for call in message.calls
        if (result := view.results.get(call.id)) and not result.is_error
    ]
    asked = [(signature(call.name, call.arguments), call) for call in calls]
    last = max((at for at, (_, acted) in enumerate(done) if acted), default=None)
    # A reply that holds the latest side effect is going over its steps again. Any other may well
    # want something back as it was before that.
    if last is not None and done[last][0] not in dict(asked):
        done = [each for at, each in enumerate(done) if at >= last or not each[1]]
    left, kept, latest = Counter(key for key, _ in done), [], ""
    for key, call in asked:
        wanted_back = acts(call.name) and latest not in ("", key)
        if left[key] > 0 or (key in left and not wanted_back):
            left[key] -= 1
        else:
            left[key] = 0
            kept.append(call)
        latest = key if acts(call.name) else latest
    names = list(dict.fromkeys(call.name for call in kept))
    due = next_tool(view, postponed)
    now = due if due in names else next(iter(names), None)
    # A reminder is given once.
    later = [name for name in dict.fromkeys([*postponed, *names]) if name not in (now, due)]
    offered = [name for name in later if name in view.offered]
    return [call for call in kept if call.name == now], offered


def as_prose(messages: Sequence[Message]) -> list[Message]:
    """The conversation with no calls in it: each user turn is followed by what the tools said."""
    prose: list[Message] = []
    calls: dict[str, ToolCall] = {}
    facts: list[str] = []

    def flush() -> None:
        if facts:
            asked = prose.pop() if prose and prose[-1].role == "user" else Message("user")
            text = "\n".join(
                [asked.text, "", "These tools have already been run for this:", *facts, "", _ANSWER]
            )
            prose.append(Message("user", text.strip(), asked.media))
            facts.clear()

    for message in messages:
        calls |= {call.id: call for call in message.calls}
        if message.role == "tool":
            call = calls[message.call_id]
            verb = "failed" if message.is_error else "returned"
            facts.append(f"- {call.name}({to_json(call.arguments)}) {verb}: {message.text}")
        elif not message.calls:
            flush()
            prose.append(message)
    flush()
    return prose


_ANSWER = "Using these results exactly as they are, reply to me in one or two full sentences."
