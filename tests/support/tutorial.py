"""Follows the tutorial as a reader would: saves its files, types its commands, reads the screen.

The pages tell this reader what they tell any other. A block of Python, Markdown or a diff belongs
to the last file that the paragraph above it names. A `text` block is what the command before it
prints, with "…" for what is left out. A model's wording varies, so a comment above the block, as
in <!-- the answer has: Wuhan, Friday -->, lists what must be in the model's lines.
"""

import re
import shlex
from typing import NamedTuple

from support.docs import ROOT, commands
from support.terminal import Cli

FOLDERS = {"en": ROOT / "docs/tutorial", "zh": ROOT / "docs/zh/tutorial"}
_BLOCK = re.compile(r"(?ms)^```(\w+)\n(.*?)^```$")
_FILE = re.compile(r"`([\w/]+\.(?:py|md))`")
_APPEND = re.compile(r"the end of|末尾")
_FACTS = re.compile(r"<!-- the answer has: (.+) -->")
_QUESTION = "[l] later:"
# The lines of a call, its approval, its result and the run's totals, which code writes.
_NOT_THE_MODELS = re.compile(r"[→←╭│╰]|  │|\[y\]|Approved |done · ")
# Each program would load the model again, and read the same opening examples again.
_SHARED_SERVER = """
from callwright.models import local

local.start = lambda spec: local.LocalServer{!r}
"""


class Step(NamedTuple):
    place: str
    language: str
    text: str
    # The paragraph above it.
    lead: str
    # What the page says that it prints, and the facts in that which the model words.
    shown: str = ""
    facts: tuple[str, ...] = ()


def pages(language):
    index, found = FOLDERS[language] / "index.md", FOLDERS[language].glob("[0-9]*.md")
    return [index, *sorted(found)]


def steps(language):
    found = []
    for page in pages(language):
        text = page.read_text(encoding="utf-8")
        for block in _BLOCK.finditer(text):
            above = text[: block.start()]
            lead = above.rstrip().rpartition("\n\n")[2]
            if block[1] == "text":
                assert found[-1].language == "sh" and not found[-1].shown, f"{page}: whose output?"
                facts = tuple(listed[1].split(", ")) if (listed := _FACTS.search(lead)) else ()
                found[-1] = found[-1]._replace(shown=block[2], facts=facts)
            else:
                line = above.count("\n") + 1
                found.append(Step(f"{page.relative_to(ROOT)}:{line}", block[1], block[2], lead))
    return found


def share(server, folder):
    """Python programs that have `folder` on their path find the local model already started."""
    address = server.name, server.base_url, server.api_key, server.context_window
    folder.mkdir(mode=0o700)
    (folder / "sitecustomize.py").write_text(_SHARED_SERVER.format(address))
    return str(folder)


def follow(step, terminal):
    if step.language == "sh":
        printed = "\n".join(_type(command, step.shown, terminal) for command in commands(step))
        print(f"{step.place}\n{step.text}{printed}\n")
        compare(step, printed)
        return
    path = terminal.folder / _FILE.findall(step.lead)[-1]
    path.parent.mkdir(exist_ok=True)
    before = path.read_text("utf-8") if path.exists() else ""
    if step.language == "diff":
        old, new = (re.sub(rf"(?m)^\{other}.*\n|^.", "", step.text) for other in "+-")
        assert before.count(old) == 1, step.place
        path.write_text(before.replace(old, new), "utf-8")
    else:
        assert step.language in ("python", "markdown"), step.place
        path.write_text(f"{before}\n\n" * bool(_APPEND.search(step.lead)) + step.text, "utf-8")


def _type(command, shown, terminal):
    program, *words = shlex.split(command)
    if program == "pytest":
        return terminal.bash(command, code=int("1 failed" in shown))
    if program != "callwright":
        return terminal.run(command)
    if words[0] == "serve":
        terminal.run(command)
        log = terminal.folder / f"serve-{terminal.port}.log"
        return log.read_text("utf-8").replace(f":{terminal.port}", ":8000")
    # On a real terminal, where it shows its calls and asks for approval.
    screen = Cli(terminal.folder, terminal).terminal(*words, columns=400)
    if keys := shown.partition(_QUESTION)[2].partition("\n")[0].strip():
        screen.answer(_QUESTION, f"{keys}\r")
    assert screen.finish() == (3 if keys == "l" else 0), screen.text
    return screen.text


def compare(step, printed):
    """The shown lines are printed, in that order, and the model's own have the facts."""
    problem = f"{step.place} shows\n{step.shown}\nbut the reader gets\n{printed}"
    for text in (step.shown, printed):
        worded = "\n".join(line for line in text.splitlines() if not _NOT_THE_MODELS.match(line))
        assert all(fact.lower() in worded.lower() for fact in step.facts), problem
    left = map(_plain, printed.splitlines())
    for line in step.shown.splitlines():
        line = re.sub(r'(?<="content":")[^"]*', "…", line)
        is_worded = any(fact in line for fact in step.facts) and not _NOT_THE_MODELS.match(line)
        if not is_worded and (wanted := _plain(line)).strip("…"):
            pattern = ".*".join(map(re.escape, wanted.split("…")))
            assert any(re.fullmatch(pattern, each) for each in left), f"{line}\n{problem}"


def _plain(line):
    """Without what depends on the window's width, on the clock or on chance."""
    line = re.sub(r"\d[\d,.]* ?(?=steps?\b|tokens|s\b)|\b[0-9a-f]{16}\b|\bcall_\w+", "N", line)
    return re.sub(r"[\s─]", "", line)
