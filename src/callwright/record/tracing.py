"""OpenTelemetry spans, made from a run's events and named as the GenAI conventions ask.

This module is imported only by programs that have imported OpenTelemetry themselves.
"""

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from opentelemetry import trace

from callwright import __version__
from callwright import events as ev
from callwright.messages import Message, Usage, to_json
from callwright.models.providers import PROVIDERS
from callwright.record.calls import CallRecord
from callwright.record.keys import SET_ASIDE, STEP
from callwright.record.state import State
from callwright.redaction import redact_values

_CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
_PROVIDERS = {name: provider.traced_as or name for name, provider in PROVIDERS.items()}
# What happens between steps, with the fields of it that hold no message content.
_MOMENTS = {
    ev.Routed: ("model",),
    ev.Retrying: ("model", "wait"),
    ev.Repaired: ("call_id",),
    ev.Compacted: ("tokens",),
    ev.ApprovalNeeded: ("call_id", "name", "outcome_unknown"),
    ev.Decided: ("id", "verdict"),
    ev.Stopping: ("reason",),
}


def spans_for(state: State) -> "Spans | None":
    """None unless an SDK is configured."""
    provider = trace.get_tracer_provider()
    if isinstance(provider, trace.ProxyTracerProvider | trace.NoOpTracerProvider):
        return None
    return Spans(provider.get_tracer("callwright", __version__), state)


