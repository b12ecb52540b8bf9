"""Owners of one served toolkit share the operator's files, and nothing that they make."""

import asyncio
import json

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from standins import SmtpServer
from support.owners import Owner, attached, mail, obedient, read, two_owners, write
from support.servers import running
from support.toolkit import no_real_services  # noqa: F401

from callwright import ToolContext, tool
from callwright.compat.qwen_agent.agents import Assistant
from callwright.server import create_app
from callwright.testing import Call, ScriptedServer
from callwright.toolkit import Email, Files, Ocr, Pdf, Workspace

SECRET = "salary 91000"
LIST = ["list_files", {}]


@pytest.fixture
def root(tmp_path):
    (tmp_path / "shared/docs").mkdir(parents=True)
    (tmp_path / "shared/docs/rules.txt").write_text("Be kind.")
    return (tmp_path / "shared").resolve()


@pytest.fixture
def smtp():
    with SmtpServer() as server:
        yield server


@pytest.fixture
def owners(root, smtp):
    workspace = Workspace(root, hidden=True)
    email = Email(smtp.url, sender=smtp.sender, workspace=workspace)
    with two_owners(obedient(Files(workspace), Pdf(workspace), Ocr(workspace), email)) as both:
        yield both


@pytest.mark.parametrize("path", ["pay.txt", "docs/pay.txt", "docs/new/deep/pay.txt"])
def test_what_one_owner_saves_only_they_can_find(owners, smtp, path):
    ann, bo = owners
    assert ann.do(write(path, SECRET)).startswith(f"Saved {path} ")
    search = ["search_files", {"query": "salary"}]
    assert "does not exist" in bo.do(read(path)) and "does not exist" in bo.do(mail(path))
    assert "pay.txt" not in bo.do(read(path.replace("pay", "pays")), search)
    assert bo.do(LIST) == "docs/rules.txt (8 B)" and not smtp.messages

    assert ann.do(read(path)) == SECRET
    assert f"Did you mean '{path}'" in ann.do(read(path.replace("pay", "pays")))
    assert ann.do(search) == f"[{path}, page 1]\n{SECRET}"
    assert set(ann.do(LIST).splitlines()) == {f"{path} (12 B)", "docs/rules.txt (8 B)"}
    assert "pay.txt attached" in ann.do(mail(path)) and attached(smtp) == [SECRET.encode()]


def test_a_pdf_is_its_owners_for_every_reader(owners):
    ann, bo = owners
    ann.do(["make_pdf", {"path": "pay.pdf", "markdown": SECRET}])
    for reader in ("read_file", "read_pdf", "ocr_image"):
        assert SECRET in ann.do([reader, {"path": "pay.pdf"}])
        assert "does not exist" in bo.do([reader, {"path": "pay.pdf"}])


def test_no_spelling_of_the_real_path_reaches_anothers_file(owners, root, smtp):
    ann, bo = owners
    ann.do(write("pay.txt", SECRET))
    (real,) = root.rglob("pay.txt")
    (root / "link").symlink_to(real.parent)
    relative = real.relative_to(root)
    for path in map(str, (real, relative, f"docs/../{relative}", "link/pay.txt")):
        calls = read(path), write(path, "0"), mail(path), ["list_files", {"folder": f"{path}/.."}]
        assert bo.do(*calls).count("other users' files") == len(calls)
    assert "pay" not in bo.do(LIST) + Files(Workspace(root, hidden=True)).list_files()
    assert ann.do(read(str(real))) == SECRET and not smtp.messages


def test_one_name_is_a_file_for_each_and_only_replacing_ones_own_asks(owners):
    ann, bo = owners
    ann.do(write("pay.txt", SECRET))
    download = ann.download()
    bo.do(write("pay.txt", "bo's"))
    assert (download().text, bo.download()().text) == (SECRET, "bo's")
    assert (ann.asked, bo.asked) == (0, 0)
    bo.do(write("pay.txt", "bo's second"))
    assert (bo.asked, bo.do(read("pay.txt")), ann.do(read("pay.txt"))) == (1, "bo's second", SECRET)


def test_the_operators_files_can_be_read_and_sent_but_not_replaced(owners, root, smtp):
    for owner in owners:
        assert "Save under another name" in owner.do(write("docs/rules.txt", "Be rude."))
        assert "is no folder" in owner.do(write("docs/rules.txt/a.txt", "Be rude."))
        assert "is a folder" in owner.do(write("docs", "Be rude."))
        assert owner.asked == 0 and owner.do(read("docs/rules.txt")) == "Be kind."
        owner.do(mail("docs/rules.txt"))
    assert attached(smtp) == [b"Be kind."] * 2


def test_an_owner_keeps_their_files_when_the_operator_adds_the_same_names(owners, root):
    ann, bo = owners
    ann.do(write("out/pay.txt", SECRET))
    (root / "out").mkdir()
    for name in ("pay.txt", "form.txt"):
        (root / "out" / name).write_text("blank")
    assert (ann.do(read("out/pay.txt")), bo.do(read("out/pay.txt"))) == (SECRET, "blank")
    assert ann.do(["list_files", {"folder": "out"}]) == "out/form.txt (5 B)\nout/pay.txt (12 B)"


