"""OpenTelemetry's aiohttp instrumentation sees each request, and none of its keys."""

import asyncio
from base64 import b64encode

import pytest
from opentelemetry.instrumentation.aiohttp_client import AioHttpClientInstrumentor
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from support.wire import as_if_distant, serving, without_proxies

from callwright import Agent, Model
from callwright.errors import RequestError
from callwright.testing import ScriptedServer
from callwright.toolkit.service import Service

KEY = "traced-key-0123456789"


@pytest.fixture
def spans(monkeypatch):
    without_proxies(monkeypatch)
    monkeypatch.setenv("OTEL_INSTRUMENTATION_HTTP_CAPTURE_HEADERS_CLIENT_REQUEST", ".*")
    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    AioHttpClientInstrumentor().instrument(tracer_provider=provider)
    yield exporter.get_finished_spans
    AioHttpClientInstrumentor().uninstrument()


@pytest.mark.parametrize("stream", [False, True])
def test_each_model_request_is_a_span_without_its_keys(spans, stream):
    with ScriptedServer(["One.", "Two."]) as server:
        url = f"{server.url}?api-key={KEY}"
        agent = Agent(Model("m", base_url=url, api_key=KEY, headers={"X-Key": KEY}, stream=stream))
        assert [agent.run("Hi").text for _ in range(2)] == ["One.", "Two."]
    for span, request in zip(spans(), server.requests, strict=True):
        assert (span.name, span.attributes["http.status_code"]) == ("POST", 200)
        assert span.attributes["http.url"] == f"{server.url}/chat/completions"
        assert KEY not in span.to_json()
        assert f"{span.context.span_id:016x}" in request.headers["traceparent"]
        assert request.headers["Authorization"] == f"Bearer {KEY}"


def test_a_services_key_reaches_no_span(spans):
    with serving() as server:
        url = f"http://me:{KEY}@{server.address}"
        asyncio.run(Service("s", url).request("/", {"key": KEY}, post={}))
    (span,) = spans()
    assert span.attributes["http.url"] == f"{server.url}/"
    assert KEY not in span.to_json()


def test_a_failed_request_is_a_span_without_the_proxys_password(spans, monkeypatch):
    as_if_distant(monkeypatch)
    with serving() as proxy, serving("127.0.0.2") as server, pytest.raises(RequestError):
        monkeypatch.setenv("HTTPS_PROXY", f"http://me:{KEY}@{proxy.address}")
        Agent(Model("m", base_url=f"https://{server.address}?key={KEY}")).run("Hi")
    (span,) = spans()
    assert not span.status.is_ok and "did not connect" in span.to_json()
    assert KEY not in span.to_json()
    assert b64encode(f"me:{KEY}".encode()).decode() not in span.to_json()
