"""An answer's sources and the list of memories, as the page's API gives them."""

from functools import partial

import httpx2
import pytest
from support import page_api
from support.owners import TOKENS
from support.page_api import token
from support.servers import running

from callwright import Agent, Hooks, Knowledge, Memory
from callwright.capabilities.memory.memories import Memories
from callwright.errors import ToolError
from callwright.record.citations import listing
from callwright.result import Passage
from callwright.server import create_app
from callwright.testing import Call, ScriptedModel

HOTEL = "A hotel may cost 500 yuan a night."


def send(url, method, path, owner="ann", headers=None, **options):
    headers = (token(owner) if owner else {}) | (headers or {})
    return httpx2.request(method, f"{url}/api/{path}", headers=headers, trust_env=False, **options)


def cited(url, run):
    *_, end = page_api.events(url, run, headers=token("ann"))
    return end.get("cited")


def texts(url, run, file, page=None):
    query = {"run": run, "file": file} | ({"page": page} if page else {})
    found = send(url, "GET", "passages", params=query).raise_for_status().json()
    return [each["text"] for each in found["passages"]]


def search_shelf(file: str, page: int, text: str) -> str:
    return listing([Passage(file, page, text)])


def found(file, page, text):
    return Call("search_shelf", {"file": file, "page": page, "text": text})


def shelf(script, folder, **options):
    options = {"tools": [search_shelf], "provenance": False, **options}
    return Agent(ScriptedModel(script), journal=folder / "journal.db", **options)


def turn(agent, conversation="c", owner="ann"):
    return agent.run("Go", conversation=conversation, owner=owner).run_id


def test_a_passage_comes_from_the_record_and_only_for_its_owner(tmp_path):
    (file := tmp_path / "docs/travel.md").parent.mkdir()
    file.write_text(HOTEL)
    script = [Call("search_knowledge", {"query": "hotel"}), "500 [travel.md, page 1]."]
    library = Knowledge(file.parent, ":memory:", embedder=None)
    run = turn(agent := shelf(script, tmp_path, capabilities=[library]))
    file.write_text("No hotels.")
    with running(create_app(agent, tokens=TOKENS)) as url:
        assert cited(url, run) == {
            "sources": [{"file": "travel.md", "page": 1}],
            "marks": [{"text": "travel.md, page 1", "sources": [0]}],
        }
        assert texts(url, run, "travel.md", 1) == [HOTEL]
        for owner, change, status in (
            ("bo", {}, 404),
            (None, {}, 401),
            ("ann", {"page": 2}, 404),
            ("ann", {"page": "one"}, 400),
            ("ann", {"file": str(file)}, 404),
        ):
            query = {"run": run, "file": "travel.md", "page": 1} | change
            refused = send(url, "GET", "passages", owner, params=query)
            assert (refused.status_code, "hotel" in refused.text) == (status, False)


def test_every_form_of_citation_finds_an_earlier_turns_passage(tmp_path):
    forms = {
        "[hr/手册.pdf, page 3]": [3],
        "见《手册》第3页": [3],
        "手册 第 3 张": [3],
        "(手册.pdf pp. 3-5)": [3, 4],
        '{"file": "手册.pdf", "page": 4}': [4],
        "手册 slide 4": [4],
        "【手册.PDF】": [None],
        "[手册.pdf, page 9], [other.pdf, page 3]": [],
    }
    script = [found("hr/手册.pdf", 3, "三"), found("hr/手册.pdf", 4, "四"), "Read.", *forms]
    agent = shelf(script, tmp_path)
    turn(agent)
    results = [agent.run("Go", conversation="c", owner="ann") for _ in forms]
    with running(create_app(agent, tokens=TOKENS)) as url:
        for result in results:
            sources = (cited(url, result.run_id) or {}).get("sources", [])
            opened = [text for each in sources for text in texts(url, result.run_id, **each)]
            assert opened == [passage.text for passage in result.sources]
            assert [each["page"] for each in sources] == forms[result.text], result.text


def test_later_turns_other_conversations_and_deleted_runs_are_no_source(tmp_path):
    cite = "[a.md, page 1]"
    old, new = found("a.md", 1, "old"), found("a.md", 1, "new")
    agent = shelf([cite, old, cite, new, cite, cite, cite, cite], tmp_path)
    before, first, second, third = (turn(agent) for _ in range(4))
    elsewhere, theirs = turn(agent, "d"), turn(agent, owner="bo")
    with running(create_app(agent, tokens=TOKENS)) as url:
        watches = {"events": {run: {"run": run} for run in (third, before, elsewhere)}}
        assert set(ends(url, watches)) == {third}
        assert (texts(url, first, "a.md"), texts(url, third, "a.md")) == (["old"], ["new", "old"])
        query = {"run": theirs, "file": "a.md"}
        assert send(url, "GET", "passages", "bo", params=query).status_code == 404
        for run in (first, second):
            agent.setup.journal.delete(run)
        assert cited(url, third) is None
        assert "passage_gone" in send(url, "GET", "passages", params=query | {"run": third}).text