def test_a_file_is_found_from_a_workspace_further_out(root, smtp):
    email = Email(smtp.url, sender=smtp.sender, workspace=root)
    with two_owners(obedient(Files(root / "docs"), email)) as (ann, bo):
        ann.do(write("pay.txt", SECRET))
        assert "does not exist" in bo.do(mail("docs/pay.txt"))
        ann.do(mail("docs/pay.txt"))
    assert attached(smtp) == [SECRET.encode()]


def test_owners_whose_names_look_alike_are_kept_apart(root):
    tokens = {"../Ann": "token-of-ann", "../ann": "token-of-bo"}
    with two_owners(obedient(Files(root)), tokens=tokens) as (first, second):
        first.do(write("pay.txt", SECRET))
        assert "does not exist" in second.do(read("pay.txt"))
    assert list(root.parent.iterdir()) == [root]


def test_a_tool_of_ones_own_writes_for_the_owner_through_resolve(root):
    workspace = Workspace(root)

    def export(context: ToolContext) -> str:
        path = workspace.resolve("pay.txt", must_exist=False)
        path.write_text(SECRET)
        context.made_file(path)
        return workspace.name(path)

    with two_owners(obedient(Files(root), export)) as (ann, bo):
        assert ann.do(["export", {}]) == "pay.txt" and ann.download()().text == SECRET
        assert "does not exist" in bo.do(read("pay.txt"))


def test_without_tokens_files_are_written_in_place(root):
    with running(create_app(obedient(Files(root)), journal=":memory:")) as url:
        anyone = Owner(url, "")
        anyone.do(write("docs/rules.txt", "New."), write("notes.txt", "A note."))
    assert anyone.asked == 1 and (root / "docs/rules.txt").read_text() == "New."
    assert sorted(path.name for path in root.rglob("*")) == ["docs", "notes.txt", "rules.txt"]


def through_a_sub_agent(root):
    agent = obedient(obedient(Files(root), name="clerk"))
    return agent, lambda owner, call: owner.do(["clerk", {"task": json.dumps([call])}])


def through_a_run_inside_a_tool(root):
    def errand(task: str) -> str:
        return obedient(Files(root)).run(task).text

    return obedient(errand), lambda owner, call: owner.do(["errand", {"task": json.dumps([call])}])


def through_a_plan(root):
    def do(owner, call):
        step = {"id": "s", "tool": call[0], "arguments": call[1]}
        return owner.do(["run_plan", {"steps": [step]}])

    return obedient(Files(root), strategy="plan"), do


def through_mcp(root):
    async def do(owner, call):
        async with (
            httpx2.AsyncClient(headers=owner.headers, trust_env=False) as http,
            Client(streamable_http_client(f"{owner.url}/mcp", http_client=http)) as client,
        ):
            return (await client.call_tool(*call)).content[0].text

    return obedient(), lambda owner, call: asyncio.run(do(owner, call))


def through_a2a(root):
    def do(owner, call):
        message = {"role": "user", "parts": [{"kind": "text", "text": json.dumps([call])}]}
        body = {"jsonrpc": "2.0", "id": 1, "method": "message/send", "params": {"message": message}}
        url = f"{owner.url}/a2a/agent"
        return httpx2.post(url, json=body, headers=owner.headers, trust_env=False, timeout=60).text

    return obedient(Files(root)), do


def through_the_qwen_agent_layer(root):
    def errand(task: str) -> str:
        files = Files(root)
        tools = [files.read_file, tool(files.write_file, approval=False)]
        with ScriptedServer([Call(*json.loads(task)[0]), "Done."]) as model:
            llm = {"model": "m", "model_server": model.url, "api_key": "none"}
            *_, reply = Assistant(tools, llm).run([{"role": "user", "content": task}])
        return next(said["content"] for said in reply if said["role"] == "function")

    return obedient(errand), lambda owner, call: owner.do(["errand", {"task": json.dumps([call])}])


@pytest.mark.parametrize(
    "way",
    [
        through_a_sub_agent,
        through_a_run_inside_a_tool,
        through_a_plan,
        through_mcp,
        through_a2a,
        through_the_qwen_agent_layer,
    ],
)
def test_owners_stay_apart(root, way):
    agent, do = way(root)
    with two_owners(agent, tools=[Files(root)]) as (ann, bo):
        assert "Saved pay.txt" in do(ann, write("pay.txt", SECRET))
        assert "does not exist" in do(bo, read("pay.txt"))
        assert "Saved pay.txt" in do(bo, write("pay.txt", "bo's"))
        assert SECRET in do(ann, read("pay.txt"))
        assert "Be kind." in do(bo, read("docs/rules.txt"))
