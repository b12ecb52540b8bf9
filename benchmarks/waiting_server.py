"""A provider on loopback, which streams at a real model's pace. The model is a function."""

import json
import re
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import NamedTuple

from speed_server import chunk

FIRST_TOKEN_SECONDS, TOKENS_A_SECOND = 0.3, 50
# A word or a mark, which is about a token.
TOKEN = re.compile(r"\s*(?:\w+|\S)")
_ids = count(1)


class Reply(NamedTuple):
    text: str = ""
    # Each is a name and its arguments.
    calls: tuple = ()
    paced: bool = False
    input_tokens: int = 500
    cached_tokens: int = 0

    def deltas(self):
        """If it is paced, one for each token."""
        split = TOKEN.findall if self.paced else lambda text: [text] * bool(text)
        deltas = [{"content": piece} for piece in split(self.text)]
        for index, (name, arguments) in enumerate(self.calls):
            opening = {"id": f"call_{next(_ids):06}", "type": "function"}
            pieces = [opening | {"function": {"name": name, "arguments": ""}}]
            pieces += [{"function": {"arguments": a}} for a in split(json.dumps(arguments))]
            deltas += [{"tool_calls": [{"index": index, **piece}]} for piece in pieces]
        return [{"role": "assistant", **deltas[0]}, *deltas[1:]]

    def seconds(self):
        return FIRST_TOKEN_SECONDS + len(self.deltas()) / TOKENS_A_SECOND


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_POST(self):
        began = time.perf_counter()
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        assert body["stream"]
        reply = self.server.model(body)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        deltas = reply.deltas()
        for number, delta in enumerate(deltas, 1):
            due = began + FIRST_TOKEN_SECONDS + number / TOKENS_A_SECOND
            time.sleep(max(0, due - time.perf_counter()) * reply.paced)
            self.wfile.write(chunk(delta).encode())
        usage = {
            "prompt_tokens": reply.input_tokens,
            "prompt_tokens_details": {"cached_tokens": reply.cached_tokens},
            "completion_tokens": len(deltas),
            "total_tokens": reply.input_tokens + len(deltas),
        }
        end = chunk({}, "tool_calls" if reply.calls else "stop") + chunk(usage=usage)
        self.wfile.write(f"{end}data: [DONE]\n\n".encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving(model):
    """Gives the port. `model` is from a request's body to a Reply."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.model = model
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()


def text_of(message):
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(part["text"] for part in content)
