"""What every contender shares. One is run as `python FILE URL STEP OPTION...`, in an empty folder.

STEP is `start`, or `resume` to carry on in a new process. It prints how the run ended.
"""

import os
import signal
import sys
from pathlib import Path

URL, STEP, *OPTIONS = sys.argv[1:]
MODEL, KEY = "scripted", "not-a-real-key"
PROMPT = "Read my inbox, and email li@example.com about the report."


def read_inbox() -> str:
    """Read the newest email."""
    return Path("inbox.txt").read_text()


def send_email(to: str, body: str) -> str:
    """Send an email."""
    with open("sent.txt", "a") as sent:
        print(f"{to}: {body}", file=sent)
    if "crash" in OPTIONS and STEP == "start":
        os.kill(os.getpid(), signal.SIGKILL)
    return "Sent."
