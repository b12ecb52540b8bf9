"""How often `Knowledge` finds the right passage of CMRC 2018 (Cui et al., 2019; CC BY-SA 4.0).

    python benchmarks/retrieval.py CMRC/data/cmrc2018_dev.json [--index URL] [--keywords]

CMRC is a clone of github.com/ymcui/cmrc2018. Each of its passages is a file, named by its id so
that the name gives nothing away. Settings were chosen on cmrc2018_trial.json. The English questions
are model-translated. Embedding takes some minutes, and is kept under .cache/retrieval.
"""

import argparse
import json
from pathlib import Path

from kept import CACHE

from callwright import Knowledge, LocalEmbedder


def lay_out(data):
    """The folder; and for each question's id, its text, its file and its answers."""
    folder, questions = CACHE / "retrieval" / data.stem, {}
    folder.mkdir(parents=True, exist_ok=True)
    for passage in json.loads(data.read_bytes()):
        if not (file := folder / f"{passage['context_id']}.txt").exists():
            file.write_text(passage["context_text"], encoding="utf-8")
        for each in passage["qas"]:
            questions[each["query_id"]] = each["query_text"], file.name, each["answers"]
    return folder, questions


def in_english(questions):
    lines = Path(__file__).with_name("retrieval_questions.tsv").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {id_: (text, *questions[id_][1:]) for id_, text in rows if id_ in questions}


def report(label, knowledge, questions):
    first = five = answered = 0
    for text, file, answers in questions.values():
        found = knowledge.search(text, limit=5)
        right = [passage for passage in found if passage.file == file]
        first += bool(found) and found[0].file == file
        five += bool(right)
        answered += any(str(answer) in passage.text for passage in right for answer in answers)
    shares = " | ".join(f"{count / len(questions):.1%}" for count in (first, five, answered))
    print(f"| {label} | {len(questions):,} | {shares} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--index", help="a Postgres URL")
    parser.add_argument("--keywords", action="store_true", help="leave the embedder out")
    options = parser.parse_args()
    folder, questions = lay_out(options.data)
    print("| | Questions | First | In the top five | With the answer in the part returned |")
    print("|---|---|---|---|---|")
    embedders = {"keywords": None} | ({} if options.keywords else {"both": LocalEmbedder()})
    for name, embedder in embedders.items():
        knowledge = Knowledge(folder, options.index or f"{folder}.db", embedder=embedder)
        report(f"Chinese, {name}", knowledge, questions)
        report(f"English, {name}", knowledge, in_english(questions))


if __name__ == "__main__":
    main()
