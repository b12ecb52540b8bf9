"""A front desk, which hands refunds over to billing."""

from scripted import model
from support_desk import scripts
from support_desk.orders import Customer, my_orders, refund

from callwright import Agent, Hooks, Pending, Price
from callwright.toolkit import ask_user

PRICE = Price(0.8, 2)  # For a million tokens in, and out. Set your model's own.


def notify(call: Pending) -> None:
    """Where you would send a mail, or post in the managers' chat."""
    whom = ", ".join(call.approvers or [call.owner])
    print(f"For {whom}: {call.name} waits in run {call.run_id}", flush=True)


billing = Agent(
    model(scripts.billing, price=PRICE),
    name="billing",
    description="Refunds and charges.",
    instructions="You handle refunds. If you do not know which order is meant, use ask_user.",
    tools=[my_orders, refund, ask_user],
    handoffs=["desk"],
)
desk = Agent(
    model(scripts.desk, price=PRICE),
    name="desk",
    description="Orders and deliveries.",
    instructions="You are a shop's front desk. If you do not know which order is meant, ask_user.",
    tools=[my_orders, ask_user],
    handoffs=[billing],
    # These hold after a hand-over too.
    context=Customer,
    hooks=Hooks(on_pending=notify),
)
