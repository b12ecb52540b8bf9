"""Which settings are masked, what masking costs, and keys that a function gives."""

import asyncio
import itertools
import os
from base64 import b64encode
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import SecretStr
from support.faults import play
from support.wire import output_of

from callwright import A2A, MCP, Agent, Model, redaction, tool
from callwright.errors import ConfigError, RequestError, ServiceError
from callwright.redaction import redact, register_secret
from callwright.testing import Call, Failure, Raw, ScriptedModel, ScriptedServer

URL = "http://127.0.0.1:1/v1"
MASK = "[redacted]"


@pytest.fixture(autouse=True)
def forget_secrets(monkeypatch):
    monkeypatch.setattr(redaction, "_secrets", type(redaction._secrets)())


def basic(login):
    return b64encode(login.encode()).decode()


# The login and query of the address, the headers, and the spelling that the server repeats.
CREDENTIALS = {
    "query": ("", "?v=1&key=open-sesame", {}, "open-sesame"),
    "escaped query": ("", "?access_token=open%2Bsesame%3D", {}, "open+sesame="),
    "query escaped in the echo": ("", "?apiKey=open/sesame", {}, "open%2Fsesame"),
    "function code": ("", "?code=0a1b2c3d4e5f6g7h8i", {}, "0a1b2c3d4e5f6g7h8i"),
    "cookie": ("", "", {"Cookie": "theme=dark; sid=open-sesame"}, "open-sesame"),
    "quoted cookie": ("", "", {"cookie": 'a="open-sesame"'}, "open-sesame"),
    "escaped password": ("me:open%40sesame@", "", {}, "open@sesame"),
    "login as sent": ("me:open-sesame@", "", {}, basic("me:open-sesame")),
    "token as user": ("0a1b2c3d4e5f6g7h8i@", "", {}, "0a1b2c3d4e5f6g7h8i"),
    "basic": ("", "", {"Authorization": f"Basic {basic('me:open-sesame')}"}, "open-sesame"),
    "another scheme": ("", "", {"Authorization": "Token open-sesame"}, "open-sesame"),
    "password header": ("", "", {"X-Password": "open-sesame"}, "open-sesame"),
    "any header": ("", "", {"X-Upstream": "sk-0123456789abcdefghij"}, "sk-0123456789abcdefghij"),
}


@pytest.mark.parametrize("case", CREDENTIALS)
def test_a_models_credentials_stay_out_of_errors_and_the_journal(case, tmp_path):
    login, query, headers, echo = CREDENTIALS[case]
    with ScriptedServer([Failure(400, f"bad {echo}")]) as server:
        url = server.url.replace("//", f"//{login}") + query
        agent = Agent(Model("m", base_url=url, headers=headers), journal=tmp_path / "runs.db")
        with pytest.raises(RequestError, match=r"bad \[redacted\]"):
            agent.run("Hi")
    assert not any(
        echo.encode() in file.read_bytes() for file in tmp_path.glob("runs.db*") if file.is_file()
    )


@pytest.mark.parametrize("case", CREDENTIALS)
@pytest.mark.parametrize("kind", ["mcp", "a2a"])
def test_a_remote_servers_credentials_are_masked(kind, case):
    login, query, headers, echo = CREDENTIALS[case]
    url = URL.replace("//", f"//{login}") + query
    MCP({"s": {"url": url, "headers": headers}}) if kind == "mcp" else A2A(url, headers=headers)
    assert redact(echo) == MASK


def test_a_cookie_that_is_a_preference_is_not_masked():
    Model("m", base_url=URL, headers={"Cookie": "consent=accepted; tz=Asia/Shanghai; sid=abcdefgh"})
    assert redact("accepted Asia/Shanghai abcdefgh") == f"accepted Asia/Shanghai {MASK}"


def test_a_key_among_the_options_is_masked(wire):
    options = {"extra": {"api_key": "open-sesame"}, "prompt_cache_key": "support-desk"}
    script = [Failure(400, "open-sesame support-desk")]
    played = play(script, wire, model={"options": options}, fails=RequestError)
    assert f"{MASK} support-desk" in str(played.error)


def test_a_long_key_is_masked_before_a_reply_is_cut():
    key = os.urandom(800).hex()
    played = play(
        [Raw(body=f"<p>{key}</p>")], model={"api_key": key, "retries": 0}, fails=ServiceError
    )
    assert key[:20] not in str(played.error)


def test_a_key_that_begins_with_another_is_masked_whole():
    Model("m", base_url=URL, api_key="sk-12345678")
    Model("m", base_url=URL, api_key="sk-12345678-and-more")
    assert redact("(sk-12345678-and-more)") == f"({MASK})"


SETTINGS = """
AUTH_MODE=disabled AUTH=disabled AUTH_TYPE=workload-identity AUTH_PROVIDER=keycloak-v2
AUTH_REALM=customers AUTH_GREETING=Welcome-back REQUIRE_AUTH=sometimes SESSION_NAME=support-2025
TOKEN_URL=https://login.test/oauth2/token TOKEN_STORE=keychain JWT_ALGORITHM=ECDSA-P256
API_KEY_HEADER=X-Service-Key API_KEY=not-needed SORT_KEY=created_at JIRA_PROJECT_KEY=PLATFORM
KEY_VAULT_NAME=prod-vault-01 PASSWORD_FILE=/run/secrets/db SSH_KEY=~/.ssh/id_ed25519
GOOGLE_APPLICATION_CREDENTIALS=/srv/app/account.json SESSION_TIMEOUT_MS=86400000
DATABASE=postgresql://reporting_user_2025@db/sales
"""
KEYS = """
AUTH_TOKEN=swordfish AUTH=me:swordfish PGPASSWORD=swordfish PASSWORD_ADMIN=swordfish
API_KEY_PROD=open-sesame SECRET_KEY_BASE=open-sesame AUTH_HEADER=abc123def456 JWT=a1.b2.c3.d4
AWS_SECRET_ACCESS_KEY=/JalrXUtnFEMI/K7MDENG SESSION_ID=4f1c9e77 API_KEY_BACKEND=4f1c-9e77
clientSecret=open-sesame AUTH_MODE=0a1b2c3d4e5f6a7b8c9d0e GITHUB=ghp_0123456789abcdefghijklmn
PROJECT_KEY=123e4567-e89b-12d3-a456-426614174000
"""


