"""Where Callwright keeps what outlasts a process."""

import os
from pathlib import Path

# Hidden, and closed to file tools under any settings, since a workspace may hold the data folder.
KEYS = ".callwright-keys"


def home() -> Path:
    if chosen := os.environ.get("CALLWRIGHT_HOME"):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("callwright", appauthor=False)


def keys_folder(kind: str) -> Path:
    return home() / KEYS / kind
