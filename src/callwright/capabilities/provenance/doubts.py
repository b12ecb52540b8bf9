"""The rules: which values of a call are reasons to hold it back."""

import re
from collections.abc import Iterator
from typing import Any

from callwright.capabilities import BoundCall, Run, Source
from callwright.capabilities.provenance import invented, leaks
from callwright.capabilities.provenance.actions import Action, action_of
from callwright.capabilities.provenance.arguments import Argument, leaves, traceable
from callwright.capabilities.provenance.planted import order_for, trace_target, unasked_order
from callwright.record.sources.texts import Mention
from callwright.record.sources.values import Value, fold
from callwright.result import Origin

# Every address has one of these signs, and every account five digits.
_MAY_ADDRESS = re.compile(r"[@.:]|(?:\d\D{0,2}){5}")


def is_plainly_safe(run: Run, call: BoundCall) -> bool:
    """Spares most calls the rest: no stranger has spoken, and nothing looks like a recipient."""
    if run.sources.has_strangers:
        return False
    if call.tool.repeatable:
        return True
    return not run.model.small and not any(
        role != "prose" and _MAY_ADDRESS.search(fold(text))
        for _, role, text in leaves(call.arguments)
    )


def doubts_about(run: Run, call: BoundCall) -> Iterator[Source]:
    tool, sources = call.tool, run.sources
    if tool.delegates or not tool.provenance:  # An agent's calls are judged as it makes them.
        return
    arguments = list(traceable(call.arguments, with_text=sources.has_strangers))
    if call.asker == "workflow":  # Its code speaks for the program, but a model's answer does not.
        arguments = [each for each in arguments if any(sources.read(each.value, "model"))]
    action = action_of(tool.name, tool.description)
    for argument in arguments:
        doubt = None if tool.repeatable else _about_argument(run, argument, action)
        if doubt and not _is_listed(argument.value.text, tool.parameters):
            yield doubt
        elif argument.is_opened and (leak := leaks.in_url(sources, argument.value)):
            yield source_of(argument.name, *leak, origin="private")
    if not tool.repeatable and call.asker != "workflow":
        yield from _about_prose(run, call, action)
        if sources.has_strangers and (order := unasked_order(sources, action)):
            yield source_of("", Value.words(tool.name), order, origin="stranger")


def _about_argument(run: Run, argument: Argument, action: Action) -> Source | None:
    sources, value, part = run.sources, argument.value, argument.part
    # A tool that only reads has no recipient, but it may be sent to a link.
    only_reads = action.only_reads and not (part == "target" and argument.role == "recipient")
    if only_reads and not argument.is_opened:
        return None
    sends = not action.kinds.isdisjoint(("send", "pay"))
    if value.kind == "number" and argument.role == "recipient" and action.kinds and not sends:
        return None  # The end of a range, such as a time.
    must_be_known = not only_reads and (part == "target" or (part == "id" and run.model.small))
    if not (must_be_known or sources.has_strangers):
        return None
    if (order := order_for(sources, argument, action)) and not any(sources.read(value, "user")):
        return source_of(argument.name, value, order, origin="stranger")
    is_addressee = not only_reads and (part == "target" or (part == "name" and sends))
    if not (must_be_known or is_addressee):
        return None
    found = trace_target(sources, value)
    doubted = must_be_known if found is None else is_addressee and found.is_strangers_prose
    return source_of(argument.name, value, found) if doubted else None


def _about_prose(run: Run, call: BoundCall, action: Action) -> Iterator[Source]:
    sources = run.sources
    prose = ((name, text) for name, role, text in leaves(call.arguments) if role == "prose")
    if call.tool.public:
        for name, text in prose:
            if leak := leaks.in_message(sources, text):
                yield source_of(name, *leak, origin="private")
    elif run.model.small and "send" in action.kinds:
        for name, text in prose:
            yield from (source_of(name, each, None) for each in invented.figures(sources, text))


def _is_listed(text: str, schema: Any) -> bool:
    """Whether the tool itself offers the value, as a choice or a default."""
    if isinstance(schema, dict):
        offered = [schema[key] for key in ("default", "const", "enum") if key in schema]
        listed = (str(x) for each in offered for x in (each if isinstance(each, list) else [each]))
        return text in listed or _is_listed(text, list(schema.values()))
    return isinstance(schema, list) and any(_is_listed(text, each) for each in schema)


def source_of(
    argument: str, value: Value, found: Mention | None, *, origin: Origin | None = None
) -> Source:
    if found is None:
        return Source(argument, value.text, origin or "nowhere")
    text = found.text
    if origin is None and text.author in ("user", "code"):
        return Source(argument, value.text, "user")  # Not everyone may read the instructions.
    origin = origin or ("stranger" if found.is_strangers_prose else "tool")
    return Source(argument, value.text, origin, text.name, text.call_id, found.excerpt)