@pytest.mark.parametrize("entry", SETTINGS.split() + KEYS.split())
@pytest.mark.parametrize("place", ["env", "args"])
def test_a_setting_is_told_from_a_key(entry, place):
    name, value = entry.split("=")
    given = {name: value} if place == "env" else [f"--{name.replace('_', '-')}", value]
    MCP({"s": {"command": "x", place: given}})
    assert redact(value) == (MASK if entry in KEYS.split() else value)


@pytest.mark.parametrize(
    "value",
    [
        '{"Authorization": "Bearer open#sesame", "Version": "2022-06-28"}',
        "Server=2022-06-28;Password=open#sesame;",
        "postgresql://me:open#sesame@db/2022-06-28",
    ],
)
def test_a_key_inside_a_setting_is_masked(value):
    MCP({"s": {"command": "x", "env": {"CONFIG": value}}})
    assert redact("open#sesame 2022-06-28") == f"{MASK} 2022-06-28"


def test_an_approved_call_gets_a_word_that_is_also_a_servers_setting(tmp_path):
    MCP({"s": {"command": "x", "env": {"AUTH_MODE": "disabled"}}})
    modes = []

    @tool(approval=True)
    def switch(mode: str) -> None:
        modes.append(mode)

    model = ScriptedModel([Call("switch", {"mode": "disabled"}), "It is disabled."])
    agent = Agent(model, tools=[switch], journal=tmp_path / "runs.db")
    paused = agent.run("Make it disabled.")
    assert agent.resume(paused.run_id, approve=[paused.pending[0].id]).text == "It is disabled."
    assert modes == ["disabled"]


COUNTING = """
import gc, sys
from callwright import Model
from callwright.redaction import redact

def work_after(tenants):
    for tenant in tenants:
        Model("ollama:m", api_key=f"sk-tenant-{tenant:08}-abcdef")
    gc.collect()
    steps = []
    sys.setprofile(lambda *_: steps.append(1))
    redact("An ordinary sentence, of the kind that a run is full of. " * 20)
    sys.setprofile(None)
    return len(steps)

print(work_after(range(100)), work_after(range(100, 10_000)))
print(redact("sk-tenant-00000000-abcdef sk-tenant-00005000-abcdef sk-tenant-00010000-abcdef"))
"""


def test_discarded_models_add_no_work_and_their_keys_stay_masked():
    few, many, *masked = output_of(COUNTING).split()
    assert masked == [MASK, MASK, "sk-tenant-00010000-abcdef"]
    assert int(many) < 2 * int(few)


@given(
    st.lists(st.text('ab/"é', min_size=8, max_size=70), min_size=1, max_size=5),
    st.text("xy ", max_size=20),
)
def test_among_many_keys_each_is_found_wherever_it_lies(keys, filler):
    redaction._secrets = type(redaction._secrets)()
    for key in (*(f"other-key-{number}" for number in range(20)), *keys):
        register_secret(key)
    for key in keys:
        for spelling in (key, quote(key, safe="")):
            assert redact(f"{filler}{spelling}{filler}") == f"{filler}{MASK}{filler}"


@pytest.mark.parametrize("asynchronous", [False, True])
def test_a_key_function_is_asked_before_each_request(asynchronous, wire):
    keys = (f"token-{number:04}" for number in itertools.count())

    async def fetch():
        await asyncio.sleep(0)
        return next(keys)

    key = fetch if asynchronous else lambda: next(keys)
    script = [Call("now", {}), Failure(400, "bad token-0001")]
    played = play(script, wire, model={"api_key": key}, fails=RequestError)
    sent = [request.headers["Authorization"] for request in played.requests]
    assert sent == ["Bearer token-0000", "Bearer token-0001"]
    assert f"bad {MASK}" in str(played.error)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda: None, "returned NoneType"),
        (lambda: " ", "returned empty text"),
        (lambda: "a\nb", "line break"),
        (lambda: 1 / 0, "raised ZeroDivisionError"),
        (lambda scope: "key", "must take no arguments"),
    ],
)
def test_a_key_function_that_fails_is_named(function, message):
    played = play([], model={"api_key": function}, fails=ConfigError)
    assert message in str(played.error) and not played.requests


@pytest.mark.parametrize(
    ("kind", "setting", "value"),
    [
        *[(Model, "api_key", value) for value in (7, b"open-sesame", SecretStr("open-sesame"))],
        *[(Model, "headers", value) for value in (["open-sesame"], dict)],
        (Model, "base_url", URL.encode()),
        (Model, "options", "open-sesame"),
        (A2A, "token", lambda: "open-sesame"),
        (A2A, "headers", {"X-Key": lambda: "open-sesame"}),
    ],
)
def test_a_setting_of_the_wrong_type_is_named_and_not_shown(kind, setting, value):
    with pytest.raises(ConfigError, match=f"{setting}=") as caught:
        kind("ollama:m" if kind is Model else URL, **{setting: value})
    assert "open-sesame" not in str(caught.value)
