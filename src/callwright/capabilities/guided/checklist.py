"""A checklist: the tools that the user wants, and a line for each step that leads to them.

Wanted: add_fine
get_loan: how late Dune is
if: days late > 7
add_fine: fine the borrower 5
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from callwright.capabilities.guided import orders
from callwright.capabilities.guided.grounding import CHINESE, is_identifier
from callwright.capabilities.guided.menu import Entry
from callwright.capabilities.guided.provisos import has_otherwise
from callwright.messages import to_json

# Only code writes the last, after which no condition holds a step back.
IF, ELSE, END = "if", "else", "end if"
MAX_STEPS = 24
_AND = re.compile(r"(?i)\b(?:and|also|then)\b|[,;、；和与及再也]|分别|\n")
# One sentence, since the model repeats itself in a second. "Dr. Lee" ends none.
_PURPOSE = r'purpose ::= ": " ([^\n.。] | "." [^ \n] | [A-Z] [a-z]{0,2} ". "){1,120} [.。]?'
_NO_PURPOSE = re.compile(
    r"(?i)\W*(?:none|n/a|no|skip|unused|(?:not|no) (?:need|appl|rel|req|use).*"
    r"|无|不需要.*|无需.*|不用)\W*"
)
# "if: refund = paid - 20" tests nothing.
_SUM = re.compile(r" = .+ [-+*/×] ")
_ELSE_IF = re.compile(r"(?m)^else:?\nif:")
_LINE = re.compile(r"(?m)^[\s\d.)*`-]*(\w+)[*`]*(?:\([^)\n]*\))? ?(?:[:：](.*))?$")


class Step(NamedTuple):
    tool: str
    purpose: str


def grammar(menu: Mapping[str, Entry], request: str, *, optional: bool, only: Sequence[str]) -> str:
    """In GBNF. The list ends at what is wanted, or the model would go on through all the tools."""
    reads = [alias for alias, entry in menu.items() if not entry.acts]
    acts = [alias for alias in menu if alias not in reads]
    most = min(1 + len(_AND.findall(request[:2000])), 12)
    rules = [
        f"tool ::= {_one_of(menu)}",
        rf'read ::= "\n" ({_one_of(reads or menu)}) purpose',
        rf'before ::= "\n" ({_one_of([IF, *reads])}) purpose',
        # Barred from what it wants to write next, it would repeat its last line instead.
        rf'act ::= "\n" ({_one_of([IF, *acts])})',
        _PURPOSE,
    ]
    lists, has_else = ['"none"'] * (optional and not only), has_otherwise(request)
    for alias in only or menu:
        name, others = to_json(alias), _one_of([IF, *(each for each in menu if each != alias)])
        last, other = rf'("\n" {name} purpose){{1,{most}}}', rf'("\n" ({others}) purpose)'
        if alias in reads:
            lists.append(f"{name} read{{0,4}} {last} act?")
        else:
            last += rf' ("\nelse" {other}{{0,3}} {last})?' * has_else
            lists.append(f"{name} before{{0,4}} {last}")
        if not only:
            between = rf'({other} | "\nelse")' if has_else else other
            lists.append(f'(tool ", "){{1,3}} {name} {between}{{0,7}} {last}')
    return "\n".join([rf'root ::= "Wanted: " ({" | ".join(lists)}) "\n"? "\n"?', *rules])


def _one_of(names: Iterable[str]) -> str:
    return " | ".join(map(to_json, names))


def steps_in(reply: str, menu: Mapping[str, Entry]) -> list[Step]:
    lines = (Step(name, purpose.strip()[:300]) for name, purpose in _LINE.findall(reply))
    found = (
        step._replace(tool=step.tool.lower()) if step.tool not in menu else step for step in lines
    )
    return [step for step in found if step.tool in (*menu, IF, ELSE)]


def read(reply: str, menu: Mapping[str, Entry], request: str) -> tuple[list[str], list[Step]]:
    """The wanted tools, and the steps. A side effect that is not wanted is the model's own idea."""
    steps = steps_in(reply, menu)
    if stated := re.search(r"(?im)^\W*wanted\W*[:：](.*)", reply):
        wanted = [name for name in re.findall(r"\w+", stated[1]) if name in menu]
    else:
        wanted = [step.tool for step in steps if step.tool in menu]
    asked = [name for name in wanted if not orders.is_unasked_message(request, menu[name])]
    wanted = asked if any(menu[name].acts for name in asked) else wanted
    wanted, kept = list(dict.fromkeys(wanted)), list[Step]()
    has_cases = has_otherwise(request) or _ELSE_IF.search(reply)
    for step in steps:
        if step.tool == IF and re.fullmatch(r"(?i)\W*(else|otherwise|否则)\W*", step.purpose):
            step = Step(ELSE, "")
        if step.tool == ELSE and not has_cases:
            # What it has made up for the other case is not to be done in this one.
            wanted = [name for name in wanted if name in dict(kept) or name not in dict(steps)]
            break
        is_sum = step.tool == IF and _SUM.search(step.purpose) and IF in dict(kept)
        if is_sum or _is_idle(step, menu, wanted, request):
            continue
        is_unasked = step.tool in menu and menu[step.tool].acts and step.tool not in wanted
        if kept and step.tool in menu and not menu[step.tool].acts:
            if _works_out(step, kept[-1]):
                continue
            if _says_more(step, kept[-1]):
                kept.pop()
        # A test or a side effect may be wanted again, as a light is switched on, off and on.
        may_recur = step.tool not in menu or menu[step.tool].acts
        if not is_unasked and step not in (kept[-1:] if may_recur else kept):
            kept.append(step)
    # Having wanted a search, it may go on to open what that finds.
    opens = [alias for alias, entry in menu.items() if any(map(is_identifier, entry.parameters))]
    ends = wanted if any(menu[name].acts for name in wanted) else wanted + opens * bool(wanted)
    last = max((at for at, step in enumerate(kept) if step.tool in ends), default=-1)
    listed = {step.tool for step in kept}
    unlisted = [Step(name, "") for name in wanted if name not in listed and menu[name].acts]
    steps = kept + unlisted if unlisted else kept[: last + 1]
    if not any(step.tool in menu and menu[step.tool].acts for step in steps):
        steps = [step for step in steps if step.tool in menu]  # Reading needs no condition.
    return wanted, steps


def _is_idle(step: Step, menu: Mapping[str, Entry], wanted: list[str], request: str) -> bool:
    """A look-up that is listed only because the tool is there. One that proves to be needed is
    added later, but a side effect may not show that it lacks a fact, so it keeps more of them."""
    if step.tool not in menu or step.tool in wanted or not wanted:
        return False
    if _NO_PURPOSE.fullmatch(step.purpose):
        return True
    is_question = not any(menu[name].acts for name in wanted)
    words = re.findall(r"\b[a-z]{3,4}|\d+", step.purpose.lower())
    comparable = words and step.purpose.isascii() and not CHINESE.search(request)
    return bool(is_question and comparable) and not any(word in request.lower() for word in words)


def _works_out(step: Step, before: Step) -> bool:
    """Whether the model has gone on to do the last look-up's sum itself."""
    is_sum = re.search(r"[*/^+×÷].* = ", step.purpose)
    return step.tool == before.tool and bool(is_sum) and "=" not in before.purpose


def _says_more(step: Step, before: Step) -> bool:
    """Whether it is the same step again, and not one for order 12 after order 1."""
    more = step.purpose.removeprefix(before.purpose)
    is_longer = step.tool == before.tool and more != step.purpose
    return is_longer and bool(re.match(r",|(?!的)[\u4e00-\u9fff]", more))
