"""The shop's tools. The customer is injected, so the model cannot choose whose orders they use."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass

from callwright import Injected, tool
from callwright.errors import ToolError


@dataclass
class Customer:
    name: str


def sql(statement: str, *values: str) -> list[dict]:
    with closing(sqlite3.connect("shop.db", timeout=30)) as shop, shop:
        shop.row_factory = sqlite3.Row
        return [dict(row) for row in shop.execute(statement, values)]


def open_shop() -> None:
    sql("CREATE TABLE IF NOT EXISTS orders (id PRIMARY KEY, customer, item, status)")
    sql(
        "INSERT OR IGNORE INTO orders VALUES ('A1', 'ann', 'teapot', 'delivered'), "
        "('A2', 'ann', 'kettle', 'on its way'), ('B1', 'bo', 'lamp', 'delivered')"
    )


@tool(repeatable=True)
def my_orders(customer: Injected[Customer]) -> list[dict]:
    """List the customer's orders."""
    return sql("SELECT id, item, status FROM orders WHERE customer = ?", customer.name)


@tool(approvers=["manager"])
def refund(order: str, customer: Injected[Customer]) -> str:
    """Refund one of the customer's orders, given its id."""
    if not sql(
        "UPDATE orders SET status = 'refunded' "
        "WHERE id = ? AND customer = ? AND status != 'refunded' RETURNING id",
        order,
        customer.name,
    ):
        raise ToolError(f"You have no order {order} to refund.")
    return f"Order {order} is refunded."
