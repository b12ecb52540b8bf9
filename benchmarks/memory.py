"""Whether `Memory` brings back the right fact, on BFCL's memory questions (see bfcl_data.py).

    python benchmarks/memory.py [--keywords]

No language model takes part. Every sentence that the user says in a scenario is saved as a fact,
which is far more than a model would keep, and each question is then the prompt of a new run. A fact
is right if it is the sentence that best matches the source that BFCL gives for the answer.
"""

import argparse
import re
from difflib import SequenceMatcher

import bfcl_data

from callwright import Agent, LocalEmbedder, Memories, Memory
from callwright.testing import Call, ScriptedModel


def sentences(scenario):
    talks = bfcl_data.rows(f"memory_prereq_conversation/memory_{scenario}.json")
    said = (message["content"] for talk in talks for turn in talk["question"] for message in turn)
    return list(
        dict.fromkeys(s for text in said for s in re.split(r"(?<=[.!?])\s+|\n+", text) if s)
    )


def likeliest(source, facts):
    """A source is a quotation, often shortened. The longest run of shared words decides."""
    matcher = SequenceMatcher(None, b=re.findall(r"\w+", source.lower()), autojunk=False)

    def shared(fact):
        matcher.set_seq1(re.findall(r"\w+", fact.lower()))
        return matcher.find_longest_match().size

    return max(facts, key=shared)


def script(request):
    """It searches with the question, and answers with all that it was shown."""
    if request.messages[-1]["role"] == "user":
        return Call("search_memory", {"query": request.messages[-1]["content"]})
    return f"{request.messages[0]['content']}\n=====\n{request.messages[-1]['content']}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--keywords", action="store_true", help="leave the embedder out")
    embedders = {"Keywords": None, "With the embedder": LocalEmbedder()}
    questions = bfcl_data.rows("BFCL_v4_memory.json")
    sources = {r["id"]: r["source"] for r in bfcl_data.rows("possible_answer/BFCL_v4_memory.json")}
    print("| | Questions | Facts | Shown unasked | In the top five of `search_memory` |")
    print("|---|---|---|---|---|")
    for label, embedder in list(embedders.items())[: 1 if parser.parse_args().keywords else 2]:
        agent = Agent(ScriptedModel(script), capabilities=[Memory(embedder=embedder)])
        facts, shown, found = {}, 0, 0
        for row in questions:
            if (owner := row["scenario"]) not in facts:
                facts[owner] = [Memories(agent, owner).save(s).text for s in sentences(owner)]
            right = likeliest(sources[row["id"]], facts[owner])
            given, searched = agent.run(row["question"][0], owner=owner).text.split("\n=====\n")
            shown += f": {right}\n" in f"{given}\n"
            found += any(line.endswith(f": {right}") for line in searched.split("\n")[:5])
        sizes = f"{min(map(len, facts.values()))} to {max(map(len, facts.values()))}"
        count = len(questions)
        print(f"| {label} | {count} | {sizes} | {shown / count:.0%} | {found / count:.0%} |")


if __name__ == "__main__":
    main()
