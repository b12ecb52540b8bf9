"""`callwright serve` under load: many streams at once, and its memory over many runs.

    python benchmarks/serving.py [--streams 500] [--runs 20000]

The server is a real process with its default SQLite journal. Each run asks a scripted model,
calls a tool and streams an answer that only that run can give. Memory and CPU are read from
/proc, so this needs Linux. It exits with 1 if an answer is wrong or memory grows.
"""

import argparse
import asyncio
import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import aiohttp

from callwright.testing import Call, ScriptedServer

AT_ONCE = 32
# Over the last two fifths of the runs, by when the server holds all the 10,000 requests that it
# remembers for retries. At full size, leaking a kilobyte a run exceeds it.
MAX_GROWTH = 1.05
AGENT = """
import asyncio
from callwright import Agent, Model, tool

everyone = asyncio.Barrier({streams})

@tool(repeatable=True)
async def echo(text: str) -> str:
    if text.startswith("together"):
        await everyone.wait()  # No stream ends until all are open.
    return text.upper()

agent = Agent(Model("m", base_url="{url}"), tools=[echo])
"""


def script(request):
    if request.results:
        return request.results[0] * 4
    return Call("echo", {"text": request.messages[-1]["content"]})


async def is_right(session, url, prompt):
    body = {"model": "agent", "stream": True, "messages": [{"role": "user", "content": prompt}]}
    async with session.post(f"{url}/v1/chat/completions", json=body) as response:
        *chunks, last = re.findall(r"^data: (.*)", await response.text(), re.M) or [""]
    choices = [choice for chunk in chunks for choice in json.loads(chunk).get("choices", ())]
    text = "".join(choice["delta"].get("content", "") for choice in choices)
    return last == "[DONE]" and text == prompt.upper() * 4


async def count_wrong(session, url, prompts, at_once):
    async def work():
        return sum([not await is_right(session, url, prompt) for prompt in prompts])

    return sum(await asyncio.gather(*(work() for _ in range(at_once))))


def megabytes(pid):
    return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


async def measure(url, pid, streams, runs):
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        wrong, sizes, part = 0, [], runs // 5
        began, cpu = time.perf_counter(), cpu_seconds(pid)
        for done in range(0, 5 * part, part):
            prompts = (f"run {n} 号;" for n in range(done, done + part))
            wrong += await count_wrong(session, url, prompts, AT_ONCE)
            sizes.append(megabytes(pid))
        seconds, each = time.perf_counter() - began, (cpu_seconds(pid) - cpu) / (5 * part)
        growth = sizes[-1] / sizes[2]
        print(f"{5 * part:,} runs, {AT_ONCE} at once: {wrong} wrong, {seconds:.1f} s")
        print(f"  server CPU per run: {each * 1000:.1f} ms")
        print(f"  MB after each fifth: {', '.join(f'{size:.1f}' for size in sizes)}")
        print(f"  last / third: {growth:.3f}", flush=True)

        began, cpu = time.perf_counter(), cpu_seconds(pid)
        prompts = (f"together {n} 号;" for n in range(streams))
        crossed = await count_wrong(session, url, prompts, streams)
        seconds, crowded = time.perf_counter() - began, (cpu_seconds(pid) - cpu) / streams
        print(f"{streams:,} streams open at once: {crossed} crossed or lost, {seconds:.1f} s")
        print(f"  server CPU per run, against {AT_ONCE} at once: {crowded / each:.2f}x")
        print(f"  MB afterwards: {megabytes(pid):.1f}")
    return not wrong and not crossed and growth <= MAX_GROWTH


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--streams", type=int, default=500)
    parser.add_argument("--runs", type=int, default=20_000)
    sizes = parser.parse_args()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with tempfile.TemporaryDirectory() as folder, ScriptedServer(script, record=False) as model:
        Path(folder, "load.py").write_text(AGENT.format(streams=sizes.streams, url=model.url))
        command = [Path(sys.executable).with_name("callwright"), "serve", "load.py:agent"]
        command += ["--port=0", "--journal=journal.db", f"--max-runs={sizes.streams + AT_ONCE}"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            try:
                url = server.stdout.readline().split()[-1]
                return asyncio.run(measure(url, server.pid, sizes.streams, sizes.runs))
            finally:
                server.terminate()


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
