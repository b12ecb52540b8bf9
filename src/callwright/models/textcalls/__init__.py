"""Tool calls written as text: finding them in a reply, and prompting a model to write them."""

from callwright.models.textcalls.prompts import FORMATS
from callwright.models.textcalls.reader import TextCall
from callwright.models.textcalls.scanner import TextScanner, calls_ending_reasoning
from callwright.models.textcalls.search import calls_anywhere

__all__ = ["FORMATS", "TextCall", "TextScanner", "calls_anywhere", "calls_ending_reasoning"]
