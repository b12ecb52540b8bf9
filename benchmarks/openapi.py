"""What GitHub's OpenAPI document costs: time and memory to load, and tokens in a request.

bash .ci/openapi.sh && bash .ci/qwen.sh && python benchmarks/openapi.py

Tokens are Qwen's, counted over the whole JSON body of a request, with the default tool search.
"""

import json
import resource
import statistics
import subprocess
import sys
import time
from base64 import b64decode
from pathlib import Path

EXTERNAL = Path(__file__).parents[1] / ".cache/external"
DOCUMENT = EXTERNAL / "openapi/github.json"
PIECES = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)


def load():
    """From the first import to the end of an agent's first run, which builds the search index."""
    started = time.perf_counter()
    from callwright import Agent, OpenAPI
    from callwright.testing import ScriptedModel

    api = OpenAPI(DOCUMENT)
    agent = Agent(ScriptedModel(["Done."]), tools=[api], journal=None)
    ready = time.perf_counter() - started, time.process_time()
    agent.run("List the open issues of octocat/hello-world.")
    ran = time.perf_counter() - started, time.process_time()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(json.dumps([len(api), *ready, *ran, peak]))


def tokenizer():
    """Qwen's."""
    import tiktoken

    (vocabulary,) = EXTERNAL.glob("qwen/lib/*/site-packages/qwen_agent/utils/qwen.tiktoken")
    lines = map(bytes.split, vocabulary.read_bytes().splitlines())
    ranks = {b64decode(token): int(rank) for token, rank in lines}
    encoding = tiktoken.Encoding("qwen", pat_str=PIECES, mergeable_ranks=ranks, special_tokens={})
    return encoding.encode


def requests():
    from callwright import Agent, Model, OpenAPI
    from callwright.testing import ScriptedServer

    def count(data):
        return len(encode(json.dumps(data, ensure_ascii=False)))

    api, encode = OpenAPI(DOCUMENT), tokenizer()
    tasks = [tool.description.partition(". ")[0] for tool in api]
    # One more than an agent offers whole, so that the search must pick among these.
    largest = sorted(api, key=lambda tool: count(tool.spec))[-21:]
    with ScriptedServer(lambda request: str(count(request.body)), record=False) as server:
        for label, tools in (("all the tools", api), ("only the 21 largest", largest)):
            agent = Agent(Model("m", base_url=server.url), tools=[tools], journal=None)
            sizes = [int(agent.run(task).text) for task in tasks]
            print(
                f"A first request with {label}, over each operation's summary as the task: "
                f"median {statistics.median(sizes):,.0f} tokens, most {max(sizes):,}; "
                f"{sum(size >= 8000 for size in sizes)} of {len(sizes):,} reach 8,000."
            )


def main():
    command = [sys.executable, __file__, "--load"]
    rounds = [json.loads(subprocess.check_output(command)) for _ in range(3)]
    tools, ready, ready_cpu, ran, ran_cpu, peak = map(statistics.median, zip(*rounds, strict=True))
    print(f"{tools:,} tools. An agent is ready after {ready:.2f} s ({ready_cpu:.2f} s of CPU).")
    print(f"Its first run ends after {ran:.2f} s ({ran_cpu:.2f} s of CPU). Peak: {peak:.0f} MB.")
    requests()


if __name__ == "__main__":
    load() if "--load" in sys.argv else main()
