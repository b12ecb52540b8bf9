"""What the release stored, and the answers that it gave. generate.py wrote both."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

FOLDER = Path(__file__).with_name("0.1.0")


def json_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


ANSWERS = {answer["run"]: answer for answer in json_lines(FOLDER / "answers.jsonl")}
KILLED = [run_id for run_id in ANSWERS if run_id.endswith("-killed")]
PAUSED = [run_id for run_id in ANSWERS if run_id.endswith(("-paused", "-overtaken"))]
ENDED = [run_id for run_id in ANSWERS if run_id not in (*KILLED, *PAUSED)]


def query(address, statement):
    """Rows as dicts, straight from the documented tables."""
    if address.startswith("postgresql://"):
        import psycopg

        db = psycopg.connect(address, options="-c search_path=callwright")
    else:
        db = sqlite3.connect(address)
    with closing(db):
        cursor = db.execute(statement)
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]


def events_by_run(address):
    statement = "SELECT id, data FROM events JOIN runs ON run = number ORDER BY run, events.seq"
    runs = {}
    for row in query(address, statement):
        runs.setdefault(row["id"], []).append(json.loads(row["data"]))
    return runs
