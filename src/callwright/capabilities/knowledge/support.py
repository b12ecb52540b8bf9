"""Whether the passages that were retrieved bear out an answer's citations."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import takewhile
from pathlib import PurePosixPath

from callwright.capabilities import Doubt, Run
from callwright.errors import ToolError
from callwright.messages import FINAL_ANSWER, to_json
from callwright.record.citations import SEARCH_PREFIX, Citation, citations
from callwright.record.numerals import NUMERAL, from_chinese

_MOST_NAMED = 12
_CLAIM_END = r"[。！？!?\n]|\.\s"


def check_citations(run: Run, answer: str) -> None:
    """A label that no search returned is always refused. What may be honest is queried once: a
    page that is named in passing, or a figure that may have been worked out."""
    passages = run.sources.passages()
    found = citations(answer, passages)
    unseen = [each for each in found if not (each.passages or _is_known(run, answer, each))]
    if invented := [each for each in unseen if _is_formal(answer, each)]:
        labels = list(dict.fromkeys(passage.label for passage in passages))[-_MOST_NAMED:]
        choice = f"Cite only these: {' '.join(labels)}." if labels else "You have found none yet."
        raise ToolError(
            f"No passage that you retrieved is from {_named(invented)}. {choice} Search again if "
            "you need to, leave out what no passage says, and give the whole answer again."
        )
    view = run.view
    if not view.turns or view.stopping or any(m.text.startswith(Doubt.PREFIX) for m in view.record):
        return
    doubts = [f"You retrieved nothing from {_named(unseen)}."] if unseen else []
    if doubts := [*doubts, *_stray_figures(answer, found, figures(run.prompt))]:
        raise Doubt(
            f"{' '.join(doubts[:_MOST_NAMED])} Correct that, or quote the figure that "
            "you worked from, and give the whole answer again."
        )


def _named(found: Sequence[Citation]) -> str:
    names = (f"{each.file}, page {each.page}" if each.page else each.file for each in found)
    return "; ".join(list(dict.fromkeys(names))[:_MOST_NAMED])


def _is_formal(answer: str, citation: Citation) -> bool:
    """In brackets, or in the fields of a typed answer."""
    before = answer[max(0, citation.start - 300) : citation.start]
    is_field = '"page' in answer[citation.start : citation.end]
    return is_field or bool(re.search(r"[\[【][^\]】\n]*$", before))


def _is_known(run: Run, answer: str, citation: Citation) -> bool:
    """Whether the model has it from somewhere other than a search's labels."""
    file, view, passages = citation.file, run.view, run.sources.passages()
    if all(passage.file != file for passage in passages):
        quoted = (*(passage.text for passage in passages), *[run.prompt] * (not citation.page))
        if file in run.sources.attachments or any(file in text for text in quoted):
            return True
    # A chat's earlier answers come back without the searches that they rested on.
    passed_back = takewhile(lambda message: message is not view.task, view.record)
    written = answer[citation.start : citation.end]
    if any(message.role == "assistant" and written in message.text for message in passed_back):
        return True
    # Another tool was given the file, or a table of its name; or has described it.
    name = re.escape(to_json(file)[1:-1])
    stem = re.escape(PurePosixPath(file).stem)
    given = rf"""(?i)(?:["'/]{name}|(?:from|join) [\\"']*{stem})(?![\w.-])"""
    return any(
        re.search(given, to_json(call.arguments))
        or (result.is_json and re.search(f'"file":"{name}"', result.text))
        for message in view.messages
        for call in message.calls
        if not call.name.startswith((SEARCH_PREFIX, FINAL_ANSWER))
        if (result := view.results.get(call.id)) and not result.is_error
    )


def _stray_figures(answer: str, found: Sequence[Citation], asked: set[Decimal]) -> Iterator[str]:
    """For each claim that has figures, none of which is in the passages that it cites."""
    for claim, cited in _claims(answer, found):
        held = figures(" ".join(passage.text for each in cited for passage in each.passages))
        stated = figures(re.sub(r"^\W*\d+[.、)）]\s*(?!\d)", "", claim), in_words=False)
        if held and (new := stated - asked) and held.isdisjoint(stated):
            yield f"{', '.join(f'{n:f}' for n in sorted(new)[:3])} is not in {_named(cited)}."


def _claims(answer: str, found: Sequence[Citation]) -> list[tuple[str, list[Citation]]]:
    """The sentence before each run of citations."""
    claims: list[tuple[str, list[Citation]]] = []
    start = 0
    for each in found:
        between, start = answer[start : each.start], each.end
        if claims and not re.search(r"\w", between):
            claims[-1][1].append(each)
        else:
            sentences = [part for part in re.split(_CLAIM_END, between) if re.search(r"\w", part)]
            claims.append(("".join(sentences[-1:]), [each]))
    return claims


def figures(text: str, *, in_words: bool = True) -> set[Decimal]:
    text = unicodedata.normalize("NFKC", text)
    found = set()
    for digits, scale in re.findall(r"(\d{1,20}(?:,\d{3}(?!\d))*(?:\.\d{1,9})?) ?([万萬]?)", text):
        number = Decimal(digits.replace(",", ""))
        found |= {number, number * 10_000} if scale else {number}
    if in_words:  # In a table a comma parts two cells.
        found |= set(map(Decimal, re.findall(r"\d{1,20}(?:\.\d{1,9})?", text)))
        found |= {Decimal(from_chinese(each)) for each in re.findall(NUMERAL, text)}
    return found
