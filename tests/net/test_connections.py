"""HTTP itself, byte for byte: framing, reuse, proxies and TLS."""

import gzip
import json
import os
import re
import select
import socket
import socketserver
import ssl
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

import pytest
import trustme
from support.wire import as_if_distant, without_proxies

from callwright import Agent, Model
from callwright.errors import ConfigError, RequestError, ServiceError

BODY = json.dumps({"choices": [{"message": {"content": "你好"}}]}).encode()
# Loopback, spelt so that it can stand in for a distant server.
PROXIED = "[::ffff:127.0.0.1]"
LOGIN = "Proxy-Authorization: Basic bWU6cEBzcw=="


def reply(body=BODY, *headers, status="200 OK"):
    head = [f"HTTP/1.1 {status}", *headers, f"Content-Length: {len(body)}", "", ""]
    return "\r\n".join(head).encode() + body


class Handler(socketserver.StreamRequestHandler):
    def handle(self):
        heads = []
        self.server.connections.append(heads)
        with suppress(OSError):
            while head := b"".join(iter(lambda: self.rfile.readline().lstrip(b"\r\n"), b"")):
                heads.append(head.decode().splitlines())
                if head.startswith(b"CONNECT"):
                    self.tunnel(int(re.search(rb":(\d+) HTTP", head)[1]))
                    break
                size = int(re.search(rb"(?i)content-length: (\d+)", head)[1])
                if size > 2**20:  # Refused unread, with the connection left open.
                    self.wfile.write(reply(b"Too large.", status="413 Too Large"))
                    self.server.stopped.wait()
                    break
                json.loads(self.rfile.read(size))
                self.wfile.write(self.server.answer)
                if self.server.hangs_up:
                    break

    def tunnel(self, port):
        with socket.create_connection(("127.0.0.1", port)) as far:
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            other = {far: self.request, self.request: far}
            while data := (source := select.select(other, [], [])[0][0]).recv(2**16):
                other[source].sendall(data)


@contextmanager
def serving(answer=None, *, hangs_up=False, tls=None):
    """`connections` holds, for each one, the head of each request as a list of lines."""
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads, server.stopped = True, threading.Event()
        server.answer, server.hangs_up, server.connections = answer or reply(), hangs_up, []
        server.port = server.server_address[1]
        server.url = f"http://127.0.0.1:{server.port}/v1"
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.stopped.set()
        server.shutdown()


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    without_proxies(monkeypatch)


def agent_at(url, **settings):
    return Agent(Model("m", base_url=url, retries=0, **settings))


