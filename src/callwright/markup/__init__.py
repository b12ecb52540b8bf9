"""What in a model's Markdown is markup. Where characters could be either, they are text.

CommonMark decides the other way, and so takes the stars out of 2*3*4, the underscores out of
__init__, and backslashes out of paths. A star left over is ugly; one lost changes a figure.

The terminal and the documents draw what `parse` returns. The page has the same files in
JavaScript, in static/markup/, and test_page_markdown.py demands the same results. So patterns spell
out their characters, since the two languages disagree on what is a digit or a space.
"""

from callwright.markup.blocks import MAX_NESTING, Block, TooDeep, parse
from callwright.markup.inline import Span, with_addresses

__all__ = ["MAX_NESTING", "Block", "Span", "TooDeep", "parse", "with_addresses"]
