"""A help desk's REST API, which serves its own OpenAPI document."""

from aiohttp import web

from .loopback import HttpServer

DOCUMENT = {
    "openapi": "3.0.3",
    "info": {"title": "Tickets", "version": "1"},
    "security": [{"key": []}],
    "components": {"securitySchemes": {"key": {"type": "apiKey", "in": "header", "name": "X-Key"}}},
    "paths": {
        "/tickets": {"get": {"operationId": "listTickets", "summary": "List the open tickets."}},
        "/tickets/{id}/close": {
            "post": {
                "operationId": "closeTicket",
                "summary": "Close a ticket.",
                "parameters": [{"name": "id", "in": "path", "schema": {"type": "integer"}}],
            }
        },
    },
}


class TicketServer(HttpServer):
    key = "tickets-standin-key"

    def __init__(self):
        super().__init__({"/openapi.json": DOCUMENT})
        self.open = {7: "打印机已经修好了", 8: "无法登录邮箱"}

    def answer(self, request):
        if request.path in self.pages:
            return self.pages[request.path]
        if request.headers.get("X-Key") != self.key:
            return web.Response(status=401)
        match request.path.split("/"):
            case ["", "tickets"]:
                return {"tickets": [{"id": id_, "title": text} for id_, text in self.open.items()]}
            case ["", "tickets", id_, "close"] if self.open.pop(int(id_), None):
                return web.Response(status=204)
        return web.Response(status=404)
