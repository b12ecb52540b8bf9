"""Qwen-Agent's module paths and classes, on Callwright's loop. See docs/migration.md."""

import sys

from . import _missing
from .agent import Agent
from .multi_agent_hub import MultiAgentHub

__all__ = ["Agent", "MultiAgentHub"]

sys.meta_path.append(_missing.Finder())
