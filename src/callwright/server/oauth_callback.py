"""Where a browser comes back to after signing in to an MCP server.

It arrives with no access token, so it is given a page that sends the same address again, as the
user. Only the owner for whom the link was made can finish the sign-in.
"""

import base64
import hashlib
from contextlib import suppress
from typing import Any

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from callwright import background
from callwright.callers import Caller
from callwright.errors import ConfigError, NotAllowed, RunError, RunNotFound, ToolError
from callwright.events import Decided
from callwright.hosting.hosting import Hosting
from callwright.hosting.inbox import open_requests
from callwright.record.decisions import signed
from callwright.remote.mcp import MCP
from callwright.remote.mcp.returning import ROUTE, SIGNED_IN, return_address
from callwright.run.setup import agents_within
from callwright.server.access import json_response

_SCRIPT = """
const [said, form] = document.querySelectorAll("p, form");
async function finish(token) {
  const headers = token ? { Authorization: `Bearer ${token.trim()}` } : {};
  try {
    const reply = await fetch(location.href, { method: "POST", headers });
    const body = await reply.json();
    form.hidden = reply.status !== 401;
    said.textContent = form.hidden ? (body.error ?? body).message
      : "To finish, give your access token for this server. 请输入本服务器的访问令牌以完成登录。";
  } catch (error) {
    said.textContent = `${error}. Reload to try again. 请刷新重试。`;
  }
}
form.onsubmit = (event) => (event.preventDefault(), finish(form.token.value));
const page = new URL("../..", location.href).pathname;
finish(localStorage.getItem(`callwright.token ${page}`));
"""
_PAGE = f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark"><title>Sign-in 登录</title>
<main><p role="status">Signing in… 正在登录…</p>
<form hidden><label>Token 令牌 <input name="token" type="password" required></label>
<button>Finish 完成</button></form></main><script>{_SCRIPT}</script></html>"""
_DIGEST = base64.b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode()
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": f"default-src 'none'; script-src 'sha256-{_DIGEST}'; "
    "connect-src 'self'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "strict-origin",
}


def routes(host: Hosting, *others: Hosting) -> list[Route]:
    """The runs of `others` are carried on by their own callers."""

    async def callback(request: Request) -> Response:
        if request.method != "POST":
            return HTMLResponse(_PAGE, headers=_HEADERS)
        caller: Caller = request.state.caller
        # As the browser has it, whatever a proxy has made of the path.
        address = return_address().replace("{issuer_hash}", request.path_params["issuer_hash"])
        address += f"?{request.url.query}"
        about = await background.hop(_finish([host, *others], address, caller.owner))
        with suppress(RunError, RunNotFound):  # The sign-in stands, whatever became of its run.
            await _carry_on(host, about["run_id"], about["server"], caller)
        name = about["server"]
        said = f"Signed in to {name}. You can close this tab. 已登录 {name}，可以关闭此页。"
        return json_response({"message": said})

    return [Route(ROUTE, callback, methods=["GET", "POST"])]


async def _finish(hosts: list[Hosting], address: str, owner: str) -> dict[str, Any]:
    setups = (each for host in hosts for top in host.setups.values() for each in agents_within(top))
    found = (source for setup in setups for source in setup.toolbox.sources)
    sources = dict.fromkeys(each for each in found if isinstance(each, MCP))
    sign_ins = [s.sign_ins for source in sources for s in await source.servers() if s.sign_ins]
    for server in sign_ins:
        try:
            if server.are_possible() and (about := await server.finish(address, owner)):
                return about
        except ToolError as error:
            raise ConfigError(f"{error} Ask the agent for a new link.") from None
    raise NotAllowed(
        "This link was made for another user, so nothing was connected. "
        "Use only a link that the agent gave you yourself."
    )


async def _carry_on(host: Hosting, run_id: str, server: str, caller: Caller) -> None:
    info = await host.info(run_id, caller.owner)
    waiting = open_requests(await host.state(run_id)) if info.agent in host.agents else []
    own = [r for r in waiting if isinstance(r.state, dict) and r.state.get("sign_in") == server]
    if own:
        await host.decide(run_id, signed([Decided(r.id, "result", SIGNED_IN) for r in own], caller))
