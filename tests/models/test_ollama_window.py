"""No answer is taken from a request that Ollama had to cut."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from callwright import Agent, Model
from callwright.errors import ContextTooLong


@contextmanager
def ollama(window, calls=0):
    """Calls `fetch` so many times, and then says whether the request had fitted."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            loaded = [{"name": "m:latest", "context_length": window}] if asked and window else []
            self.reply({"models": loaded if self.path == "/api/ps" else []})

        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            if self.path == "/api/chat":
                self.reply({})
                return
            asked.append(body)
            message = {"content": "cut" if len(body) // 4 > (window or 4096) else "whole"}
            if len(asked) <= calls:
                call = {"name": "fetch", "arguments": json.dumps({"page": len(asked)})}
                message = {"tool_calls": [{"id": f"c{len(asked)}", "function": call}]}
            choice = {"message": message, "finish_reason": "stop"}
            self.reply({"system_fingerprint": "fp_ollama", "choices": [choice]})

        def reply(self, payload):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(payload).encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()


@pytest.mark.parametrize("name", ["ollama:m", "m"])
@pytest.mark.parametrize(("window", "given"), [(2048, None), (2048, 32768), (None, None)])
def test_a_task_that_does_not_fit_is_an_error(name, window, given):
    with ollama(window) as url, pytest.raises(ContextTooLong, match="OLLAMA_CONTEXT_LENGTH"):
        Agent(Model(name, base_url=url, context_window=given)).run("word " * 5000)


def test_a_larger_window_is_used():
    with ollama(32768) as url:
        assert Agent(Model("ollama:m", base_url=url)).run("word " * 5000).text == "whole"


def test_a_long_run_is_compacted_to_the_real_window():
    def fetch(page: int) -> str:
        """Fetch a page."""
        return f"page {page} " * 200

    with ollama(2048, calls=8) as url:
        model = Model("ollama:m", base_url=url, context_window=32768)
        assert Agent(model, tools=[fetch]).run("Read on").text == "whole"
