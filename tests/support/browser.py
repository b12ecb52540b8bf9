"""What the tests of the web page share. Every server here is on loopback."""

import select
import shutil
import socket
import struct
import threading
import zlib
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

from callwright.testing import Raw

# The browser's own traffic is off, and no name resolves.
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def chromium(light=False):
    """The `light` build, if it is installed, lacks the browser's own windows and their cost."""
    builds = ["chromium", "chromium-headless-shell"]
    program = next(filter(None, map(shutil.which, builds[::-1] if light else builds)), None)
    assert program, "Install Chromium: apt-get install chromium"
    flags = [*QUIET, "--disable-gpu"] if light else QUIET  # Or it would emulate one.
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=flags)


def say(page, text):
    page.get_by_role("textbox", name="Message").fill(text)
    page.keyboard.press("Enter")


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def attach(page, name, data):
    page.locator("[type=file]").set_input_files({"name": name, "mimeType": "", "buffer": data})


def sign_in(page, token):
    page.get_by_label("Access token").fill(token)
    press(page, "Sign in")
    page.get_by_role("link", name="New chat").wait_for()


def held_reply(*parts):
    """A streamed answer. A part is text, or a threading.Event for the stream to wait on."""

    def events():
        for part in parts:
            if isinstance(part, str):
                yield {"choices": [{"index": 0, "delta": {"content": part}}]}
            else:
                while not part.is_set():
                    yield b": waiting\n\n"
        yield {"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]}
        yield "[DONE]"

    return Raw(events(), pause=0.02)


def png(width, height):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    pixels = zlib.compress((b"\0" + b"\x0f\x76\x6e" * width) * height)
    return (
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")
    )


class Relay:
    """A network between the browser and a server. While `up` is false, it drops everything."""

    def __init__(self, url):
        self.up = True
        # Requests that start like one of these get through, but their answers are lost.
        self.loses_answers = ()
        # The first line of each request, and the connections that now carry the page's stream.
        self.requests, self.streams = [], set()
        self._target = ("127.0.0.1", urlsplit(url).port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *error):
        self.up = False
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                threading.Thread(target=self._carry, args=(near,), daemon=True).start()

    def _carry(self, near):
        with suppress(OSError), near, socket.create_connection(self._target) as far:
            request = b""
            while self.up:
                for source in select.select([near, far], [], [], 0.02)[0]:
                    data = source.recv(65536)
                    if source is near and data.startswith((b"GET /", b"POST /")):
                        self.requests.append(request := data.partition(b"\r")[0])
                        if request.startswith(b"POST /api/watch"):
                            self.streams.add(near)
                    if not data or not self.up:
                        raise ConnectionResetError
                    if source is far and request.startswith(self.loses_answers):
                        raise ConnectionResetError
                    (far if source is near else near).sendall(data)
        self.streams.discard(near)
