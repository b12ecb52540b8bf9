import re
from contextlib import closing
from pathlib import Path

import httpx2
import pytest
from support import page_api
from support.owners import TOKENS
from support.page_api import token

from callwright import ToolContext
from callwright.server import page
from callwright.server.page.conversations import id_prefix
from callwright.testing import Call, Failure

# What the server makes of the id "r" when Ann sends it.
RUN = id_prefix("ann") + "r"


def client(site, owner="ann"):
    url = f"{site.url}/api/"
    return httpx2.Client(base_url=url, headers=token(owner), trust_env=False, timeout=60)


def events(site, after=0, owner="ann"):
    return list(page_api.events(site.url, RUN, after, token(owner)))[1:]


def look(site, view, owner="ann", **details):
    return page_api.look(site.url, view, token(owner), **details)


@pytest.fixture
def site(serve, tmp_path):
    """Ann has one run, whose call made a file."""

    def report(context: ToolContext) -> str:
        (tmp_path / "report.html").write_text("<script>")
        context.made_file(tmp_path / "report.html")
        return "made"

    site = serve([Call("report"), "Done."], tools=[report], tokens=TOKENS)
    with client(site) as api:
        body = {"agent": "agent", "prompt": "Go", "conversation": "c", "run_id": "r"}
        api.post("start", json=body).raise_for_status()
        (site.made,) = (e["seq"] for e in events(site) if e["type"] == "CallFinished")
    return site


def test_another_owner_can_neither_see_nor_touch_a_run(site):
    query = {"run": RUN, "seq": site.made}
    with client(site, "bo") as api:
        for path in ("request", "result", "media", "file", "export"):
            refused = api.get(path, params=query)
            assert (refused.status_code, f"no run '{RUN}'" in refused.text) == (404, True), path
        for path in ("decide", "retry", "stop"):
            assert api.post(path, params=query, json={}).status_code == 404
        assert api.post("rename", json={"conversation": "c", "name": "Mine"}).status_code == 404
        assert api.post("withdraw", json={"conversation": "c", "run_id": RUN}).is_success
        api.post("forget", json={"conversation": "c"}).raise_for_status()
    for attempt in (lambda: events(site, owner="bo"), lambda: look(site, "run", "bo", id=RUN)):
        with pytest.raises(page_api.Refusal, match=f"no run '{RUN}'"):
            attempt()
    for view in ("runs", "chat", "approvals"):
        assert look(site, view, "bo", id="c")["runs"] == []
    assert look(site, "conversations", "bo")["conversations"] == []
    assert [each["title"] for each in look(site, "conversations")["conversations"]] == ["Go"]


def test_only_a_file_that_a_call_made_is_served_and_never_as_a_page(site, tmp_path):
    query = {"run": RUN, "seq": site.made}
    with client(site) as api:
        served = api.get("file", params=query)
        assert served.text == "<script>"
        assert served.headers["content-type"] == "application/octet-stream"
        assert served.headers["content-disposition"] == "attachment"
        for wrong in ({"index": 1}, {"seq": 1}, {"seq": 999}):
            assert api.get("file", params=query | wrong).status_code == 404
        (tmp_path / "report.html").unlink()
        (tmp_path / "report.html").symlink_to(tmp_path / "journal.db")
        assert api.get("file", params=query).text == "<script>"


def test_events_carry_on_after_any_seq(site):
    whole = events(site)
    assert [event["seq"] for event in whole] == list(range(1, len(whole) + 1))
    for seq in range(len(whole) + 1):
        assert events(site, seq) == whole[seq:]
    with pytest.raises(page_api.Refusal):
        events(site, 999)


