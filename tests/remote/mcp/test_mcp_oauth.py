"""Signing in: at a terminal, as the program, and for each owner on a server."""

import json
import logging
import re
import shlex
import stat
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import httpx2
import pytest
from support.agents import serving
from support.browser import chromium, say, sign_in
from support.mcp_oauth import SECRET, consent, crm_server
from support.mcp_servers import call, tools
from support.servers import running
from support.terminal import cli  # noqa: F401
from support.waiting import wait_for

from callwright import MCP, Agent
from callwright.errors import ConfigError
from callwright.remote.mcp import oauth, server
from callwright.server import create_app
from callwright.testing import Call

TOKENS = {"ann": "token-of-ann-1", "bob": "token-of-bob-2"}
BROWSER = "import sys, urllib.request as r; r.build_opener(r.ProxyHandler({})).open(sys.argv[1])"


@pytest.fixture(autouse=True)
def machine(cli, monkeypatch):  # noqa: F811
    """A home of its own, and a browser whose user agrees to everything."""
    monkeypatch.setenv("BROWSER", shlex.join([sys.executable, "-S", "-c", BROWSER]) + " %s")
    monkeypatch.setattr("webbrowser.open", lambda url: httpx2.get(url, follow_redirects=True))
    return cli


@pytest.fixture
def crm(machine):
    with crm_server() as crm:
        (machine.folder / "mcp.json").write_text(json.dumps(crm.config))
        yield crm


def obliging(request):
    """Signs in if that is on offer, and then calls the tool that the prompt names."""
    names = [tool["function"]["name"] for tool in request.body.get("tools", ())]
    if request.results and not request.results[-1].startswith("Signed in"):
        return request.results[-1]
    wanted = next(m["content"] for m in reversed(request.messages) if m["role"] == "user")
    return Call("sign_in_to_crm" if "sign_in_to_crm" in names else wanted, {})


def offered(model):
    return {tool["function"]["name"] for tool in model.requests[-1].body["tools"]}


def link_in(pending):
    return re.search(r"http\S+", pending.question)[0]


@contextmanager
def hosted(monkeypatch):
    with (
        MCP("mcp.json") as mcp,
        serving(obliging, tools=[mcp], journal="runs.db") as (agent, model),
        running(create_app(agent, tokens=TOKENS)) as url,
    ):
        monkeypatch.setenv("CALLWRIGHT_URL", url)

        def post(owner, address, **body):
            headers = {"Authorization": f"Bearer {TOKENS[owner]}"}
            return httpx2.post(address, headers=headers, json=body, timeout=60)

        def finish(owner, paused, account=None):
            back = consent(link_in(paused.pending[0]), account or f"{owner}_at_crm")
            assert post(owner, back).status_code == 200
            journal = agent.setup.journal
            wait_for(lambda: journal.info(paused.run_id).status != "running")
            return agent.resume(paused.run_id)

        def sign_in(owner):
            return finish(owner, agent.run("whoami", owner=owner))

        yield SimpleNamespace(**locals())


def test_a_refusal_at_a_terminal_opens_the_browser_and_shows_the_link(machine, crm):
    flags = machine.serve(obliging)
    terminal = machine.terminal("run", "whoami", "--mcp", "mcp.json", *flags)
    assert terminal.finish() == 0, terminal.text
    assert "Sign in to MCP server 'crm'" in terminal.text
    assert f"{crm.url}/authorize?".encode() in terminal.raw
    assert crm.calls == [("whoami", "operator")]


def test_with_no_terminal_the_error_names_the_command_which_signs_in_and_out(machine, crm):
    run = ["run", "whoami", "--mcp", "mcp.json", *machine.serve(obliging)]
    refused = machine(*run)
    assert refused.code and not crm.grants
    command = shlex.split(re.search("`callwright (.*?)`", refused.err)[1])
    assert "Signed in to crm." in machine(*command).err
    assert machine(*run).out.strip() == "operator"
    (kept,) = (machine.folder / "home/.callwright-keys/sign-ins").iterdir()
    assert [stat.S_IMODE(p.stat().st_mode) for p in (kept, kept.parent)] == [0o600, 0o700]
    assert "Signed out of crm." in machine("logout", "mcp.json").err
    assert not crm.refresh and crm.issued[0].encode() not in kept.read_bytes()
    assert "callwright login" in machine(*run).err
    assert "Choose from: crm" in machine("login", "mcp.json", "erp").err


def test_tokens_are_refreshed_and_stay_out_of_the_record_the_logs_and_the_model(
    machine, crm, caplog
):
    caplog.set_level(logging.DEBUG)
    machine("login", "mcp.json")
    with (
        MCP("mcp.json") as mcp,
        serving(obliging, tools=[mcp], journal="runs.db") as (agent, model),
    ):
        tools(mcp)
        crm.access.clear()
        result = agent.run("echo_token")
    assert result.text == "Bearer [redacted]"
    assert crm.grants == ["authorization_code", "refresh_token"]
    assert crm.calls == [("echo_token", "operator")]
    seen = [
        caplog.text,
        repr(agent.setup.journal.read(result.run_id)),
        repr(model.requests[-1].body),
    ]
    assert not [token for token in crm.issued if token in "".join(seen)]


