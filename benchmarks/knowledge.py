"""What `Knowledge` costs: to build an index, to open it again, and to search it.

    python benchmarks/knowledge.py CMRC/data [--files 2000] [--index URL] [--embedder]

The files are Word and Markdown documents made of CMRC 2018's passages (see retrieval.py), three to
a file, and the queries are its questions. With --embedder, building would take about an hour, so
passages get random vectors; queries get the real embedder's, and each search does all its work.
"""

import argparse
import json
import random
import statistics
import tempfile
import time
from pathlib import Path

from callwright import Knowledge, LocalEmbedder
from callwright.toolkit import Files


def lay_out(folder, count, texts):
    folder.mkdir()
    chance, files = random.Random(0), Files(folder)
    for number in range(count):
        sections = (f"## {title}\n\n{text}" for title, text in chance.sample(texts, 3))
        name = f"{number % 20}/{number}.{'docx' if number % 20 == 0 else 'md'}"
        files.write_file(name, "\n\n".join(sections))
    return folder


def timed(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def only_for_queries(embedder):
    import numpy

    chance = numpy.random.default_rng(0)
    # A passage comes with its file's name, on a line of its own.
    return lambda texts: [
        chance.normal(size=384) if "\n" in text else embedder([text])[0] for text in texts
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--files", type=int, default=2000)
    parser.add_argument("--index", help="a Postgres URL")
    parser.add_argument("--embedder", action="store_true")
    options = parser.parse_args()
    sets = (options.data / f"cmrc2018_{name}.json" for name in ("trial", "dev"))
    passages = [passage for path in sets for passage in json.loads(path.read_bytes())]
    texts = [(passage["title"], passage["context_text"]) for passage in passages]
    questions = random.Random(0).sample([q["query_text"] for p in passages for q in p["qas"]], 200)
    embedder = only_for_queries(LocalEmbedder()) if options.embedder else None
    with tempfile.TemporaryDirectory() as scratch:

        def opened(folder):
            return Knowledge(folder, options.index or f"{folder}.db", embedder=embedder)

        counts = {"warm-up": 20, "before": options.files // 10, "whole": options.files}
        counts["after"] = counts["before"]
        folders = {name: lay_out(Path(scratch, name), n, texts) for name, n in counts.items()}
        built = {name: timed(opened(folder).update) for name, folder in folders.items()}
        reopened = timed(lambda: opened(folders["whole"]).update())
        knowledge = opened(folders["whole"])
        searches = [timed(lambda q=q: knowledge.search(q)) * 1000 for q in questions]
    tenth = (built["before"] + built["after"]) / 2
    print(f"Building: {built['whole']:.1f} s, {built['whole'] / tenth:.1f} times a tenth's time")
    print(f"Opening again: {reopened:.3f} s, 1/{built['whole'] / reopened:.0f} of building")
    median, late = statistics.median(searches), statistics.quantiles(searches, n=20)[-1]
    print(f"A search, with its check of every file: {median:.0f} ms; {late:.0f} ms for 19 in 20")


if __name__ == "__main__":
    main()
