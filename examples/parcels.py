"""Two tools for `make demo`. The second needs what the first returns."""

from callwright import ToolError, tool

ORDERS = {"A17": {"item": "kettle", "tracking_number": "SF8841"}}
PARCELS = {"SF8841": "At the depot in Wuhan; it arrives on Friday."}


@tool(repeatable=True)
def get_order(order_id: str) -> dict:
    """Get an order's item and tracking number."""
    if order_id not in ORDERS:
        raise ToolError(f"There is no order {order_id}.")
    return ORDERS[order_id]


@tool(repeatable=True)
def track_parcel(tracking_number: str) -> str:
    """Find where a parcel is."""
    if tracking_number not in PARCELS:
        raise ToolError(f"There is no parcel {tracking_number}.")
    return PARCELS[tracking_number]