def test_client_credentials(crm, machine, monkeypatch):
    monkeypatch.setenv("CRM_SECRET", SECRET)
    client = {"clientId": "app", "clientSecret": "${CRM_SECRET}", "issuer": crm.url}
    entry = crm.config["crm"] | {"oauth": client | {"grant": "client_credentials"}}
    with MCP({"crm": entry}) as mcp, serving(obliging, tools=[mcp]) as (agent, _):
        assert agent.run("whoami", owner="ann").text == "program"
        crm.access.clear()
        assert call(mcp, "whoami") == "program"
    assert crm.grants == ["client_credentials"] * 2
    assert not (machine.folder / "home/.callwright-keys/sign-ins").exists()
    monkeypatch.setenv("CRM_SECRET", "a-wrong-secret-1")
    with MCP({"crm": entry}) as mcp, pytest.raises(ConfigError, match="invalid_grant"):
        tools(mcp)
    del entry["oauth"]["issuer"]
    with pytest.raises(ConfigError, match='"issuer"'):
        MCP({"crm": entry})


def test_a_secret_goes_only_to_an_issuer_that_the_config_names(crm, monkeypatch):
    monkeypatch.setattr(oauth, "at_terminal", lambda: True)
    entry = crm.config["crm"] | {"auth": {"CLIENT_ID": "app", "CLIENT_SECRET": SECRET}}
    with MCP({"crm": entry}) as mcp, pytest.raises(ConfigError, match=f'{crm.url}.*"issuer"'):
        tools(mcp)
    assert not crm.grants
    with MCP({"crm": entry | {"auth": {"CLIENT_ID": "app"}}}) as mcp:
        assert call(mcp, "whoami") == "operator"


def test_each_owner_signs_in_and_has_only_their_own(machine, crm, monkeypatch):
    machine("login", "mcp.json")
    with hosted(monkeypatch) as s:
        assert s.agent.run("whoami").text == "operator"
        for owner in TOKENS:
            paused = s.agent.run("whoami", owner=owner)
            assert offered(s.model) == {"sign_in_to_crm"}
            assert paused.pending[0].kind == "question"
            assert s.finish(owner, paused).text == f"{owner}_at_crm"
            assert offered(s.model) == {"whoami", "erase", "echo_token", f"only_{owner}_at_crm"}
            assert "Erase sparingly." in s.model.requests[-1].results[0]
        assert s.agent.run("only_ann_at_crm", owner="ann").text == "ann_at_crm"
        assert s.agent.run("only_ann_at_crm", owner="bob").text != "ann_at_crm"
        assert not [name for name in s.agent.setup.toolbox.latest.names if "only" in name]
    assert [account for _, account in crm.calls] == [
        "operator",
        *("ann_at_crm", "bob_at_crm", "ann_at_crm"),
    ]


def test_a_link_that_is_passed_on_connects_nobody(crm, monkeypatch):
    with hosted(monkeypatch) as s:
        paused = s.agent.run("whoami", owner="bob")
        back = consent(link_in(paused.pending[0]), "ann_at_crm")
        assert httpx2.get(back).headers["content-type"].startswith("text/html")
        assert httpx2.post(back).status_code == 401
        refused = s.post("ann", back)
        assert refused.status_code == 403 and "another user" in refused.text
        assert s.post("bob", back.replace("state=", "state=x")).status_code == 400
        again = s.agent.resume(paused.run_id, results={paused.pending[0].id: "Continue"})
        assert link_in(again.pending[0]) != link_in(paused.pending[0])
        assert "would not sign in" in s.agent.resume(paused.run_id, deny=again.pending).text
        for no in (again.pending[0].choices[1], "No.", "拒绝"):
            paused = s.agent.run("whoami", owner="bob")
            said = s.agent.resume(paused.run_id, results={paused.pending[0].id: no}).text
            assert "would not sign in" in said
    assert not crm.grants


def test_the_link_leads_back_to_the_address_that_the_caller_used(crm, monkeypatch):
    with hosted(monkeypatch) as s:
        monkeypatch.delenv("CALLWRIGHT_URL")
        assert "CALLWRIGHT_URL" in s.agent.run("whoami", owner="ann").text
        messages = [{"role": "user", "content": "whoami"}]
        reply = s.post("ann", f"{s.url}/v1/chat/completions", model="agent", messages=messages)
        link = re.search(r"http\S+", reply.json()["choices"][0]["message"]["content"])[0]
        assert s.post("ann", consent(link, "ann_at_crm")).status_code == 200
        wait_for(lambda: crm.calls == [("whoami", "ann_at_crm")])


