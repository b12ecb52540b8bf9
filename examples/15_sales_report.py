"""Sales by region from a 50,000-row GBK export: a chart, a workbook and an approved email.

The export, the chart and the workbook are left in the current folder. No row reaches the model.
"""

import random
from pathlib import Path

from scripted import model
from standins import SmtpServer

from callwright import Agent
from callwright.testing import Call
from callwright.toolkit import Email, Tables


def export_sales(path, count=50_000):
    """As an accounting program saves it: a title, money as text, and a total at the end."""
    chance, total = random.Random(2025), 0
    lines = ["2025年销售明细", "导出人：财务部", "", "订单号,日期,地区,数量,金额"]
    for number in range(1, count + 1):
        day = f"2025年{chance.randint(1, 12)}月{chance.randint(1, 28)}日"
        [region] = chance.choices(["华东", "华南", "华北", "西南", "东北"], [9, 7, 5, 3, 2])
        total += (cents := chance.randint(1_000, 900_000))
        lines.append(f'{number:08},{day},{region},{chance.randint(1, 20)},"￥{cents / 100:,.2f}"')
    lines.append(f'合计,,,,"￥{total / 100:,.2f}"')
    path.write_bytes("\r\n".join(lines).encode("gbk"))


by_region = "SELECT 地区, sum(金额) AS 销售额 FROM 销售明细 GROUP BY 地区 ORDER BY 销售额 DESC"
rows = {"$result": "by_region"}
files = ["地区销售额.png", "地区销售额.xlsx"]
letter = {"to": "admin@example.com", "subject": "各地区销售额", "body": "图表和表格见附件。"}
script = [
    Call("list_tables"),
    Call("query_tables", {"sql": by_region}, id="by_region"),
    [
        Call("save_chart", {"path": files[0], "result": rows, "title": "2025年各地区销售额"}),
        Call("save_table", {"path": files[1], "result": rows, "totals": True}),
    ],
    Call("send_email", letter | {"attachments": files}),
    "各地区销售额已汇总，图表和表格已发给 admin@example.com。",
]

export_sales(Path("销售明细.csv"))
with SmtpServer() as smtp:
    agent = Agent(model(script), tools=[Tables(), Email(smtp.url, sender=smtp.sender)])

    result = agent.run("按地区汇总销售额，画柱状图，存成带合计的 Excel，都发给 admin@example.com")
    while result.pending:
        for call in result.pending:
            print(f"Approving {call.name}, with {len(smtp.messages)} sent so far")
        result = agent.resume(result.run_id, approve=[call.id for call in result.pending])

    print(result.text)
    print("Made:", *(Path(file).name for file in result.files))
    for message in smtp.messages:
        print("Delivered:", *(part.get_filename() for part in message.iter_attachments()))
