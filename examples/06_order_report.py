"""Recovery from a 401, batches of 20, and orders that never pass through the model.

Usage: 06_order_report.py [NUMBER OF ORDERS]. The PDF is left in the current folder.
"""

import sys

from scripted import model
from shop import Shop
from standins import SmtpServer

from callwright import Agent
from callwright.events import ModelReplied
from callwright.testing import Call
from callwright.toolkit import Email

letter = {"to": "admin@example.com", "subject": "未发货订单", "body": "见附件。"}
orders = {"id": "listed", "tool": "list_orders"}
report = [
    {
        "id": "added",
        "tool": "add_to_pdf",
        "for_each": "{{listed.orders[?status=='未发货']}}",
        "batch": 20,
        "arguments": {"orders": "{{item}}"},
    },
    {"id": "pdf", "tool": "close_pdf", "after": ["added"]},
    {"id": "mail", "tool": "send_email", "arguments": letter | {"attachments": ["{{pdf}}"]}},
]
signed_in = [{"id": "login", "tool": "sign_in"}, orders | {"after": ["login"]}]
script = [
    Call("run_plan", {"steps": [orders, *report]}),
    Call("run_plan", {"steps": [*signed_in, *report]}),
    "未发货订单已整理成 PDF，并发给 admin@example.com。",
]

with SmtpServer() as smtp:
    shop = Shop(int(sys.argv[1]) if sys.argv[1:] else 500, workspace=".")
    agent = Agent(model(script), tools=[shop, Email(smtp.url, sender=smtp.sender)], strategy="plan")

    events = list(agent.stream("把所有未发货的订单整理成 PDF，发给 admin@example.com"))
    while (result := events[-1].result).pending:
        events += agent.stream_resume(result.run_id, approve=[c.id for c in result.pending])

    print(result.text)
    sizes = [event.usage.input_tokens for event in events if isinstance(event, ModelReplied)]
    print(f"Largest request: {max(sizes)} tokens")
    for message in smtp.messages:
        print("Delivered:", *(part.get_filename() for part in message.iter_attachments()))