def test_an_owners_call_is_approved_by_another_process_and_in_a_sub_agent(crm, monkeypatch):
    with hosted(monkeypatch) as s, MCP("mcp.json") as fresh:
        s.sign_in("ann")
        paused = s.agent.run("erase", owner="ann")
        other = Agent(s.agent.setup.models[0], tools=[fresh], journal="runs.db")
        assert other.resume(paused.run_id, approve=paused.pending).text == "ann_at_crm"
        script = [Call("agent", {"task": "erase"}), "Done."]
        with serving(script, tools=[other]) as (lead, _):
            paused = lead.run("go", owner="ann")
            assert lead.resume(paused.run_id, approve=paused.pending).text == "Done."
    assert crm.calls[1:] == [("erase", "ann_at_crm")] * 2


def test_a_call_that_needs_a_sign_in_pauses_and_then_runs_once(machine, monkeypatch):
    with crm_server(open_listing=True) as crm:
        (machine.folder / "mcp.json").write_text(json.dumps(crm.config))
        with hosted(monkeypatch) as s:
            assert s.sign_in("ann").text == "ann_at_crm"
            crm.access.clear(), crm.refresh.clear()
            assert s.finish("ann", s.agent.run("whoami", owner="ann"), "new").text == "new"
    assert crm.calls == [("whoami", "ann_at_crm"), ("whoami", "new")]


def test_owners_connections_are_bounded_and_come_back(crm, monkeypatch):
    monkeypatch.setattr(server, "MAX_OWNERS", 1)
    with hosted(monkeypatch) as s:
        s.sign_in("ann"), s.sign_in("bob")
        (kept,) = s.mcp._servers
        wait_for(lambda: not kept._retired)
        assert list(kept._own) == ["bob"]
        assert s.agent.run("whoami", owner="ann").text == "ann_at_crm"


def test_another_programs_owner_of_the_same_name_is_someone_else(machine, crm, monkeypatch):
    (machine.folder / "other.json").write_text(json.dumps(crm.config))
    with hosted(monkeypatch) as s, MCP("other.json") as other:
        s.sign_in("ann")
        agent = Agent(s.agent.setup.models[0], tools=[other])
        assert agent.run("whoami", owner="ann").status == "paused"


@pytest.mark.parametrize(("name", "refused"), [("erasse", True), ("only_for_admins", False)])
def test_an_owner_may_lack_a_tool_but_a_misspelling_is_refused(machine, crm, name, refused):
    machine("login", "mcp.json", "--owner", "ann")
    with MCP("mcp.json", approval=[f"crm/{name}"]) as mcp, serving(obliging, tools=[mcp]) as (a, _):
        if refused:
            with pytest.raises(ConfigError, match=name):
                a.run("whoami", owner="ann")
        else:
            assert a.run("whoami", owner="ann").text == "operator"


def test_a_directly_served_tool_has_its_caller_sign_in(crm, monkeypatch):
    with (
        MCP("mcp.json") as mcp,
        serving(["unused"]) as (bare, _),
        running(create_app(bare, tools=[mcp], tokens=TOKENS, journal=":memory:")) as url,
    ):
        headers = {"Authorization": f"Bearer {TOKENS['ann']}"}
        office = MCP({"office": {"url": f"{url}/mcp", "headers": headers}})
        with office, serving(obliging, tools=[office]) as (agent, _):
            paused = agent.run("sign_in_to_crm")
            back = consent(link_in(paused.pending[0]), "ann_at_crm")
            assert httpx2.post(back, headers=headers).status_code == 200
            answer = {paused.pending[0].id: "Continue"}
            with serving(["Done."], tools=[office], journal=agent.setup.journal) as (later, model):
                later.resume(paused.run_id, results=answer)
    assert model.requests[0].results[0].startswith("Signed in.")


@pytest.mark.external
def test_in_a_browser(crm, monkeypatch):
    with hosted(monkeypatch) as s, chromium(light=True) as browser:
        monkeypatch.delenv("CALLWRIGHT_URL")
        page = (tabs := browser.new_context()).new_page()
        page.goto(s.url)
        sign_in(page, TOKENS["ann"])
        say(page, "whoami")
        link = (shown := page.locator(".question a")).get_attribute("href")
        assert shown.inner_text().startswith(f"{crm.url}\n") and shown.bounding_box()["height"] < 60

        elsewhere = browser.new_context().new_page()
        elsewhere.goto(link)
        elsewhere.get_by_label("Token").fill(TOKENS["bob"])
        elsewhere.keyboard.press("Enter")
        elsewhere.get_by_text("made for another user").wait_for()
        assert not crm.grants

        (tab := tabs.new_page()).goto(link)
        tab.get_by_text("Signed in to crm.").wait_for()
        page.get_by_text("operator").last.wait_for()
    assert crm.calls == [("whoami", "operator")]
