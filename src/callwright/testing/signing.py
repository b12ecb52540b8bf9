"""A signature needs no state to verify, so it outlives the server that issued it."""

import hashlib
import json
from typing import Any


def sign(*facts: Any) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:32]
