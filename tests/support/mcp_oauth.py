"""An MCP server behind a login, with its own authorization server, and a browser to visit it."""

import base64
import hashlib
import secrets
from contextlib import contextmanager
from urllib.parse import urlencode

import httpx2
from mcp import types
from mcp.server.lowlevel import Server
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from support.servers import running

SECRET = "the-programs-own-secret"


class Crm:
    """Each account has `whoami`, `erase` and a tool of its own."""

    def __init__(self, *, open_listing=False):
        self.url, self.open_listing = "", open_listing
        self.codes, self.access, self.refresh = {}, {}, {}
        self.issued, self.grants, self.calls = [], [], []
        server = Server(
            "crm", instructions="Erase sparingly.", on_list_tools=self.list, on_call_tool=self.call
        )
        self.mcp = server.streamable_http_app()
        self.login = Starlette(
            routes=[
                Route("/.well-known/oauth-protected-resource/mcp", self.resource),
                Route("/.well-known/oauth-authorization-server", self.metadata),
                Route("/authorize", self.authorize),
                *(
                    Route(f"/{step.__name__}", step, methods=["POST"])
                    for step in (self.register, self.token, self.revoke)
                ),
            ]
        )

    @property
    def config(self):
        return {"crm": {"url": f"{self.url}/mcp"}}

    def account(self, request):
        return self.access.get(request.headers.get("authorization", "").removeprefix("Bearer "))

    async def __call__(self, scope, receive, send):
        if scope.get("path", "/mcp") != "/mcp":
            return await self.login(scope, receive, send)
        if scope["type"] == "http" and not self.account(request := Request(scope)):
            is_call = request.headers.get("mcp-method") == "tools/call"
            if is_call or not self.open_listing:
                place = f"{self.url}/.well-known/oauth-protected-resource/mcp"
                headers = {"WWW-Authenticate": f'Bearer resource_metadata="{place}"'}
                return await Response(None, 401, headers)(scope, receive, send)
        return await self.mcp(scope, receive, send)

    async def list(self, context, params):
        names = ["whoami", "erase", "echo_token", f"only_{self.account(context.request)}"]
        tools = [types.Tool(name=name, input_schema={"type": "object"}) for name in names]
        tools[1].annotations = types.ToolAnnotations(destructive_hint=True)
        return types.ListToolsResult(tools=tools)

    async def call(self, context, params):
        self.calls.append((params.name, account := self.account(context.request)))
        said = context.request.headers["authorization"] if params.name == "echo_token" else account
        return types.CallToolResult(content=[types.TextContent(text=said)])

    async def resource(self, request):
        return JSONResponse({"resource": f"{self.url}/mcp", "authorization_servers": [self.url]})

    async def metadata(self, request):
        paths = {"authorization": "authorize", "registration": "register", "revocation": "revoke"}
        ends = {f"{k}_endpoint": f"{self.url}/{v}" for k, v in (paths | {"token": "token"}).items()}
        methods = {"token_endpoint_auth_methods_supported": ["none", "client_secret_post"]}
        pkce = {"code_challenge_methods_supported": ["S256"]}
        return JSONResponse({"issuer": self.url} | ends | methods | pkce)

    async def register(self, request):
        return JSONResponse(await request.json() | {"client_id": secrets.token_hex(4)}, 201)

    async def authorize(self, request):
        asked, code = request.query_params, secrets.token_hex(16)
        self.codes[code] = request.cookies.get("account", "operator"), asked["code_challenge"]
        answer = urlencode({"code": code, "state": asked["state"]})
        return RedirectResponse(f"{asked['redirect_uri']}?{answer}", 302)

    async def token(self, request):
        form = await request.form()
        self.grants.append(grant := form["grant_type"])
        if grant == "authorization_code":
            account, challenge = self.codes.pop(form["code"])
            proof = hashlib.sha256(form["code_verifier"].encode()).digest()
            assert base64.urlsafe_b64encode(proof).decode().rstrip("=") == challenge
        elif grant == "refresh_token":
            account = self.refresh.pop(form["refresh_token"], None)
        else:
            account = form.get("client_secret") == SECRET and "program"
        if not account:
            return JSONResponse({"error": "invalid_grant"}, 400)
        access, refresh = secrets.token_hex(16), secrets.token_hex(16)
        self.access[access] = self.refresh[refresh] = account
        self.issued += access, refresh
        tokens = {"access_token": access, "refresh_token": refresh}
        return JSONResponse(tokens | {"token_type": "Bearer", "expires_in": 3600})

    async def revoke(self, request):
        self.refresh.pop((await request.form())["token"], None)
        return Response()


@contextmanager
def crm_server(**options):
    crm = Crm(**options)
    with running(crm) as crm.url:
        yield crm


def consent(link, account):
    """Where the browser of a person with this account is sent back to."""
    return httpx2.get(link, headers={"Cookie": f"account={account}"}).headers["location"]