def ends(url, watches):
    """By key: what each run's answer cites, all from one stream."""
    left, cites = len(watches["events"]), {}
    for message in page_api.messages(url, watches, token("ann")):
        if "cited" in message.get("event", ()):
            cites[message["to"]] = message["event"]["cited"]
        if not (left := left - ("end" in message)):
            break
    return cites


def test_a_sub_agents_passage_opens_and_a_withheld_answer_does_not(tmp_path):
    def refuse_secrets(answer):
        if "SECRET" in answer:
            raise ToolError("Not that.")

    secret = listing([Passage("b.md", 1, "SECRET")])
    helper = shelf([found("a.md", 2, HOTEL), secret], tmp_path, name="search_desk")
    script = [Call("search_desk", {"task": "Look"}), secret, "[a.md, page 2] [b.md, page 1]"]
    agent = shelf(script, tmp_path, tools=[helper], hooks=Hooks(before_answer=refuse_secrets))
    run = turn(agent)
    with running(create_app(agent, tokens=TOKENS)) as url:
        assert cited(url, run)["sources"] == [{"file": "a.md", "page": 2}]
        assert texts(url, run, "a.md", 2) == [HOTEL]
        assert send(url, "GET", "passages", params={"run": run, "file": "b.md"}).status_code == 404


def test_a_long_conversation_is_gone_through_once(tmp_path, monkeypatch):
    turns = 52
    script = [step for n in range(turns) for step in (found("a.md", 1, f"n{n}"), "[a.md, page 1]")]
    agent = shelf(script, tmp_path)
    runs, journal, asked = [turn(agent) for _ in range(turns)], agent.setup.journal, []

    def counted(method, *args, **kwargs):
        asked.extend(given := method(*args, **kwargs))
        return given

    with running(create_app(agent, tokens=TOKENS)) as url:
        for name in ("read", "runs"):
            monkeypatch.setattr(journal, name, partial(counted, getattr(journal, name)))
        cites = ends(url, {"events": {run: {"run": run} for run in runs[::-1]}})
        events = sum(journal.info(run).seq for run in runs)
        assert len(cites) == turns and events < len(asked) <= 2 * (events + turns)
        last = send(url, "GET", "passages", params={"run": runs[-1], "file": "a.md"}).json()
    assert (last["passages"][0]["text"], len(last["passages"]), last["more"]) == ("n51", 50, True)


def look(url, view, owner="ann", **details):
    return page_api.look(url, view, token(owner), **details)


def test_each_owner_lists_and_deletes_only_their_own_memories(tmp_path):
    agent = shelf([], tmp_path)
    anns = Memories(agent, "ann")
    tea, city = anns.save("I like tea"), anns.save("我住在杭州")
    with running(create_app(agent, tokens=TOKENS)) as url:
        latest = {"id": city.id, "text": "我住在杭州", "updated": city.updated}
        assert look(url, "memories", limit=1) == {"memories": [latest], "more": True}
        assert look(url, "memories", "bo") == {"memories": [], "more": False}
        assert [look(url, "menu", owner)["memories"] for owner in TOKENS] == [True, False]
        for owner, headers, id_, status in (
            ("bo", None, tea.id, 200),
            (None, None, tea.id, 401),
            ("ann", {"X-Page-User": "another-"}, tea.id, 409),
            ("ann", {"Origin": "http://elsewhere.test"}, tea.id, 403),
            ("ann", None, "\0", 200),
            ("ann", None, [tea.id], 400),
        ):
            answer = send(url, "POST", "forget_memory", owner, headers, json={"id": id_})
            assert (answer.status_code, anns.list()) == (status, [city, tea])
        send(url, "POST", "forget_memory", json={"id": tea.id}).raise_for_status()
        assert look(url, "memories") == {"memories": [latest], "more": False}


@pytest.mark.parametrize("way", ["capabilities", "tools", "handoffs"])
def test_memories_are_offered_if_any_agent_keeps_them(tmp_path, way):
    keeper = Agent(ScriptedModel([]), name="keeper", capabilities=[Memory(embedder=None)])
    agent = shelf([], tmp_path, **{way: [Memory(embedder=None) if way[0] == "c" else keeper]})
    with running(create_app(agent, tokens=TOKENS)) as url:
        assert look(url, "menu") == {"memories": True}
