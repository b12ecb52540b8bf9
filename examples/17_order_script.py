"""The order report as a script. It meets a 401, is corrected, and pauses for the email's approval.

Usage: 17_order_script.py [NUMBER OF ORDERS]. The PDF is left in the current folder.
"""

import sys

from scripted import model
from shop import Shop
from standins import SmtpServer

from callwright import Agent
from callwright.events import ModelReplied
from callwright.testing import Call
from callwright.toolkit import Email

report = """\
waiting = [order for order in list_orders()["orders"] if order["status"] == "未发货"]
for start in range(0, len(waiting), 20):
    add_to_pdf(waiting[start : start + 20])
send_email("admin@example.com", "未发货订单", f"共 {len(waiting)} 条。", attachments=[close_pdf()])
"""
script = [
    Call("run_code", {"code": report}),
    Call("run_code", {"code": f"sign_in()\n{report}"}),
    "未发货订单已整理成 PDF，并发给 admin@example.com。",
]

with SmtpServer() as smtp:
    shop = Shop(int(sys.argv[1]) if sys.argv[1:] else 500, workspace=".")
    agent = Agent(model(script), tools=[shop, Email(smtp.url, sender=smtp.sender)], strategy="code")

    events = list(agent.stream("把所有未发货的订单整理成 PDF，发给 admin@example.com"))
    while (result := events[-1].result).pending:
        events += agent.stream_resume(result.run_id, approve=result.pending)

    print(result.text)
    sizes = [event.usage.input_tokens for event in events if isinstance(event, ModelReplied)]
    print(f"Largest request: {max(sizes)} tokens")
    for message in smtp.messages:
        print("Delivered:", *(part.get_filename() for part in message.iter_attachments()))
