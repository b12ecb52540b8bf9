"""What the command says at its end, and its exit code."""

import shlex
import time

from callwright.agent import Agent
from callwright.cli.approval import deciding_flags
from callwright.cli.batch.work import Work
from callwright.cli.exits import Exit, complain, exit_code
from callwright.cli.launch import Launch
from callwright.cli.text import count, money, note

_STATUSES = ("done", "paused", "stopped", "failed", "skipped", "unfinished")


def advise(work: Work, launch: Launch, agent: Agent) -> None:
    counts, journal = work.counts, agent.setup.journal
    if work.reused:
        note(f"Reused the results of {count(work.reused, 'row')}. A new --name does them again.")
    if waiting := next((item for item in work.first.values() if item.pending), None):
        resume = launch.resume_command(journal, waiting.run_id, *deciding_flags(waiting.pending[0]))
        words = shlex.split(launch.resume_command(journal, waiting.run_id))
        at = words.index(waiting.run_id)
        inbox = shlex.join([*words[: at - 1], "inbox", *words[at + 1 :]])
        note(f"To see the calls that wait, run:\n  {inbox}\nDecide each, as in:\n  {resume}")
        for line in launch.secrets_needed(agent):
            note(line)
    if (failed := work.first.get("failed")) and failed.error:
        note(f"{count(counts['failed'], 'row')} failed. The first, with {failed.reason}:")
        complain(failed.error)
    if any(counts[status] for status in ("paused", "stopped", "failed", "unfinished")):
        note("To carry on, run the same command again. It does only what is left.")


def totals(work: Work) -> str:
    counts, usage = work.counts, work.usage
    parts = [
        ", ".join(f"{counts[status]:,} {status}" for status in _STATUSES if counts[status]),
        count(usage.total_tokens, "token"),
        "" if usage.cost is None else f"cost {money(usage.cost)}",
        f"{time.time() - work.began:.1f} s",
    ]
    return " · ".join(filter(None, parts))


def ending(work: Work) -> Exit:
    if (failed := work.first.get("failed")) and failed.error:
        return exit_code(failed.error)
    if work.counts["paused"]:
        return Exit.PAUSED
    return Exit.STOPPED if work.counts["stopped"] else Exit.DONE
