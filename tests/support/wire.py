"""One loopback server that answers as a model, an MCP server, an A2A agent or a proxy."""

import asyncio
import json
import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from callwright import A2A, MCP, Agent, Model
from callwright.net.download import download
from callwright.testing import Call, ScriptedModel
from callwright.toolkit.service import Service

KINDS = ("model", "mcp", "a2a", "service", "download")


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    used = False

    def do_GET(self):
        self.server.heads.append(self.headers)
        if "?to=" in self.path:
            return self.answer(302, {}, Location=self.path.partition("?to=")[2])
        if self.path.endswith(".txt"):
            return self.answer(200, "done")
        if not self.path.endswith(".json"):
            return self.answer(405, {})
        interface = {"url": "/rpc", "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}
        return self.answer(200, {"name": "work", "supportedInterfaces": [interface]})

    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.heads.append(self.headers)
        if self.server.refusals:
            status, headers = self.server.refusals.pop(0)
            return self.answer(status, {}, **headers)
        if self.used and self.server.stale:
            self.close_connection = True
            return self.answer(408, {}) if self.server.stale == "408" else None
        self.used = True
        method = message.get("method")
        if method in (None, "tools/call", "SendMessage"):
            self.server.before_work()
            self.server.worked.append(method)
        if method is None:
            return self.answer(200, {"choices": [{"message": {"content": "done"}}]})
        if "id" not in message:
            return self.answer(202, {})
        result = RESULTS.get(method)
        body = {"result": result} if result else {"error": {"code": -32601, "message": "Unknown"}}
        return self.answer(200, {"jsonrpc": "2.0", "id": message["id"], **body})

    def do_CONNECT(self):
        self.answer(407, {})

    def answer(self, status, data, **headers):
        body = json.dumps(data).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


RESULTS = {
    "initialize": {
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "s", "version": "1"},
    },
    "tools/list": {"tools": [{"name": "work", "inputSchema": {"type": "object"}}]},
    "tools/call": {"content": [{"type": "text", "text": "done"}]},
    "SendMessage": {
        "message": {"messageId": "1", "role": "ROLE_AGENT", "parts": [{"text": "done"}]}
    },
}


class Server(ThreadingHTTPServer):
    request_queue_size = 1024
    # "drop" or "408": what becomes of a request on a connection that has served one.
    stale = ""

    def before_work(self):
        pass

    def handle_error(self, *_):
        pass


@contextmanager
def serving(host="127.0.0.1", pause=0):
    with Server((host, 0), Handler) as server:
        server.heads, server.worked, server.refusals = [], [], []
        server.address = f"{host}:{server.server_port}"
        server.url = f"http://{server.address}"
        server.before_work = lambda: time.sleep(pause)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def use(kind, url):
    """What one piece of work, given to that kind of server, comes back with."""
    if kind == "model":
        return Agent(Model("m", base_url=url, retries=0)).run("Go.").text
    if kind == "service":
        return str(asyncio.run(Service("s", url).request("/", post={})))
    if kind == "download":
        return asyncio.run(download(f"{url}/a.txt", 100)).decode()
    model = ScriptedModel([Call("work", {"message": "go"}), "Over."])
    with MCP({"s": {"url": url}} if kind == "mcp" else {}) as mcp:
        Agent(model, tools=[mcp if kind == "mcp" else A2A(url)]).run("Go.")
    return model.requests[-1].results[-1]


def without_proxies(monkeypatch):
    for name in [name for name in os.environ if name.upper().endswith("_PROXY")]:
        monkeypatch.delenv(name)


def as_if_distant(monkeypatch):
    """Loopback skips proxies, so the tests' own servers stand in for distant ones."""
    monkeypatch.setattr("callwright.net.proxies.is_loopback", lambda host: host == "127.0.0.1")


def output_of(program, *arguments):
    """For what belongs to a whole process: its limits, and the keys that it knows."""
    command = [sys.executable, "-c", program, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=100)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout.strip()
