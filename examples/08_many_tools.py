"""Of several hundred tools the model sees a handful, and it can ask for more."""

from itertools import product

from scripted import model

from callwright import Agent, tool
from callwright.events import CallFinished, RunEnded, ToolsOffered
from callwright.testing import Call

ACTIONS = {"get": "查询", "create": "新建", "cancel": "取消", "export": "导出", "audit": "审核"}
AREAS = {"sales": "销售", "purchase": "采购", "store": "门店", "depot": "仓库", "plant": "工厂"}
AREAS |= {"agency": "代理商", "online": "电商", "overseas": "海外"}
THINGS = {"order": "订单", "invoice": "发票", "refund": "退款", "contract": "合同", "quote": "报价"}
THINGS |= {"parcel": "快递", "budget": "预算", "ticket": "工单"}


def business_tool(action, area, thing):
    about = f"{ACTIONS[action]}{AREAS[area]}{THINGS[thing]}"

    def act(number: str) -> str:
        return f"已{about} {number}" + (
            "：包裹 SF1024 已发出" if thing == "order" else "：明天送达"
        )

    return tool(act, name=f"{action}_{area}_{thing}", description=about)


tools = [business_tool(*names) for names in product(ACTIONS, AREAS, THINGS)]
script = [
    Call("get_online_order", {"number": "A17"}),
    Call("find_tools", {"query": "查询仓库快递"}),
    Call("get_depot_parcel", {"number": "SF1024"}),
    lambda request: request.results[-1],
]

for event in Agent(model(script), tools=tools).stream("查询电商订单 A17，看看什么时候能到"):
    match event:
        case ToolsOffered():
            print(f"offered {len(event.names)} of {len(tools)}:", *event.names)
        case CallFinished():
            print(f"{event.name}: {event.outcome}")
        case RunEnded():
            print(event.result.text)
