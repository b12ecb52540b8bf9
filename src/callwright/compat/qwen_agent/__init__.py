"""Qwen-Agent's module paths and classes, on Callwright's loop. See docs/migration.md."""

import sys

from . import _missing
from .agent import Agent

__all__ = ["Agent"]

sys.meta_path.append(_missing.Finder())
