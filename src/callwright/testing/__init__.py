"""Scripted stand-ins for a model service, so that agents can be tested without a key."""

from .model import ScriptedModel
from .received import Received
from .script import Call, Failure, Raw, Reply, Script
from .server import ScriptedServer

__all__ = [
    "Call",
    "Failure",
    "Raw",
    "Received",
    "Reply",
    "Script",
    "ScriptedModel",
    "ScriptedServer",
]
