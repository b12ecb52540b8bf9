from ..agent import Agent
from ..multi_agent_hub import MultiAgentHub
from .assistant import Assistant
from .fncall_agent import FnCallAgent
from .group_chat import GroupChat
from .group_chat_auto_router import GroupChatAutoRouter
from .react_chat import ReActChat
from .router import Router
from .user_agent import UserAgent

__all__ = [
    "Agent",
    "Assistant",
    "FnCallAgent",
    "GroupChat",
    "GroupChatAutoRouter",
    "MultiAgentHub",
    "ReActChat",
    "Router",
    "UserAgent",
]
