"""Reads the page's stream as a browser's worker does."""

import json
from contextlib import closing

import httpx2


class Refusal(Exception):
    """The stream answered a watch with an error."""


def token(owner):
    return {"Authorization": f"Bearer token-of-{owner}"}


def messages(url, watches, headers=None):
    options = {"json": watches, "headers": headers, "trust_env": False, "timeout": 60}
    with httpx2.stream("POST", f"{str(url).rstrip('/')}/api/watch", **options) as response:
        for line in response.raise_for_status().iter_lines():
            if line.startswith("data: "):
                if error := (message := json.loads(line[6:])).get("error"):
                    raise Refusal(error)
                yield message


def values(url, view, headers=None, **details):
    """A view now, and each time that it changes."""
    with closing(messages(url, {"views": {"v": {"view": view, **details}}}, headers)) as stream:
        for message in stream:
            yield message["value"]


def look(url, view, headers=None, **details):
    with closing(values(url, view, headers, **details)) as stream:
        return next(stream)


def events(url, run, after=0, headers=None):
    """Until the run pauses or ends. The first says that the stream has joined it."""
    with closing(messages(url, {"events": {"e": {"run": run, "after": after}}}, headers)) as stream:
        for message in stream:
            if message.get("end"):
                return
            yield message["event"]
