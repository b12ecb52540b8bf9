"""200 turns on a small context window: the first task survives, and tokens level off."""

import re

from scripted import model

from callwright import Agent
from callwright.testing import Call


def stock_level(item: int) -> str:
    """查询一种商品的库存。"""
    return f"商品 {item} 还有 {item * 7 % 50} 件。" + "仓位正常，近七天没有异常出入库记录。" * 5


def script(request):
    last = request.messages[-1]
    if not request.tools:
        return "用户在逐件核对库存，目前没有异常。"  # The summary, which omits the code.
    if last["role"] == "tool":
        return last["content"].partition("。")[0]
    if item := re.search(r"商品 (\d+) 还有多少", last["content"]):
        return Call("stock_level", {"item": int(item[1])})
    code = re.search(r"PD-\d+", str(request.messages))
    return f"盘点编号是 {code[0]}。" if code else "我不知道。"


agent = Agent(model(script, context_window=4096), tools=[stock_level])
agent.run("我们来做年终盘点，编号 PD-2026。", conversation="stock")
tokens = [
    agent.run(f"商品 {item} 还有多少？", conversation="stock").usage.input_tokens
    for item in range(1, 201)
]
for start in range(0, 200, 50):
    print(f"turns {start + 1}-{start + 50}: {sum(tokens[start : start + 50]) // 50} tokens a turn")
print(agent.run("这次盘点的编号是什么？", conversation="stock").text)
