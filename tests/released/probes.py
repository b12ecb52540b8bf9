"""What is done to a stored run, by the release to learn the answer and by the tests to check it.

Only documented calls and commands appear here, and each answer is plain JSON data.
"""

import io
import json
import sqlite3
from contextlib import closing, redirect_stderr, redirect_stdout

from released import agents

from callwright.cli import main


def command(*words):
    """What `callwright` prints. In this process, which saves starting Python."""
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8") for _ in range(2))
    with redirect_stdout(out), redirect_stderr(err):
        try:
            main([str(word) for word in words])
        except SystemExit as ended:
            err.seek(0)
            assert not ended.code, err.read()
    out.seek(0)
    return out.read()


def export(address, run_id, path):
    command("export", run_id, "--journal", address, "-o", path)
    return path


def listing(address):
    """Oldest first."""
    return json.loads(command("runs", "--json", "--limit", 1000, "--journal", address))[::-1]


def restore(dump, address):
    script = dump.read_text("utf-8")
    if address.startswith("postgresql://"):
        import psycopg

        with psycopg.connect(address, autocommit=True) as db:
            db.execute(script)
    else:
        with closing(sqlite3.connect(address)) as db:
            db.executescript(script)
    return address


def outcome(result):
    waiting = sorted([c.id, c.name, c.arguments, c.outcome_unknown] for c in result.pending)
    return [result.status, result.reason, result.text, result.usage.steps, waiting]


def finish(agent, run_id, context=None):
    """Each outcome on the way to the run's end. Every call that was cut short had acted."""
    results = [agent.resume(run_id, context=context)]
    while pending := results[-1].pending:
        assert len(results) < 5, "The run keeps pausing."
        acted = {c.id: f"<{c.name} {c.arguments['to']}>" for c in pending if c.outcome_unknown}
        approve = [call.id for call in pending if call.id not in acted]
        results.append(agent.resume(run_id, approve=approve, results=acted, context=context))
    return [outcome(result) for result in results]


def next_turn(kind, log, address, conversation):
    """The answer to one more turn, and the history that the model was shown for it."""
    # A workflow shows the model no history, a typed agent cannot chat, and a small model is
    # shown it in other words.
    agent, model = agents.build(
        "react" if kind in ("workflow", "hooks", "small") else kind, log, address, agents.ROOMY
    )
    result = agent.run(agents.CHAT, conversation=conversation)
    shown = [_line(m) for m in model.requests[0].messages if m["role"] != "system"]
    return {"outcome": outcome(result), "shown": shown}


def _line(message):
    calls = (
        f"{call['id']}={call['function']['name']}{call['function']['arguments']}"
        for call in message.get("tool_calls", ())
    )
    parts = [f"{message['role']}:", message.get("tool_call_id"), message["content"], *calls]
    return " ".join(filter(None, parts))
