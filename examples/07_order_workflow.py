"""A known procedure stays plain code. Each step is a checkpoint; the model writes only the note.

The PDF and the journal are left in the current folder.
"""

from scripted import model
from shop import Shop
from standins import SmtpServer

from callwright import Agent, Run, ToolError
from callwright.toolkit import Email


async def report(run: Run) -> str:
    try:
        listed = await run.call("list_orders")
    except ToolError:
        await run.call("sign_in")
        listed = await run.call("list_orders")
    unshipped = [order for order in listed["orders"] if order["status"] == "未发货"]
    for start in range(0, len(unshipped), 20):
        await run.call("add_to_pdf", orders=unshipped[start : start + 20])
    pdf = await run.call("close_pdf")
    note = await run.ask(f"写一句邮件正文：附件是 {len(unshipped)} 条未发货订单，请尽快处理。")
    await run.call("send_email", to=run.prompt, subject="未发货订单", body=note, attachments=[pdf])
    return f"已发出 {len(unshipped)} 条订单。"


with SmtpServer() as smtp:
    tools = [Shop(500, workspace="."), Email(smtp.url, sender=smtp.sender)]
    script = ["附件是尚未发货的订单，请尽快处理。"]
    agent = Agent(model(script), tools=tools, strategy=report, journal="orders.db")

    paused = agent.run("admin@example.com")
    # The function starts again from its top, and finds every step before the email recorded.
    result = agent.resume(paused.run_id, approve=[call.id for call in paused.pending])

    print(result.text, f"Model requests: {result.usage.steps}")
    for message in smtp.messages:
        print("Delivered:", *(part.get_filename() for part in message.iter_attachments()))
