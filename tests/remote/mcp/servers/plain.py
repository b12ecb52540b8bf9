"""A 2025-era MCP server without the SDK: it starts at once, and misbehaves on request.

Usage: plain.py [OPTIONS_AS_JSON]. The option `port` serves HTTP instead of stdio: with
replies as JSON, or by the option `form` as "events", "gzip" or legacy "sse".
"""

import gzip
import json
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

OPTIONS = json.loads(sys.argv[1]) if sys.argv[1:] else {}
NAMES = ["echo", "pid", "env", "reply", "fail", "raw", "hang", "crash", "spawn", "grow", "big"]
TOOLS = OPTIONS.get("tools") or [{"name": n, "inputSchema": {"type": "object"}} for n in NAMES]
writing = threading.Lock()


def record(event):
    if "log" in OPTIONS:
        with open(OPTIONS["log"], "a") as log:
            print(event, file=log)


def write(line):
    with writing:
        sys.stdout.buffer.write(line.encode() + b"\n")
        sys.stdout.flush()


def text(value):
    return {"result": {"content": [{"type": "text", "text": str(value)}]}}


def spawn():
    """A child that holds our pipes open and ignores SIGTERM."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    return subprocess.Popen(["sleep", "300"]).pid


def call(request_id, name, arguments):
    record(f"call {name}")
    match name:
        case "pid":
            return text(os.getpid())
        case "env":
            return text(json.dumps({"cwd": os.getcwd(), "argv": sys.argv[2:], **os.environ}))
        case "reply":
            return {"result": arguments}
        case "fail":
            return {"error": arguments}
        case "raw":
            return arguments["line"].replace("ID", json.dumps(request_id))
        case "hang":
            return time.sleep(300)
        case "crash":
            print(arguments.get("saying", ""), file=sys.stderr, flush=True)
            os._exit(3)
        case "grow":
            TOOLS.append({"name": arguments["name"], "inputSchema": {"type": "object"}})
            write('{"jsonrpc": "2.0", "method": "notifications/tools/list_changed"}')
            OPTIONS.update(arguments.get("options", {}))
            return text("grown")
        case "big":
            return text("x" * arguments["size"])
    return text(OPTIONS.get("says", "") + json.dumps(arguments, ensure_ascii=False))


def answer(message):
    method, params = message["method"], message.get("params", {})
    if method != "tools/call":
        record(method)
    if "id" not in message or method in OPTIONS.get("ignores", ()):
        return None
    if method == "initialize":
        info = {"name": "plain", "version": "1"}
        offers = {"tools": {"listChanged": True}, **OPTIONS.get("offers", {})}
        body = {
            "result": {"protocolVersion": "2025-06-18", "capabilities": offers, "serverInfo": info}
        }
    elif method == "tools/list":
        start = int(params.get("cursor", 0))
        end = start + OPTIONS.get("page", 1000)
        body = {"result": {"tools": TOOLS[start:end]}}
        if end < len(TOOLS) or OPTIONS.get("endless"):
            body["result"]["nextCursor"] = str(end)
    elif method == "tools/call":
        body = call(message["id"], params["name"], params.get("arguments", {}))
    elif method in OPTIONS.get("results", ()):
        body = {"result": OPTIONS["results"][method]}
    elif OPTIONS.get("fragile"):
        os._exit(1)
    else:
        body = {"error": {"code": -32601, "message": "Method not found"}}
    if isinstance(body, str):
        return body
    return body and json.dumps({"jsonrpc": "2.0", "id": message["id"], **body})


def serve_stdio():
    def respond(message):
        if line := answer(message):
            write(line)

    for line in sys.stdin.buffer:
        message = json.loads(line)
        if message.get("params", {}).get("name") == "spawn":
            write(json.dumps({"jsonrpc": "2.0", "id": message["id"], **text(spawn())}))
        else:
            threading.Thread(target=respond, args=[message], daemon=True).start()
    while OPTIONS.get("stubborn"):
        time.sleep(1)


def event(body):
    return "".join(f"data: {line}\r\n" for line in body.split("\n")) + "\r\n"


def serve_http():
    from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

    session, form, outbox = str(os.getpid()), OPTIONS.get("form"), queue.Queue()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            arguments = message.get("params", {}).get("arguments", {})
            status = arguments.get("http_status")
            if self.headers["Authorization"] != OPTIONS.get("authorization"):
                self.finish_with(401)
            elif self.headers.get("Mcp-Session-Id", session) != session:
                error = {"code": -32000, "message": "No valid session ID provided"}
                body = json.dumps({"jsonrpc": "2.0", "id": None, "error": error})
                self.finish_with(OPTIONS.get("stale_status", 404), body)
            elif status:
                record(f"status {status}")
                self.finish_with(status, kind=arguments.get("content_type", "application/json"))
            else:
                self.reply(answer(message))

        def reply(self, body):
            if body and form == "sse":
                outbox.put(body)
            if not body or form == "sse":
                self.finish_with(202)
            elif form == "events":
                self.finish_with(200, event(body), "text/event-stream")
            else:
                self.finish_with(200, body)

        def do_GET(self):
            if form != "sse":
                return self.finish_with(405)
            self.finish_with(200, "event: endpoint\ndata: /post\n\n", "text/event-stream")
            while True:
                self.wfile.write(event(outbox.get()).encode())

        def do_DELETE(self):
            record("session ended")
            self.finish_with(200)

        def finish_with(self, status, body="", kind="application/json"):
            data = body.encode()
            self.send_response(status)
            self.send_header("Content-Type", kind)
            if form == "gzip":
                data = gzip.compress(data)
                self.send_header("Content-Encoding", "gzip")
            self.send_header("Mcp-Session-Id", session)
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", OPTIONS["port"]), Handler) as server:
        print(server.server_port, flush=True)
        server.serve_forever()


record(f"started {os.getpid()}")
if "meet" in OPTIONS:  # Goes on only once two servers are starting at the same time.
    Path(OPTIONS["meet"], str(os.getpid())).touch()
    while len(os.listdir(OPTIONS["meet"])) < 2:
        time.sleep(0.01)
if "banner" in OPTIONS:
    write(OPTIONS["banner"])
serve_http() if "port" in OPTIONS else serve_stdio()
