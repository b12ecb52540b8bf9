"""Results of slow trials, kept a line at a time so that a second run carries on."""

import json
from pathlib import Path

CACHE = Path(__file__).resolve().parent.parent / ".cache"


class Kept:
    def __init__(self, name):
        self.path = CACHE / f"{name}.jsonl"
        lines = self.path.read_bytes().splitlines() if self.path.exists() else []
        self.rows = {row["id"]: row for row in map(json.loads, lines)}

    def add(self, row):
        self.rows[row["id"]] = row
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(row, ensure_ascii=False) + "\n")