CHUNKED = b"".join(b"1\r\n%c\r\n" % byte for byte in BODY) + b"0\r\n\r\n"
# A reply, whether the server then hangs up, and the connections that three requests take.
FRAMINGS = {
    "a length": (reply(), False, 1),
    "chunks": (b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n" + CHUNKED, False, 1),
    "gzip": (reply(gzip.compress(BODY), "Content-Encoding: gzip"), False, 1),
    "hints first": (b"HTTP/1.1 100 Go\r\n\r\nHTTP/1.1 103 Hints\r\n\r\n" + reply(), False, 1),
    "a large body": (reply(BODY + b" " * 2**22), False, 1),
    "no length": (b"HTTP/1.0 200 OK\r\n\r\n" + BODY, True, 3),
    "asked to close": (reply(BODY, "Connection: close"), False, 3),
    "a surplus reply": (reply() + reply(BODY.replace(b"content", b"other")), False, 3),
}


@pytest.mark.parametrize("case", FRAMINGS)
def test_a_reply_is_read_and_its_connection_kept_only_if_that_is_safe(case):
    answer, hangs_up, connections = FRAMINGS[case]
    with serving(answer, hangs_up=hangs_up) as server:
        agent = agent_at(server.url)
        assert [agent.run("Hi").text for _ in range(3)] == ["你好"] * 3
    assert len(server.connections) == connections


BROKEN = {
    "another protocol": b"SSH-2.0-OpenSSH_9.2\r\n\r\n",
    "half a head": reply()[:20],
    "half a body": reply()[:-5],
    "half a chunk": b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nff\r\n{",
    "false gzip": reply(BODY, "Content-Encoding: gzip"),
    "an endless header": reply(BODY, "X: " + "x" * 2**20),
}


@pytest.mark.parametrize("case", BROKEN)
def test_broken_http_is_passing_trouble(case):
    named = r"connection to 127\.0\.0\.1:\d+ failed \(\S"
    with serving(BROKEN[case], hangs_up=True) as server, pytest.raises(ServiceError, match=named):
        agent_at(server.url).run("Hi")


def test_a_connection_with_a_request_half_sent_is_not_used_again():
    with serving() as server:
        agent = agent_at(server.url, context_window=10**8, timeout=20)
        with pytest.raises(RequestError, match="Too large"):
            agent.run("word " * 4_000_000)
        assert agent.run("Hi").text == "你好"
    assert len(server.connections[-1]) == 1


def test_a_refusal_leaves_the_connection_usable_and_a_redirect_is_not_followed():
    with serving(reply(b"", "Location: /elsewhere", status="307 Moved")) as server:
        for _ in range(2):
            with pytest.raises(RequestError, match="Redirected to /elsewhere"):
                agent_at(server.url).run("Hi")
    assert [len(heads) for heads in server.connections] == [2]


def test_a_request_that_timed_out_does_not_lend_its_connection_to_the_next():
    with serving(b"HTTP/1.1 100 Go\r\n\r\n") as server:
        with pytest.raises(ServiceError, match="did not finish"):
            agent_at(server.url, timeout=0.5).run("Hi")
        server.answer = reply()
        assert agent_at(server.url).run("Hi").text == "你好"
    assert all(len(heads) <= 1 for heads in server.connections)


def test_the_head_holds_the_query_and_each_header_once():
    headers = {"X-Team": "研发", "user-agent": "mine", "Host": "gateway"}
    with serving() as server:
        agent_at(f"{server.url}/模型?v=a b#c", api_key="k", headers=headers).run("Hi")
    ((first, *lines),) = server.connections[0]
    assert first == "POST /v1/%E6%A8%A1%E5%9E%8B/chat/completions?v=a+b HTTP/1.1"
    sent = dict(line.lower().split(": ") for line in lines)
    assert len(sent) == len(lines)
    assert sent.items() >= {name.lower(): value for name, value in headers.items()}.items()
    assert (sent["authorization"], sent["content-type"]) == ("bearer k", "application/json")


def test_a_line_break_cannot_reach_the_head():
    with serving() as server:
        model = Model("m", base_url=server.url, retries=0)
        model.headers["X-Team"] = "a\r\nX-Admin: yes"
        with pytest.raises(ConfigError, match="on one line"):
            Agent(model).run("Hi")
    assert not any(server.connections)


def test_a_plain_proxy_gets_the_whole_address_and_its_login_every_time(monkeypatch):
    as_if_distant(monkeypatch)
    with serving() as proxy:
        monkeypatch.setenv("HTTP_PROXY", f"http://me:p%40ss@127.0.0.1:{proxy.port}")
        for _ in range(2):
            assert agent_at(f"http://{PROXIED}:{proxy.port}/v1").run("Hi").text == "你好"
    (heads,) = proxy.connections
    assert [head[0].startswith("POST http://[") and LOGIN in head for head in heads] == [True] * 2


PROGRAM = """
import sys
from callwright import Agent, Model
from callwright.net import proxies
proxies.is_loopback = lambda host: host == "127.0.0.1"
agent = Agent(Model("m", base_url=sys.argv[1], api_key="the-key", retries=0))
print([agent.run("Hi").text == "你好" for _ in range(2)])
"""


@pytest.mark.parametrize("host", ["127.0.0.1", PROXIED], ids=["direct", "tunnelled"])
def test_tls_is_verified_and_keeps_the_key_and_the_proxys_login_apart(host, tmp_path):
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(host.strip("[]")).configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with serving(tls=tls) as server, serving() as proxy:
        # In a process of its own, since the trusted certificates are read once.
        command = [sys.executable, "-c", PROGRAM, f"https://{host}:{server.port}/v1"]
        env = os.environ | {"HTTPS_PROXY": f"http://me:p%40ss@127.0.0.1:{proxy.port}"}
        refused = subprocess.run(command, env=env, capture_output=True, text=True)
        env["SSL_CERT_FILE"] = str(tmp_path / "ca.pem")
        trusted = subprocess.run(command, env=env, capture_output=True, text=True)
    assert "name your CA bundle in SSL_CERT_FILE" in refused.stderr
    assert (trusted.stdout.strip(), trusted.stderr) == ("[True, True]", "")
    (heads,) = server.connections
    assert all("Authorization: Bearer the-key" in head and LOGIN not in head for head in heads)
    tunnels = [head for heads in proxy.connections for head in heads]
    assert len(tunnels) == (2 if host == PROXIED else 0)
    assert all(LOGIN in head and "the-key" not in str(head) for head in tunnels)
