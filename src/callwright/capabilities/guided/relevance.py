"""A second look at a tool that the request says nothing of.

Offered only `get_sunrise`, a small model wants it for the sunset too. Asked about the tool by
itself, it often sees that. The question leans towards yes, since a wrong no costs a true answer.
"""

import re

from callwright.capabilities import Run
from callwright.capabilities.guided.dialogue import Dialogue
from callwright.capabilities.guided.grounding import CHINESE
from callwright.capabilities.guided.menu import Entry
from callwright.capabilities.guided.reading import READS
from callwright.messages import clip
from callwright.record.sources.names import words_of

_QUESTION = (
    "An assistant is about to use a tool to answer a user. Might its result help, even in part? "
    "Say yes or no.\n\nTool: {}\nUser: {}"
)
_TOKENS = 150


def is_doubtful(run: Run, entry: Entry) -> bool:
    return _share_named(run, entry) < 0.5


def is_unnamed(run: Run, entry: Entry) -> bool:
    """Whether a model that is shown the tool and does not call it is to be believed."""
    return not entry.acts and _share_named(run, entry) < 1


def _share_named(run: Run, entry: Entry) -> float:
    """How much of the tool's name the request has. All, where that cannot be told: a follow-up
    names no subject, and words in two languages cannot be compared."""
    request, is_first = run.prompt.lower()[:2000], len(run.view.messages) == 1
    if not (is_first and entry.tool and entry.description) or entry.kinds - {"read"}:
        return 1
    subject = [word[:5] for word in words_of(entry.name) if len(word) > 3 and not READS.match(word)]
    if not subject or CHINESE.search(request + entry.description):
        return 1
    # Then the model has picked it from among others, and for a reason.
    described = re.findall(r"[a-z]{7,}", entry.description[:300].lower())
    if len(run.view.offered) > 1 and any(word in request for word in described):
        return 1
    return sum(word in request for word in subject) / len(subject)


async def is_unrelated(run: Run, dialogue: Dialogue, entry: Entry) -> bool:
    question = _QUESTION.format(clip(entry.description, _TOKENS), clip(run.prompt, _TOKENS))
    return await dialogue.yes_or_no(question) is False
