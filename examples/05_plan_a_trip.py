"""A plan whose later step uses an earlier result, and a new plan when the hotel is full."""

from scripted import model

from callwright import Agent, ToolError, tool
from callwright.events import CallStarted, PlanMade, PlanProgress, RunEnded
from callwright.testing import Call
from callwright.toolkit import Clock


@tool(repeatable=True)
def find_flights(origin: str, destination: str, day: str) -> list[dict]:
    """查询某天的航班。day 可以是日期，也可以是“明天”。"""
    return [{"flight": "CA1501", "departs": "08:30", "arrival_airport": "虹桥机场"}]


@tool(repeatable=True)
def find_hotels(near: str) -> list[str]:
    """查询某地附近的酒店。"""
    return [f"{near}云舍酒店", f"{near}星河酒店"]


def book_hotel(name: str) -> str:
    """预订酒店。"""
    if "云舍" in name:
        raise ToolError(f"{name}已满房。")
    return f"已预订{name}"


def step(id, tool, **arguments):
    return {"id": id, "tool": tool, "arguments": arguments}


first_plan = [
    step("flights", "find_flights", origin="北京", destination="上海", day="明天"),
    step("hotels", "find_hotels", near="{{flights[0].arrival_airport}}"),
    step("booking", "book_hotel", name="{{hotels[0]}}"),
]
script = [
    Call("run_plan", {"steps": first_plan}),
    Call("run_plan", {"steps": [step("again", "book_hotel", name="{{hotels[1]}}")]}),
    lambda request: f"明天可乘 CA1501；{request.results[-1].rpartition(' ')[2]}。",
]

tools = [Clock(), find_flights, find_hotels, book_hotel]
agent = Agent(model(script), tools=tools, strategy="plan")
for event in agent.stream("查一下明天北京到上海的航班，再订一家到达机场附近的酒店"):
    match event:
        case PlanMade():
            print("plan:", ", ".join(step["id"] for step in event.steps))
        case CallStarted() if event.name != "run_plan":
            print(f"  {event.name}({event.arguments})")
        case PlanProgress() if event.status != "running":
            print(f"  {event.step}: {event.status}")
        case RunEnded():
            print(event.result.text)