def test_bad_requests_are_refused_with_their_cause(site):
    start = {"agent": "agent", "prompt": "Go", "conversation": "c", "run_id": "new"}
    with client(site) as api:
        for response, cause in (
            (api.get("file", params={"run": RUN, "index": -1}), "index"),
            (api.post("start", json=start | {"prompt": " "}), "prompt is empty"),
            (api.post("start", json=start | {"files": ["notes.txt"]}), "files.0"),
            (api.post("start", json=start | {"files": [{"name": "a", "data": "?"}]}), "base64"),
            (api.post("start", content="{"), "not JSON"),
            (api.post("decide", params={"run": RUN}, json={"approve": ["x"]}), "approve"),
            (api.post("forget", json={"conversation": ""}), "conversation"),
        ):
            assert (response.status_code, cause in response.text) == (400, True), response.text


def test_a_bad_view_is_refused_alone(site):
    views = {"good": {"view": "badge"}, "bad": {"view": "runs", "before": 2**64}}
    with closing(page_api.messages(site.url, {"views": views}, token("ann"))) as stream:
        assert next(stream)["value"]["count"] == 0
        with pytest.raises(page_api.Refusal, match="before"):
            next(stream)


def test_conversations_are_paged_by_last_use_and_named_by_their_first_prompt(serve):
    site = serve(lambda request: "OK")
    for number in range(52):
        site.agent.run(f"Topic {number}", conversation=str(number))
    site.agent.run("Back to this", conversation="7")
    site.agent.run("No conversation")
    first, whole = (page_api.look(site.url, "conversations", limit=limit) for limit in (50, 100))
    titles = [item["title"] for item in whole["conversations"]]
    assert titles == [f"Topic {n}" for n in (7, *range(51, 7, -1), *range(6, -1, -1))]
    assert first == {"conversations": whole["conversations"][:50], "more": True}
    assert not whole["more"]


def test_a_send_that_was_stopped_on_its_way_never_runs_and_a_later_one_does(serve):
    site = serve(["Done."], tokens=TOKENS)
    send = {"conversation": "c", "run_id": "r", "attempt": "1"}
    message = {"agent": "agent", "prompt": "Go", **send}
    with client(site) as api:
        api.post("withdraw", json=send).raise_for_status()
        assert api.post("start", json=message).json()["error"]["code"] == "withdrawn"
        assert look(site, "runs")["runs"] == []
        api.post("start", json=message | {"attempt": "2"}).raise_for_status()
    assert events(site)[-1]["text"] == "Done."


def test_a_resend_neither_tries_a_failed_turn_again_nor_replaces_it(serve):
    site = serve([Failure(401, "No."), "Unwanted."], tokens=TOKENS)
    message = {"agent": "agent", "prompt": "Go", "conversation": "c", "run_id": "r"}
    with client(site) as api:
        api.post("start", json=message).raise_for_status()
        failed = events(site)
        api.post("start", json=message).raise_for_status()
        changed = api.post("start", json=message | {"prompt": "Stay"})
    assert changed.json()["error"]["code"] == "sent_before"
    assert failed[-1]["type"] == "RunFailed" and events(site) == failed


def test_only_this_releases_files_may_be_kept_for_good(site):
    with httpx2.Client(base_url=site.url, trust_env=False) as http:
        (script,) = re.findall(r'src="(static/\w+/main.js)"', http.get("/").text)
        own, other = http.get(script), http.get("static/another/main.js")
    assert "immutable" in own.headers["cache-control"]
    assert (other.text, other.headers["cache-control"]) == (own.text, "no-store")


def test_every_text_has_its_chinese():
    folder = Path(page.__file__).with_name("static")
    sources = {path.name: path.read_text(encoding="utf-8") for path in folder.glob("*.js")}
    entries = re.findall(r'^  "?(.+?)"?:\s+"(.+)",?$', sources.pop("chinese.js"), re.M)
    used = set(re.findall(r'\bt\(\s*"([^"]+)"', "".join(sources.values())))
    assert {english for english, _ in entries} == used
    assert all(english.count("{}") == chinese.count("{}") for english, chinese in entries)
