"""What the readers share: their limits and page ranges."""

import re
import unicodedata

from callwright.errors import ToolError

MAX_BYTES = 200_000_000  # of a file, and of an Office file once unpacked
MAX_CHARACTERS = 20_000_000
MAX_PAGES = 10_000


def check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise ToolError(
            f"{name} holds over {MAX_BYTES // 10**6} MB. Split it into smaller files."
        ).coded("file_too_large")


def check_length(characters: int, name: str) -> None:
    if characters > MAX_CHARACTERS:
        raise ToolError(
            f"{name} holds over {MAX_CHARACTERS:,} characters. Split it into smaller files."
        ).coded("file_too_large")


def page_numbers(pages: str, count: int, name: str) -> list[int]:
    """The pages that a range such as "1-3,7" names, in order. No range means all of them."""
    text = unicodedata.normalize("NFKC", pages).lower()
    text = re.sub(r"pages?|[第页\[\]]", "", re.sub(r"[–—~到至]|to|\.\.", "-", text))
    text = "-".join(part.strip() for part in text.split("-"))
    if text in ("", "all", "全部"):
        return list(range(1, count + 1))
    chosen: set[int] = set()
    for part in dict.fromkeys(re.split(r"[,;、\s]+", text.strip(",;、 "))):
        match = re.fullmatch(r"(\d{1,9})(-(\d{1,9})?)?", part)
        if not match:
            raise ToolError(f"{pages[:50]!r} is not a page range. Write it like '2' or '1-3,7'.")
        first = int(match[1])
        last = int(match[3] or count) if match[2] else first
        if not 1 <= first <= count:
            raise ToolError(f"{name} has no page {first}. Choose from 1 to {count}.")
        if last < first:
            raise ToolError(f"The range {part} runs backwards. Write it as {last}-{first}.")
        chosen.update(range(first, min(last, count) + 1))
    return sorted(chosen)
