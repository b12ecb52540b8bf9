"""A REST API as tools, from its OpenAPI document. The read runs at once, and the write waits."""

from scripted import model
from standins.tickets import TicketServer

from callwright import Agent, OpenAPI
from callwright.testing import Call

script = [Call("listTickets", {}), Call("closeTicket", {"id": 7}), "已关闭 7 号工单。"]

with TicketServer() as desk:
    api = OpenAPI(f"{desk.url}/openapi.json", credentials={"key": desk.key})
    agent = Agent(model(script), tools=[api])
    result = agent.run("关闭已经解决的工单。")
    while result.pending:
        call = result.pending[0]
        print(f"Approving {call.name} {call.arguments}, with {len(desk.open)} open")
        result = agent.resume(result.run_id, approve=[call.id])
    print(result.text)
    print("Still open:", *desk.open)
