"""The web page: its files, and the API that they call."""

import os
from pathlib import Path
from typing import Any

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from callwright.server.hub import Hub
from callwright.server.page import api
from callwright.server.page.look import Look

_FOLDER = Path(__file__).parent
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
    "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types dompurify worker"
)
_HEADERS = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-cache"}


def routes(hub: Hub, look: Look) -> list[BaseRoute]:
    html = (_FOLDER / "index.html").read_text(encoding="utf-8")
    headers = _HEADERS | {
        "Content-Security-Policy": _POLICY,
        "Referrer-Policy": "same-origin",
        "X-DNS-Prefetch-Control": "off",
    }

    async def index(request: Request) -> Response:
        return HTMLResponse(html, headers=headers)

    return [
        Route("/", index),
        Mount("/static", _Files(directory=_FOLDER / "static")),
        *api.routes(hub, look),
    ]


class _Files(StaticFiles):
    def file_response(
        self, full_path: str | os.PathLike[str], *args: Any, **kwargs: Any
    ) -> Response:
        response = super().file_response(full_path, *args, **kwargs)
        response.headers.update(_HEADERS)
        if Path(full_path).suffix in (".js", ".mjs"):  # Windows may have them down as plain text.
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response
