"""What a capability is written with. Those that Callwright has built in use nothing else."""

from callwright.messages import Message
from callwright.models.draft import Completion
from callwright.models.request import Constraint
from callwright.models.turn import Send, Turn
from callwright.record.conversation import Conversation as View
from callwright.record.sources.values import Value
from callwright.result import Source
from callwright.run.capability import Answered, BoundCall, Capability, Doubt, Interrupt, Opening
from callwright.run.run import Run
from callwright.tools.run_tool import RunTool

__all__ = [
    "Answered",
    "BoundCall",
    "Capability",
    "Completion",
    "Constraint",
    "Doubt",
    "Interrupt",
    "Message",
    "Opening",
    "Run",
    "RunTool",
    "Send",
    "Source",
    "Turn",
    "Value",
    "View",
]
