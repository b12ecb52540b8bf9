"""Where the command line and the server keep their data."""

import os
from pathlib import Path


def home() -> Path:
    if chosen := os.environ.get("CALLWRIGHT_HOME"):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("callwright", appauthor=False)


def default_journal() -> str:
    return os.environ.get("CALLWRIGHT_JOURNAL") or str(home() / "journal.db")
