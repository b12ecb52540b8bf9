"""A cheap, a flagship and a vision model each get the question that suits them.

CALLWRIGHT_FLAGSHIP_MODEL and CALLWRIGHT_VISION_MODEL name the other two.
"""

from io import BytesIO

from PIL import Image
from scripted import model

from callwright import Agent, Price, Router
from callwright.events import Routed, RunEnded

router = Router(
    cheap=model(["北京。"], name="cheap", price=Price(0.2, 2)),
    flagship=model(
        ["假设它等于既约分数 p/q，则 p、q 都是偶数，矛盾。"],
        "CALLWRIGHT_FLAGSHIP_MODEL",
        name="flagship",
        price=Price(6, 24),
    ),
    vision=model(["红色。"], "CALLWRIGHT_VISION_MODEL", name="vision", price=Price(1, 10)),
)
photo = BytesIO()
Image.new("RGB", (64, 64), "red").save(photo, "PNG")

agent = Agent(router)
for question, files in [
    ("中国的首都是哪里？", []),
    ("证明根号 2 是无理数。", []),
    ("这张照片是什么颜色？", [photo.getvalue()]),
]:
    for event in agent.stream(question, files=files):
        if isinstance(event, Routed):
            print(f"{question} → {event.model}, since {event.reason}")
        elif isinstance(event, RunEnded):
            costs = {name: f"{u.cost:.6f}" for name, u in event.result.usage_by_model.items()}
            print(f"  {event.result.text} {costs}")
