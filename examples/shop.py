"""An invented shop's order API and PDF API, for the order reports."""

from typing import Annotated

from pydantic import Field

from callwright import ToolError, tool
from callwright.toolkit import Pdf

CUSTOMERS = ("华北贸易", "江南纺织", "岭南食品", "西部能源", "东海物流")
PRODUCTS = ("保温杯", "机械键盘", "羽绒服", "龙井茶", "台灯", "登山包", "电饭煲")


class Shop:
    def __init__(self, orders, workspace):
        self._orders = [
            {
                "id": f"SO-{number:05}",
                "customer": CUSTOMERS[number % 5],
                "product": PRODUCTS[number % 7],
                "amount": number * 37 % 900 + 100,
                "status": "已发货" if number % 3 else "未发货",
            }
            for number in range(1, orders + 1)
        ]
        self._signed_in = False
        self._rows = []
        self._pdf = Pdf(workspace=workspace)

    @tool(repeatable=True)
    def sign_in(self) -> str:
        """登录订单系统。"""
        self._signed_in = True
        return "已登录"

    @tool(repeatable=True)
    def list_orders(self) -> dict:
        """列出全部订单：{"orders": [{id, status, …}]}，status 是“已发货”或“未发货”。"""
        if not self._signed_in:
            raise ToolError("401 Unauthorized: 请先登录。")
        return {"orders": self._orders}

    @tool
    def add_to_pdf(self, orders: Annotated[list[dict], Field(max_length=20)]) -> int:
        """把订单加入 PDF，每次最多 20 条。"""
        self._rows += ["| {id} | {customer} | {product} | {amount} |".format(**o) for o in orders]
        return len(orders)

    @tool
    def close_pdf(self) -> str:
        """写出 PDF，返回文件名。"""
        head = ["# 未发货订单", "", "| 订单号 | 客户 | 商品 | 金额 |", "|---|---|---|--:|"]
        self._pdf.make_pdf("未发货订单.pdf", "\n".join([*head, *sorted(self._rows)]))
        return "未发货订单.pdf"
