"""A conversation for a request without tools, in which a template may not show calls."""

from collections.abc import Sequence

from callwright.messages import Message, ToolCall, to_json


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
