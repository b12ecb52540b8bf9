"""SQL as text: quoting, and the tables that a query names."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    r"""--[^\n]*|/\*.*?(?:\*/|\Z)
    |(?P<token>(?:\w+(?:\.\w+)*|"(?:[^"]|"")*+"|`[^`]*`)(?:\.(?:\w+|"(?:[^"]|"")*+"))*
    |'(?:[^']|'')*+'|\S)""",
    re.VERBOSE | re.DOTALL,
)
_BEFORE_A_TABLE = {"join", "describe", "summarize"}
_AFTER_THE_TABLES = {"select", "where", "group", "having", "order", "limit", "window", "qualify"}
_READER = re.compile(r"read_(?:csv|csv_auto|xlsx|excel)")
_BEFORE_A_STAR = {"select", "distinct", "all", ",", ".", "(", ")"}
_EVERY_COLUMN = {"pivot", "unpivot", "describe", "summarize", "natural", "columns"}

# Those that are also likely as the name of a column or a file.
_RESERVED = "all case check column default desc end from group in limit on order table to when"


class Mention(NamedTuple):
    """A place where a table is named."""

    name: str
    start: int
    end: int


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def literals(texts: Iterable[str]) -> str:
    return ", ".join(map(literal, texts))


def integers(numbers: Iterable[int]) -> str:
    """A query that gives them. One string is parsed far faster than a long list."""
    return f"SELECT unnest('{list(numbers)}'::BIGINT[])"


def spelt(name: str) -> str:
    """A name as a query must write it."""
    return quoted(name) if name[0].isdigit() or name.lower() in _RESERVED.split() else name


def identifier(text: str) -> str:
    """Letters and digits of any script, joined by underscores."""
    return re.sub(r"[\W_]+", "_", text).strip("_")


def _tokens(sql: str) -> list[re.Match[str]]:
    return [found for found in _TOKEN.finditer(sql) if found["token"]]


def words(sql: str) -> list[str]:
    return [token[0].lower() for token in _tokens(sql)]


def unquoted(token: str) -> str:
    return token[1:-1].replace("''", "'") if token[0] == "'" else re.sub('["`]', "", token)


def names(sql: str) -> set[str]:
    """Whatever could be a column's name, in lower case."""
    return {part for word in words(sql) if word[0] != "'" for part in unquoted(word).split(".")}


def uses_every_column(sql: str) -> bool:
    said = words(sql)
    stars = (at for at, word in enumerate(said) if word == "*" and at)
    return not _EVERY_COLUMN.isdisjoint(said) or any(
        said[at - 1] in _BEFORE_A_STAR and said[max(0, at - 2) : at] != ["count", "("]
        for at in stars
    )


def mentions(sql: str) -> Iterator[Mention]:
    """DuckDB's own parser would refuse `FROM 2025-03.csv`, and does not describe a PIVOT."""
    tokens = _tokens(sql)
    said = [token[0].lower() for token in tokens]
    # For each open bracket: "" until it proves to hold a query, then "from" among its tables.
    clauses = [""]
    expected = False
    for at, word in enumerate(said):
        before = said[at - 1] if at else "("
        if word == "(":
            clauses.append("from" if expected else "")
            continue
        if word == ")":
            clauses = clauses[:-1] or [""]
        elif word in _AFTER_THE_TABLES and not (expected and word in ("order", "group")):
            clauses[-1] = "select"
        elif word == "from":
            # Not that of `extract(year FROM day)` or `IS DISTINCT FROM`.
            if (expected := before != "distinct" and (len(clauses) == 1 or bool(clauses[-1]))) or (
                expected := before == "("
            ):
                clauses[-1] = "from"
            continue
        elif word in ("pivot", "unpivot"):
            # As a clause after a table, it is followed by no other.
            if expected := before == "(" or clauses[-1] != "from":
                clauses[-1] = "select"
            continue
        elif expected:
            yield _mention(sql, tokens[at : at + 20])
        expected = word in _BEFORE_A_TABLE or (word == "," and clauses[-1] == "from")


def _mention(sql: str, tokens: list[re.Match[str]]) -> Mention:
    first = last = tokens[0]
    following = [token[0] for token in tokens[1:4]]
    if _READER.fullmatch(first[0].lower()) and following[::2] == ["(", ")"]:
        return Mention(unquoted(following[1]), first.start(), tokens[3].end())
    for token in tokens[1:]:  # A bare file name, such as data/2025-03.csv, is several tokens.
        if token.start() != last.end() or not ({token[0], last[0]} & {"/", "-"}):
            break
        last = token
    return Mention(unquoted(sql[first.start() : last.end()]), first.start(), last.end())
