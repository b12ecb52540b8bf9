"""The web page: its files, and the API that they call."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Route

from callwright.hosting.hosting import Hosting
from callwright.server.page import api, assets
from callwright.server.page.appearance import Appearance

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
    "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types dompurify worker"
)
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": _POLICY,
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}


def routes(host: Hosting, appearance: Appearance) -> list[BaseRoute]:
    html = Path(__file__).with_name("index.html").read_text(encoding="utf-8")

    async def index(request: Request) -> Response:
        return HTMLResponse(
            html.replace("static/", f"static/{assets.edition()}/"), headers=_HEADERS
        )

    return [Route("/", index), assets.mount(), *api.routes(host, appearance)]
