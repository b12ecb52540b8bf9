"""What the agents say when no model is set. Leave this out of your copy."""

import json
import re

from callwright.testing import Call


def this_turn(request):
    """The customer's latest message, and the results of the calls since."""
    at = max(at for at, message in enumerate(request.messages) if message["role"] == "user")
    results = [message["content"] for message in request.messages[at:] if message["role"] == "tool"]
    return request.messages[at]["content"], results


def desk(request):
    said, results = this_turn(request)
    if "refund" in said.lower():
        return Call("transfer_to_billing")
    if "order" not in said.lower():
        return "Front desk here. Ask me about an order, or for a refund."
    if not results:
        return Call("my_orders")
    orders = {order["id"]: order["status"] for order in json.loads(results[0])}
    if len(results) == 1 and len(orders) > 1:
        return Call("ask_user", {"question": "Which order?", "choices": list(orders)})
    meant = results[1] if len(orders) > 1 else next(iter(orders), "")
    return f"Order {meant} is {orders[meant]}." if meant in orders else "I find no such order."


def billing(request):
    said, _ = this_turn(request)
    before, last = request.messages[-2:]
    if [call for call in before.get("tool_calls", ()) if call["function"]["name"] == "refund"]:
        return last["content"]
    if order := re.search(r"\b[A-Z]\d+\b", said):
        return Call("refund", {"order": order[0]})
    return "Billing here. A refund takes three days. To ask for one, name the order."
