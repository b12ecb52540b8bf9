"""Place names as people write them: 北京, 吉林省吉林市, 北京朝阳区, "Paris, Texas"."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

_HAN = re.compile("[\u3400-\u9fff]")
# The end of a region's name inside a longer one. 沙市区 and 市中区 stay whole.
_REGION = re.compile(r"\w{2,}?(?:省|自治区|自治州|特别行政区|地区|市)(?=\w\w)")
_SUFFIX = re.compile(
    r"(?<=\w\w)(?:(?:壮族|回族|维吾尔)?自治区|特别行政区|地区|新区|[省市区县盟旗])$"
)


@dataclass(frozen=True)
class Place:
    label: str
    # What to pass as `city` to get exactly this place.
    handle: str
    coordinates: tuple[float, float] = (0, 0)

    def __str__(self) -> str:
        return self.label if self.handle == self.label else f"{self.label} ({self.handle})"


@dataclass(frozen=True)
class Matches:
    best: list[Place]  # More than one means that the name is ambiguous.
    others: list[Place]


def is_chinese(text: str) -> bool:
    return bool(_HAN.search(text))


def short_name(name: str) -> str:
    """What is left to compare when 市, case, accents and spacing are set aside."""
    letters = "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name)))
    return _SUFFIX.sub("", unicodedata.normalize("NFC", letters)).casefold()


def readings(text: str) -> Iterator[tuple[str, list[str]]]:
    """Ways to read `text` as a place and the regions around it, the likeliest first."""
    if adcode := re.search(r"(?:^|\()([0-9]{6})\)?$", text):  # Alone, or as a candidate shows it.
        yield adcode[1], []
        return
    if "," in text or not is_chinese(text):
        parts = [part.strip() for part in text.split(",")]
    else:
        parts = _REGION.sub(r"\g<0> ", re.sub("^中国(?=..)", "", text)).split()[::-1]
    name, *regions = [part for part in parts if part] or [text]
    yield name, regions
    if regions and is_chinese(text) and "," in text:  # Chinese puts the widest first.
        yield regions[-1], [name, *regions[:-1]]
    elif is_chinese(name):  # 北京朝阳区 has nothing to mark where the region ends.
        for cut in range(2, min(len(name) - 1, 5)):
            yield name[cut:], [name[:cut], *regions]
    elif name.lower().endswith(" city"):
        yield name[:-5], regions
    elif not regions and " " in name:  # Beijing China
        name, _, region = name.rpartition(" ")
        yield name, [region]
