"""`resume --approve ID=JSON`."""

from support.agents import last_result

from callwright.testing import Call

SHOP = '''
from dataclasses import dataclass
from decimal import Decimal

from callwright import tool


@dataclass
class Line:
    price: Decimal
    count: int = 1


@tool(approval=True)
def order(line: Line, extra: dict | None = None) -> str:
    """Place an order."""
    return f"{line.count} at {line.price}"
'''


def paused(cli):
    """Gives the function that approves the waiting call with other arguments."""
    (cli.folder / "shop.py").write_text(SHOP)
    flags = cli.serve([Call("order", {"line": {"price": 5}}, id="c1"), last_result])
    assert cli("run", "go", *flags, "-t", "shop.py", "--run-id", "r").code == 3
    return lambda arguments: cli("resume", "r", "--approve", f"c1={arguments}")


def test_a_misspelt_key_is_refused_and_the_call_keeps_waiting(cli):
    edit = paused(cli)
    refused = edit('{"line": {"price": 5, "cuont": 2}}')
    assert refused.code == 2 and "no line.cuont" in refused.err
    assert edit('{"line": {"price": 5, "count": 2}}').out.endswith("\n2 at 5\n")


def test_typed_numbers_and_keys_arrive_exactly_or_are_refused(cli):
    edit, long = paused(cli), "1234567890.123456789012"
    for extra, words in (
        ('{"a": 1, "a": 2}', "'a' twice"),
        ('{"a": 1e400}', "too large"),
        (f'{{"a": {long}}}', "extra.a cannot hold"),
    ):
        refused = edit(f'{{"line": {{"price": 5}}, "extra": {extra}}}')
        assert refused.code == 2 and words in refused.err
    assert edit(f'{{"line": {{"price": {long}}}}}').out.endswith(f"\n1 at {long}\n")
