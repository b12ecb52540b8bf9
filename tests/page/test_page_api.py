import json
import re
from pathlib import Path

import httpx2
import pytest

from callwright import ToolContext
from callwright.server import page
from callwright.testing import Call

TOKENS = {"ann": "token-of-ann", "bob": "token-of-bob"}


def client(site, owner="ann"):
    headers = {"Authorization": f"Bearer {TOKENS[owner]}"}
    return httpx2.Client(base_url=f"{site.url}/api/", headers=headers, trust_env=False, timeout=60)


def events(api, **query):
    lines = api.get("events", params=query).text.split("\n")
    return [json.loads(line[6:]) for line in lines if line.startswith("data: ")]


@pytest.fixture
def site(serve, tmp_path):
    """Ann has one run, "r", whose call made a file."""

    def report(context: ToolContext) -> str:
        (tmp_path / "report.html").write_text("<script>")
        context.made_file(tmp_path / "report.html")
        return "made"

    site = serve([Call("report"), "Done."], tools=[report], tokens=TOKENS)
    with client(site) as api:
        body = {"agent": "agent", "prompt": "Go", "conversation": "c", "run_id": "r"}
        api.post("start", json=body).raise_for_status()
        (site.made,) = (e["seq"] for e in events(api, run="r") if e["type"] == "CallFinished")
    return site


def test_another_owner_can_neither_see_nor_touch_a_run(site):
    query = {"run": "r", "seq": site.made}
    with client(site, "bob") as api:
        for path in ("events", "pending", "request", "result", "media", "file", "export"):
            refused = api.get(path, params=query)
            assert (refused.status_code, "no run 'r'" in refused.text) == (404, True), path
        for path in ("resume", "stop"):
            assert api.post(path, params=query, json={}).status_code == 404
        assert api.get("runs").json()["runs"] == []
        assert api.get("conversations").json()["conversations"] == []
        api.post("forget", params={"conversation": "c"}).raise_for_status()
    with client(site) as api:
        assert api.get("conversations").json()["conversations"] == [{"id": "c", "title": "Go"}]


def test_only_a_file_that_a_call_made_is_served_and_never_as_a_page(site, tmp_path):
    query = {"run": "r", "seq": site.made}
    with client(site) as api:
        served = api.get("file", params=query)
        assert served.text == "<script>"
        assert served.headers["content-type"] == "application/octet-stream"
        assert served.headers["content-disposition"] == "attachment"
        for wrong in ({"index": 1}, {"seq": 1}, {"seq": 999}):
            assert api.get("file", params=query | wrong).status_code == 404
        (tmp_path / "report.html").unlink()
        (tmp_path / "report.html").symlink_to(tmp_path / "journal.db")
        assert "moved or deleted" in api.get("file", params=query).text


def test_events_carry_on_after_any_seq(site):
    with client(site) as api:
        whole = events(api, run="r")[1:-1]
        assert [event["seq"] for event in whole] == list(range(1, len(whole) + 1))
        for seq in range(len(whole) + 1):
            assert events(api, run="r", seq=seq)[1:-1] == whole[seq:]
        assert api.get("events", params={"run": "r", "seq": 999}).status_code == 404


def test_bad_requests_are_refused_with_their_cause(site):
    start = {"agent": "agent", "prompt": "Go", "conversation": "c", "run_id": "new"}
    with client(site) as api:
        for response, cause in (
            (api.get("runs", params={"before": "9" * 30}), "before"),
            (api.get("file", params={"run": "r", "index": -1}), "index"),
            (api.post("start", json=start | {"prompt": " "}), "prompt is empty"),
            (api.post("start", json=start | {"files": ["notes.txt"]}), "files.0"),
            (api.post("start", json=start | {"files": [{"name": "a", "data": "?"}]}), "base64"),
            (api.post("start", content="{"), "not JSON"),
            (api.post("resume", params={"run": "r"}, json={"approve": ["x"]}), "approve"),
            (api.post("forget"), "Name the conversation"),
        ):
            assert (response.status_code, cause in response.text) == (400, True), response.text


def test_conversations_are_paged_by_last_use_and_named_by_their_first_prompt(serve):
    site = serve(lambda request: "OK")
    for number in range(52):
        site.agent.run(f"Topic {number}", conversation=str(number))
    site.agent.run("Back to this", conversation="7")
    site.agent.run("No conversation")
    with client(site) as api:
        first = api.get("conversations").json()
        second = api.get("conversations", params={"before": first["before"]}).json()
    titles = [item["title"] for item in first["conversations"] + second["conversations"]]
    assert titles == [f"Topic {n}" for n in (7, *range(51, 7, -1), *range(6, -1, -1))]
    assert second["before"] is None


def test_every_text_has_its_chinese():
    folder = Path(page.__file__).with_name("static")
    sources = {path.name: path.read_text(encoding="utf-8") for path in folder.glob("*.js")}
    entries = re.findall(r'^  "?(.+?)"?:\s+"(.+)",?$', sources.pop("chinese.js"), re.M)
    used = set(re.findall(r'\bt\(\s*"([^"]+)"', "".join(sources.values())))
    assert {english for english, _ in entries} == used
    assert all(english.count("{}") == chinese.count("{}") for english, chinese in entries)
