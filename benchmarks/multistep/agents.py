"""The local model with its help on and off, for the tasks beside this file.

    callwright eval benchmarks/multistep/cases.jsonl --agent benchmarks/multistep/agents.py \
        --concurrency 1 --results .cache/multistep.jsonl

A model wrote the tasks and their labels. No result below can be guessed.
"""

from callwright import Agent, Limits, Model, ToolError

ORDERS = {
    "A17": {"customer": "Lin", "product": "kettle", "parcel": "SF8841"},
    "B52": {"customer": "Okafor", "product": "lamp", "parcel": "YT3096"},
    "C90": {"customer": "Marta", "product": "tent", "parcel": "ZT7725"},
}
PARCELS = {"SF8841": "held in Wuhan", "YT3096": "delivered in Xiamen", "ZT7725": "lost in Harbin"}
PHONES = {"lin": "555-0142", "okafor": "555-0177", "marta": "555-0119"}
STOCK = {"kettle": 63, "lamp": 218, "tent": 47}


def _find(table, key):
    if key not in table:
        raise ToolError(f"{key} was not found.")
    return table[key]


def get_order(order_id: str) -> dict:
    """Get an order's customer, product and parcel number."""
    return _find(ORDERS, order_id.upper())


def track_parcel(parcel_number: str) -> str:
    """Find where a parcel is."""
    return _find(PARCELS, parcel_number.upper())


def get_phone(name: str) -> str:
    """Get a person's phone number."""
    return _find(PHONES, name.lower())


def count_stock(product: str) -> int:
    """Count the units of a product in stock."""
    return _find(STOCK, product.lower().removesuffix("s"))


def send_sms(phone: str, text: str) -> str:
    """Send a text message to a phone number."""
    return "Sent."


def save_note(text: str) -> str:
    """Save a note."""
    return "Saved."


helped, unhelped = (
    Agent(
        Model("local", small=small, max_tokens=256),
        tools=[get_order, track_parcel, get_phone, count_stock, send_sms, save_note],
        name=name,
        limits=Limits(steps=8),
    )
    for name, small in (("help_on", True), ("help_off", False))
)
