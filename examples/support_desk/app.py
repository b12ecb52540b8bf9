"""The desk's own routes, and Callwright's page and protocols under /ai. They share their runs."""

from collections.abc import AsyncIterable
from typing import Annotated

from fastapi import Depends, FastAPI, Header, HTTPException, Request
from fastapi.responses import JSONResponse
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic import BaseModel
from support_desk import sign_in
from support_desk.agents import desk
from support_desk.orders import open_shop
from support_desk.sign_in import SignedIn

from callwright import Host, Pending, errors, events
from callwright.server import create_app

# The first that fits. Any other error is ours, and its words are for the log.
STATUSES = {
    errors.Overloaded: 429,
    errors.RunNotFound: 404,
    errors.NotAllowed: 403,
    errors.RunError: 409,
    errors.ConfigError: 400,
}

open_shop()
host = Host(desk, journal="runs.db")
ai = create_app(host, authenticate=sign_in.authenticate)
app = FastAPI(title="Support desk", lifespan=ai.lifespan)  # It opens and closes the host.
app.include_router(sign_in.router)
app.mount("/ai", ai)


class Text(BaseModel):
    text: str


class Decision(BaseModel):
    approve: bool
    reason: str = ""


@app.exception_handler(errors.CallwrightError)
def refuse(request: Request, error: errors.CallwrightError) -> JSONResponse:
    for kind, status in STATUSES.items():
        if isinstance(error, kind):
            return JSONResponse({"detail": str(error)}, status)
    raise error


@app.post("/conversations/{conversation}/messages", status_code=202)
async def send(conversation: str, message: Text, user: SignedIn) -> dict:
    """Always a new run. It does not answer a question that an earlier one waits with."""
    return {"run_id": await host.start(message.text, owner=user.owner, conversation=conversation)}


def own_run(run_id: str, user: SignedIn) -> None:
    """`follow` checks the owner too, but by then the stream has sent its 200."""
    host.runs.get(run_id, owner=user.owner)


@app.get("/runs/{run_id}", response_class=EventSourceResponse, dependencies=[Depends(own_run)])
async def stream(
    run_id: str, user: SignedIn, last_event_id: Annotated[int, Header(ge=0, lt=2**31)] = 0
) -> AsyncIterable[ServerSentEvent]:
    """Until the run pauses or ends. Come back with Last-Event-ID, or get its past pauses again."""
    async for event in host.follow(run_id, owner=user.owner, after=last_event_id):
        # Only these, since other events hold instructions and tools' results.
        match event:
            case events.TextDelta():
                yield ServerSentEvent(event="text", data=event.text)
            case events.Retrying():
                yield ServerSentEvent(event="discard", data="", id=str(event.seq))
            case events.CallStarted():
                yield ServerSentEvent(event="call", data=event.name, id=str(event.seq))
            case events.RunFailed():
                yield ServerSentEvent(event="failed", data="Try again later.", id=str(event.seq))
            case events.RunEnded(result=result):
                data = {"agent": result.agent, "text": result.text}
                data["waiting"] = [shown(call) for call in result.pending]
                yield ServerSentEvent(event=result.status, data=data, id=str(event.seq))


@app.post("/runs/{run_id}/answers/{call_id}", status_code=204)
async def answer(run_id: str, call_id: str, answer: Text, user: SignedIn) -> None:
    await host.decide(run_id, results={call_id: answer.text}, by=user.owner)


@app.get("/inbox")
async def inbox(user: SignedIn) -> list[dict]:
    return [shown(call) for call in await host.inbox(user.owner, user.roles)]


@app.post("/runs/{run_id}/decisions/{call_id}", status_code=204)
async def decide(run_id: str, call_id: str, decision: Decision, user: SignedIn) -> None:
    verdict = {"approve": [call_id]} if decision.approve else {"deny": {call_id: decision.reason}}
    await host.decide(run_id, **verdict, by=user.owner, roles=user.roles)


@app.get("/costs")
def costs(user: SignedIn) -> dict[str, float | None]:
    """Not async, since `host.runs` blocks."""
    if "manager" not in user.roles:
        raise HTTPException(403, "This is for managers.")
    return {owner: usage.cost for owner, usage in host.runs.usage(by="owner").items()}


def shown(call: Pending) -> dict:
    fields = ("run_id", "id", "owner", "kind", "name", "arguments", "note")
    return {name: getattr(call, name) for name in fields} | {"sources": [*map(str, call.sources)]}
