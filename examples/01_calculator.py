"""The whole round trip, from one bare function."""

from scripted import model

from callwright import Agent
from callwright.testing import Call


def calculator(a, b):
    """计算两个数的和。"""
    return float(a) + float(b)


script = [
    Call("calculator", {"a": 123, "b": 456}),
    lambda request: f"123加456等于{float(request.results[-1]):g}。",
]

print(Agent(model(script), tools=[calculator]).run("123加456是多少？").text)
