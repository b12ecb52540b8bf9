"""What the page calls. It ships with the page and is no public interface."""

from collections.abc import Awaitable, Callable

from sse_starlette import EventSourceResponse
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from callwright.errors import RunError
from callwright.hosting.hosting import Hosting
from callwright.server import access
from callwright.server.page import problems
from callwright.server.page.appearance import Appearance
from callwright.server.page.conversations import Conversations, id_prefix
from callwright.server.page.deciding import Deciding
from callwright.server.page.downloads import Downloads
from callwright.server.page.feed import Changes, Feed, Watches
from callwright.server.page.passages import Passages
from callwright.server.page.remembered import Remembered
from callwright.server.page.requests import HEADERS, Json, body_of
from callwright.server.page.views import Views

# It returns a response, or data to send as JSON, or None if it has nothing to say.
Handler = Callable[[Request], Awaitable[object]]

# The page takes three missed beats for a lost connection.
_HEARTBEAT_SECONDS = 10
# A cookie can change under an open tab. So a request says whom its tab was drawn for, and the
# stream whom it is for, each by their id prefix.
_USER = "X-Page-User"


def routes(host: Hosting, appearance: Appearance) -> list[BaseRoute]:
    changes = Changes()
    chats, files = Conversations(host, changes.announce), Downloads(host, appearance)
    deciding, cited, remembered = Deciding(host), Passages(host), Remembered(host)
    feed = Feed(host, Views(host, chats, remembered), cited, changes)

    async def site(request: Request) -> Json:
        agents = [{"name": a.name, "description": a.description} for a in host.agents.values()]
        who = {"owner": (owner := request.state.owner), "id_prefix": id_prefix(owner)}
        return {"agents": agents, "appearance": appearance.for_page(), **who}

    async def watch(request: Request) -> Response:
        watches = await body_of(request, Watches)
        stream = feed.stream(request.state.caller, request.state.identify, watches)
        headers = HEADERS | {_USER: id_prefix(request.state.owner)}
        return EventSourceResponse(stream, headers=headers, ping=_HEARTBEAT_SECONDS, sep="\n")

    def route(method: str, handler: Handler, *, acts: bool = False) -> Route:
        async def endpoint(request: Request) -> Response:
            try:
                _check_user(request)
                given = await handler(request)
                if isinstance(given, Response):
                    return given
                return access.json_response({} if given is None else given, 200, HEADERS)
            except Exception as error:
                problem = {"error": problems.describe(error)}
                return access.json_response(problem, access.status_of(error), HEADERS)
            finally:
                if acts:
                    changes.announce(request.state.owner)

        return Route(f"/api/{handler.__name__}", endpoint, methods=[method])

    parts = files.asset, files.request, files.export, files.result, files.media, files.file
    actions = chats.start, chats.withdraw, chats.stop, chats.retry, chats.rename, chats.forget
    return [
        route("POST", watch),
        *(route("GET", handler) for handler in (site, deciding.form, cited.passages, *parts)),
        *(route("POST", handler, acts=True) for handler in (*actions, deciding.decide)),
        route("POST", remembered.forget_memory, acts=True),
    ]


def _check_user(request: Request) -> None:
    if request.headers.get(_USER) not in (None, id_prefix(request.state.owner)):
        raise RunError("This tab was opened by another user. Reload it.").coded("other_user")
