"""How often tool search puts the right tool in the top 10, and how long a search takes.

OPENBLAS_NUM_THREADS=1 python benchmarks/tool_search.py [--half tuning] [--no-embeddings]
"""

import argparse
import functools
import random
import re
import statistics
import time

import bfcl_data
import bm25s

from callwright.tools.embeddings import LocalEmbedder
from callwright.tools.search import ToolIndex

POOLS = (("simple_python", "multiple"), ("live_multiple",))
TOP = 10
MANY_TOOLS = 10_000


class PlainBM25:
    """The baseline: bm25s with its defaults, over names, descriptions and parameters."""

    def __init__(self, tools):
        self._index = bm25s.BM25()
        self._index.index(self._tokens([self._text(tool) for tool in tools]), show_progress=False)

    def search(self, query, limit):
        found, _ = self._index.retrieve(self._tokens([query]), k=limit, show_progress=False)
        return found[0].tolist()

    @staticmethod
    def _tokens(texts):
        return bm25s.tokenize(texts, show_progress=False)

    @staticmethod
    def _text(tool):
        parameters = tool["parameters"]["properties"].items()
        described = [f"{name} {schema.get('description', '')}" for name, schema in parameters]
        text = " ".join([tool["name"], tool["description"], *described])
        return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", text)


def pool(categories, half):
    """The first definition of each tool name, and (question, right tool's position) pairs."""
    cases = [case for category in categories for case in bfcl_data.load(category)]
    tools = {}
    for case in cases:
        for tool in case.tools:
            tools.setdefault(tool["name"], tool)
    names = list(tools)
    questions = [(case.question, names.index(next(iter(case.answers[0])))) for case in cases]
    random.Random(0).shuffle(questions)
    middle = len(questions) // 2
    halves = {"tuning": questions[:middle], "report": questions[middle:], "both": questions}
    return list(tools.values()), halves[half]


def remembering(embedder):
    vector = functools.cache(lambda text: embedder([text])[0])
    return lambda texts: [vector(text) for text in texts]


def report_recall(methods, categories, half):
    tools, questions = pool(categories, half)
    print(f"{' + '.join(categories)}: {len(tools)} tools, {len(questions)} questions ({half})")
    for name, build in methods.items():
        index = build(tools)
        hits = sum(right in index.search(question, TOP) for question, right in questions)
        print(f"  {name:<22} recall@{TOP} {hits / len(questions):.1%} ({hits})", flush=True)


def report_speed(methods, half):
    pools = [pool(categories, half) for categories in POOLS]
    tools = [tool for pooled, _ in pools for tool in pooled]
    tools = [tools[number % len(tools)] for number in range(MANY_TOOLS)]
    queries = [question for _, questions in pools for question, _ in questions[:100]]
    print(f"{MANY_TOOLS:,} tools (the pools, repeated), embeddings already computed")
    baseline = None
    for name, build in methods.items():
        started = time.perf_counter()
        index = build(tools)
        built = time.perf_counter() - started
        search = median_ms(functools.partial(index.search, limit=TOP), queries)
        baseline = baseline or search
        print(
            f"  {name:<22} build {built:.1f} s, search {search:.1f} ms ({search / baseline:.1f}x)"
        )
    return queries


def median_ms(action, inputs):
    times = []
    for value in inputs:
        started = time.perf_counter()
        action(value)
        times.append(time.perf_counter() - started)
    return statistics.median(times) * 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--half", choices=["report", "tuning", "both"], default="report")
    parser.add_argument("--no-embeddings", action="store_true")
    options = parser.parse_args()

    embedder = LocalEmbedder()
    methods = {"plain BM25": PlainBM25, "keywords": ToolIndex}
    if not options.no_embeddings:
        methods["keywords + embeddings"] = functools.partial(
            ToolIndex, embedder=remembering(embedder)
        )
    for categories in POOLS:
        report_recall(methods, categories, options.half)
    queries = report_speed(methods, options.half)
    if not options.no_embeddings:
        print(f"Embedding one question: {median_ms(lambda q: embedder([q]), queries):.0f} ms")


if __name__ == "__main__":
    main()
