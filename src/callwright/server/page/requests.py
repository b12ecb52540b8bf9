"""How the page's routes read a request and answer it.

Ids go in the query, since they may hold any printable character.
"""

from collections.abc import Sequence
from typing import Any, TypeVar

from pydantic import BaseModel, Field, ValidationError
from starlette.requests import Request

from callwright.errors import ConfigError, RunNotFound
from callwright.hosting.hosting import Hosting
from callwright.journal import RunInfo
from callwright.server import access

Json = dict[str, Any]
Shape = TypeVar("Shape", bound=BaseModel)
Item = TypeVar("Item")

HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


class Query(BaseModel):
    run: str = ""
    seq: int = Field(0, ge=0, lt=2**62)
    index: int = Field(0, ge=0)


def query_of(request: Request) -> Query:
    return read(Query, dict(request.query_params))


async def body_of(request: Request, shape: type[Shape]) -> Shape:
    return read(shape, await access.read_json(request))


async def run_of(host: Hosting, request: Request) -> RunInfo:
    return await host.info(query_of(request).run, request.state.owner)


def read(shape: type[Shape], data: Json) -> Shape:
    try:
        return shape.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        refusal = ConfigError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}.")
        raise refusal.coded("bad_request") from None


def pick(items: Sequence[Item], index: int) -> Item:
    if index >= len(items):
        raise RunNotFound("The run has no such event or file.")
    return items[index]
