"""What huge, deep and endless replies cost: CPU and memory, beside a bare read of the same bytes.

python benchmarks/extremes.py [--megabytes 10] [--depth 10000] [--only NAME]

Each case runs in a fresh process, so that its peak memory is its own. The bare reader is aiohttp
and `json.loads` on each event, up to the byte at which Callwright stopped.
"""

import argparse
import asyncio
import json
import resource
import subprocess
import sys
import time
from itertools import chain, repeat

import aiohttp

from callwright import Agent, CallwrightError, Model
from callwright.testing import Raw, ScriptedServer


def event(finish=None, **delta):
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    return f"data: {json.dumps({'choices': [choice]})}\n\n".encode()


def arguments(text):
    return event(tool_calls=[{"index": 0, "function": {"name": "save", "arguments": text}}])


def in_pieces(make, text, size=2**14):
    pieces = (make(text[at : at + size]) for at in range(0, len(text), size))
    return chain(pieces, [event("stop"), b"data: [DONE]\n\n"])


def endless(piece):
    return repeat(piece * (2**16 // len(piece) + 1))


def cases(size, depth):
    whole = json.dumps({"text": "x" * size})
    leaked = f'<tool_call>{{"name": "save", "arguments": {whole}}}</tool_call>'
    deep = "[" * depth + "]" * depth
    return {
        "huge argument": lambda: in_pieces(arguments, whole),
        "huge, mended": lambda: in_pieces(arguments, whole + "}"),
        "huge, cut off": lambda: in_pieces(arguments, whole[:-2]),
        "huge, as text": lambda: in_pieces(lambda text: event(content=text), leaked),
        "huge broken list": lambda: in_pieces(arguments, '{"text": [' + "1," * (size // 2)),
        "deep argument": lambda: in_pieces(arguments, f'{{"text": {deep}}}'),
        "deep event": lambda: [f'data: {{"choices": {deep}}}\n\n'.encode()],
        "endless tokens": lambda: endless(event(content="again ")),
        "endless text": lambda: endless(event(content="again " * 200)),
        "endless markup": lambda: endless(event(content='<a>"`\n' * 200)),
        "endless argument": lambda: endless(arguments("x" * 1000)),
        "endless line": lambda: endless(b"x"),
        "endless keep-alives": lambda: endless(b": keep-alive\n\n"),
    }


def save(text: str):
    return len(text)


def peak_megabytes():
    # A child starts with its parent's ru_maxrss on Linux, so the process's own mark is read there.
    if sys.platform == "linux":
        with open("/proc/self/status") as status:
            return next(int(line.split()[1]) for line in status if "VmHWM" in line) / 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


async def bare(url, limit):
    body = {"model": "m", "messages": [{"role": "user", "content": "extreme"}]}
    async with aiohttp.ClientSession() as http, http.post(url, json=body) as response:
        rest = b""
        while response.content.total_bytes < limit and (chunk := await response.content.readany()):
            *lines, rest = (rest + chunk).split(b"\n")
            rest = rest[: 2**20]
            for line in lines:
                if line.startswith(b"data: {") and b"[[" not in line:
                    json.loads(line[6:])


def measure(url):
    agent = Agent(Model("m", base_url=url, context_window=10**8), tools=[save])
    agent.run("warm up")
    memory, began = peak_megabytes(), time.process_time()
    try:
        outcome = agent.run("extreme").text
    except CallwrightError as error:
        outcome = type(error).__name__
    print(json.dumps([outcome, time.process_time() - began, peak_megabytes() - memory]))


def compare(name, make):
    sent = 0

    def counted():
        nonlocal sent
        for piece in make():
            sent += len(piece)
            yield piece

    def script(request):
        if request.results:
            return "ran" if request.results[-1].isdigit() else "refused, told the model"
        return Raw(counted()) if request.messages[0]["content"] == "extreme" else "ready"

    with ScriptedServer(script, record=False) as server:
        child = [sys.executable, __file__, "--client", server.url]
        outcome, seconds, memory = json.loads(subprocess.check_output(child))
        size, began = sent, time.thread_time()
        asyncio.run(bare(f"{server.url}/chat/completions", size))
        ratio = seconds / (time.thread_time() - began)
    print(f"{name:20}{size / 1e6:8.1f}{seconds:8.2f}{ratio:8.1f}{memory:10.0f}  {outcome}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=10, help="of the huge arguments")
    parser.add_argument("--depth", type=int, default=10_000)
    parser.add_argument("--only", default="", help="run the cases whose names hold this")
    parser.add_argument("--client", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.client:
        return measure(options.client)
    print(f"{'case':20}{'MB sent':>8}{'CPU s':>8}{'× bare':>8}{'peak +MB':>10}  outcome")
    for name, make in cases(int(options.megabytes * 1e6), options.depth).items():
        if options.only in name:
            compare(name, make)
    return None


if __name__ == "__main__":
    main()
