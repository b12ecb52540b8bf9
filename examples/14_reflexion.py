"""A checker rejects the first attempt, and the second uses its lesson."""

from scripted import model

from callwright import Agent, Reflexion
from callwright.events import Noted, RunEnded


def check(slogan: str) -> str | None:
    if len(slogan) > 12:
        return f"广告语有 {len(slogan)} 个字，不能超过 12 个字。"
    return None


def script(request):
    told = "不能超过 12 个字" in request.messages[-1]["content"]
    return "一杯龙井，半日春光" if told else "来自西湖畔的明前龙井，每一口都是江南春天的味道"


for event in Agent(model(script), strategy=Reflexion(check)).stream("给龙井茶写一句广告语"):
    if isinstance(event, Noted):
        print(event.text)
    elif isinstance(event, RunEnded):
        print(f"{event.result.status}: {event.result.text}")