class Spans:
    """One stretch of a run: from its start or a resume, to its pause, end or failure."""

    def __init__(self, tracer: trace.Tracer, state: State) -> None:
        self._tracer, self._state = tracer, state
        self._capture = os.environ.get(_CAPTURE, "").lower().startswith(("true", "span"))
        # Each with its scope.
        self._requests: dict[str, tuple[str, trace.Span]] = {}
        self._calls: dict[str, trace.Span] = {}
        # Of calls that started early and are not in the record yet: by scope, name and arguments.
        self._ahead: list[tuple[tuple[str, str, Any], trace.Span]] = []
        self._plans: dict[str, trace.Span] = {}
        self._agents = {"": self._agent(state.start.agent, None)}
        self._agents[""].set_attribute("callwright.run.id", state.start.run_id)

    def current(self, step: str) -> AbstractContextManager[object]:
        """Makes the spans opened within a call, or a request, children of its own."""
        span = self._requests[step][1] if step in self._requests else self._calls.get(step)
        return nullcontext() if span is None else _using(span)

    def ahead(self, scope: str, name: str, arguments: Any) -> AbstractContextManager[object]:
        span = self._open("execute_tool", name, self._span_of(scope), {"gen_ai.tool.name": name})
        self._ahead.append(((scope, name, redact_values(arguments, names=True)), span))
        return _using(span)

    def _drop_ahead(self, scope: str | None) -> None:
        for each in [each for each in self._ahead if scope in (each[0][0], None)]:
            self._ahead.remove(each)
            each[1].set_attribute("callwright.outcome", "dropped")
            each[1].end()

    def close(self) -> None:
        self._drop_ahead(None)
        while self._requests:
            self._requests.popitem()[1][1].end()
        for spans in (self._calls, self._agents):
            while spans:
                spans.popitem()[1].end()

    def see(self, event: ev.Event) -> None:
        agent = self._span_of(event.scope)
        if isinstance(event, ev.Retrying):
            self._drop_ahead(event.scope)
        match event:
            case ev.ModelAsked():
                self._asked(event, agent)
            case ev.ModelReplied():
                self._replied(event)
            case ev.CallStarted():
                self._call(event.call_id)
            case ev.CallFinished():
                self._finished(event)
            case ev.PlanProgress(status="running"):
                self._plans[event.scope] = self._call(event.call_id)
            case ev.RunFailed():
                self._give_up("", event.error)
                _fail(agent, event.error)
            case ev.RunEnded():
                if event.reason != "cancelled":
                    self._give_up("", "ModelError")
                usage = self._state.conversations[""].usage
                ending = {"callwright.status": event.status, "callwright.reason": event.reason}
                agent.set_attributes(ending | _usage(usage))
            case _ if fields := _MOMENTS.get(type(event)):
                agent.add_event(f"callwright.{event.type}", {f: getattr(event, f) for f in fields})

    def _open(
        self, operation: str, name: str, parent: trace.Span | None, attributes: dict[str, Any]
    ) -> trace.Span:
        attributes["gen_ai.operation.name"] = operation
        if conversation := self._state.start.conversation:
            attributes["gen_ai.conversation.id"] = conversation
        kind = trace.SpanKind.CLIENT if operation == "chat" else trace.SpanKind.INTERNAL
        within = trace.set_span_in_context(parent) if parent else None
        return self._tracer.start_span(f"{operation} {name}", within, kind, attributes)

    def _span_of(self, scope: str) -> trace.Span:
        """An agent used as a tool gets its span with its first event, after a resume too."""
        if scope not in self._agents:
            self._agents[scope] = self._agent(self._state.calls[scope].name, self._call(scope))
        return self._agents[scope]

    def _call(self, call_id: str) -> trace.Span:
        """A plan or an agent that goes on after a resume has no new CallStarted."""
        if call_id not in self._calls:
            call = self._state.calls[call_id]
            attributes = {
                "gen_ai.tool.name": call.name,
                "gen_ai.tool.call.id": call_id,
                "gen_ai.tool.type": "function",
            }
            if self._capture and call.started:
                attributes["gen_ai.tool.call.arguments"] = to_json(call.started.arguments)
            alike = call.scope, call.name, call.started and call.started.arguments
            if early := next((each for each in self._ahead[::-1] if each[0] == alike), None):
                self._ahead.remove(early)
                early[1].set_attributes(attributes)
                self._calls[call_id] = early[1]
            else:
                parent = self._plan_of(call) or self._span_of(call.scope)
                self._calls[call_id] = self._open("execute_tool", call.name, parent, attributes)
        return self._calls[call_id]

    def _plan_of(self, call: CallRecord) -> trace.Span | None:
        if not call.id.startswith(STEP) or call.id in self._state.call_ids:
            return None
        for script in self._state.scripts.values():
            if call.id.startswith(script.prefix):
                return self._call(script.call_id)
        if call.scope not in self._plans:
            for id_ in self._state.conversations[call.scope].open:
                if id_ in self._state.plans:
                    self._plans[call.scope] = self._call(id_)
                    break
        return self._plans.get(call.scope)

    def _give_up(self, within: str, error: str) -> None:
        """The requests that have no reply by now have failed, and so have their agents."""
        for key, (scope, span) in list(self._requests.items()):
            if within in (lineage := list(self._state.lineage(scope))):
                del self._requests[key]
                _fail(span, error)
                span.end()
                for each in filter(None, lineage[: lineage.index(within)]):
                    for holder in filter(None, (self._agents.get(each), self._calls.get(each))):
                        _fail(holder, error)

    def _agent(self, name: str, parent: trace.Span | None) -> trace.Span:
        return self._open("invoke_agent", name, parent, {"gen_ai.agent.name": name})

    def _asked(self, event: ev.ModelAsked, agent: trace.Span) -> None:
        if not event.aside:
            self._drop_ahead(event.scope)
        if abandoned := self._requests.pop(event.key, None):
            _fail(abandoned[1], "ModelError")
            abandoned[1].end()
        attributes = {
            "gen_ai.provider.name": _PROVIDERS.get(event.provider, event.provider),
            "gen_ai.request.model": event.model,
        }
        if self._capture:
            view = self._state.conversations[event.scope]
            sent = event.aside or (Message("system", view.instructions), *view.messages)
            attributes["gen_ai.input.messages"] = to_json(_messages(sent))
        self._requests[event.key] = event.scope, self._open("chat", event.model, agent, attributes)

    def _replied(self, event: ev.ModelReplied) -> None:
        # A reply that was set aside has its request's key, and a mark.
        if request := self._requests.pop(event.key.removesuffix(SET_ASIDE), None):
            span = request[1]
            finish = "length" if event.truncated else "tool_call" if event.message.calls else "stop"
            span.set_attributes(_usage(event.usage) | {"gen_ai.response.finish_reasons": [finish]})
            if self._capture:
                said = [
                    message | {"finish_reason": finish} for message in _messages([event.message])
                ]
                span.set_attribute("gen_ai.output.messages", to_json(said))
            span.end()

    def _finished(self, event: ev.CallFinished) -> None:
        span = self._call(event.call_id)
        if delegate := self._agents.pop(event.call_id, None):
            if event.outcome == "unknown":
                _fail(delegate, event.outcome)
            else:
                self._give_up(event.call_id, "ModelError")
            delegate.set_attributes(_usage(self._state.conversations[event.call_id].usage))
            delegate.end()
        span.set_attribute("callwright.outcome", event.outcome)
        if event.is_error:
            _fail(span, event.outcome)
        if self._capture:
            span.set_attribute("gen_ai.tool.call.result", event.shown or event.text)
        self._calls.pop(event.call_id).end()


def _using(span: trace.Span) -> AbstractContextManager[object]:
    return trace.use_span(span, record_exception=False, set_status_on_exception=False)


def _fail(span: trace.Span, kind: str) -> None:
    span.set_attribute("error.type", kind)
    span.set_status(trace.StatusCode.ERROR)


def _usage(usage: Usage) -> dict[str, Any]:
    return {
        "gen_ai.usage.input_tokens": usage.input_tokens,
        "gen_ai.usage.output_tokens": usage.output_tokens,
        "gen_ai.usage.cache_read.input_tokens": usage.cached_tokens,
        "gen_ai.usage.reasoning.output_tokens": usage.reasoning_tokens,
    } | ({} if usage.cost is None else {"callwright.cost": usage.cost})


def _messages(messages: Iterable[Message]) -> list[dict[str, Any]]:
    listed = []
    for message in messages:
        parts: list[dict[str, Any]] = []
        if message.role == "tool":
            parts += [
                {"type": "tool_call_response", "id": message.call_id, "response": message.text}
            ]
        elif message.text:
            parts += [{"type": "text", "content": message.text}]
        parts += [
            {"type": "tool_call", "id": call.id, "name": call.name, "arguments": call.arguments}
            for call in message.calls
        ]
        if parts:
            listed.append({"role": message.role, "parts": parts})
    return listed
