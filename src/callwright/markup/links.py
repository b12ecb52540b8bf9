"""Where an address ends."""

import re

WEB = "[Hh][Tt][Tt][Pp][Ss]?://"
LINKABLE = re.compile(f"{WEB}|mailto:")
# What follows the text of a link or an image: the address, and maybe a title.
TARGET = re.compile(
    r"\]\( *(?:<([^<>\n]+)>|((?:[^ \n()<>]|\([^ \n()<>]*\))+))"
    r"""(?: +(?:"([^"\n]*)"|'([^'\n]*)'))? *\)"""
)
_BARE = re.compile(
    rf"{WEB}(?:\[[0-9A-Fa-f:]+\]|[A-Za-z0-9])"
    r"(?:[-A-Za-z0-9\u00c0-\u1fff._:/?#@!$&+,;=%]|~(?!~)|\*(?!\*)|\([-A-Za-z0-9_.,%]*\)"
    # Chinese has no space to end an address, so it belongs only where the address plainly goes on.
    r"|(?<=[/=_-])[\u4e00-\u9fff]+(?=[/&?_-][A-Za-z0-9]|/[\u4e00-\u9fff]|\.[a-z])"
    r"|(?:(?<=[A-Za-z]=)|(?<=/wiki/)|(?<=/item/))[\u4e00-\u9fff]+)*"
)


def address_end(text: str, start: int) -> int:
    """Where the web address at `start` ends, or 0 if none starts there."""
    found = _BARE.match(text, start)
    return start + len(found[0].rstrip(".,;:!?*_")) if found else 0
