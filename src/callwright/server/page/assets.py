"""The page's files, at addresses that change whenever one of them does.

So a browser can keep them for good, and never mixes two releases' scripts or shares a tab's stream
with an older worker.
"""

from functools import cache
from hashlib import blake2b
from pathlib import Path

from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

_FOLDER = Path(__file__).with_name("static")


@cache
def edition() -> str:
    """By content, so that replicas agree."""
    digest = blake2b(digest_size=6)
    for path in sorted(filter(Path.is_file, _FOLDER.rglob("*"))):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def mount() -> Mount:
    return Mount("/static/{edition}", _Files(directory=_FOLDER))


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        # During an upgrade, a page may ask a replica of another release.
        own = scope["path_params"]["edition"] == edition()
        response.headers["Cache-Control"] = "max-age=31536000, immutable" if own else "no-store"
        response.headers["X-Content-Type-Options"] = "nosniff"
        if path.endswith((".js", ".mjs")):  # Windows may have them down as plain text.
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response
