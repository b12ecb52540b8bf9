"""DeepSeek V3: `<｜tool▁call▁begin｜>NAME<｜tool▁sep｜>{…}<｜tool▁call▁end｜>`."""

from callwright.models.textcalls.formats.tags import read_wrapped
from callwright.models.textcalls.reader import BARS, FENCE, Format, Reader

_SEP = rf"\s*+<{BARS}tool[▁_]sep{BARS}>\s*+"


def _read(reader: Reader) -> bool:
    token = reader.take(rf"<{BARS}tool[▁_](?:call(s)?[▁_](?:(begin)|(end))|sep){BARS}>")
    if not token:
        return False
    reader.clear = True
    several, begins, ends = token.groups()
    if ends or several:
        return bool(ends) or read_wrapped(reader, "deepseek")
    # Before V3.1 the name followed the separator, and the arguments were fenced.
    head = begins and reader.take(rf"\s*+(?:function{_SEP}([\w.-]++)|([^<\s]++){_SEP}){FENCE}")
    return reader.json_body(head[1] or head[2], "deepseek") if head else reader.cut("", "deepseek")


V3 = Format(
    _read,
    opens=("<｜tool▁call", "<｜tool▁sep"),
    closes=("<｜tool▁call▁end｜>", "<｜tool▁calls▁end｜>"),
    results=("<｜tool▁output▁begin", "<｜tool▁outputs▁begin"),
)
