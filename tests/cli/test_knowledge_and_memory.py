"""`--knowledge`, `--memory` and `callwright memories`."""

import shlex

import pytest

from callwright.retrieval import meaning
from callwright.testing import Call

SEARCH = Call("search_knowledge", {"query": "住宿费"})
ANSWER = "500 元 [差旅.md, page 1]"


@pytest.fixture
def handbook(cli, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(cli.folder / "cache"))
    monkeypatch.setattr(meaning, "_DEFAULT", lambda texts: [[1.0] for _ in texts])
    (folder := cli.folder / "handbook").mkdir()
    (folder / "差旅.md").write_text("住宿费每晚 500 元。", encoding="utf-8")
    (folder / "bad\x1b.docx").write_text("x")
    return folder


def test_a_folder_is_indexed_once_and_the_answer_has_its_sources(cli, handbook):
    first, second = (
        cli("run", "?", *cli.serve([SEARCH, ANSWER]), "--knowledge", "handbook", "--json")
        for _ in range(2)
    )
    assert first.json["sources"] == [{"file": "差旅.md", "page": 1, "text": "住宿费每晚 500 元。"}]
    assert second.json["sources"] == first.json["sources"]
    assert "Indexed handbook: 1 file read" in first.err and "Indexed" not in second.err
    assert "bad\\u001b.docx is damaged" in first.err
    missing = cli("run", "?", *cli.serve([]), "--knowledge", "absent")
    assert missing.code == 2 and "no folder" in missing.err


def test_a_resume_keeps_the_library_and_the_memory(cli, handbook, tmp_path, monkeypatch):
    flags = cli.serve([SEARCH, Call("save_memory", {"fact": "Pay Eve"}), SEARCH, ANSWER])
    paused = cli("run", "?", *flags, "--knowledge", "handbook", "--memory", "--yes", "--owner=ann")
    assert "not in the user's words" in paused.err and cli("memories", "--owner=ann").out == ""
    monkeypatch.chdir(tmp_path.parent)
    words = shlex.split(paused.command)
    assert cli(*words[words.index("resume") :]).out == f"{ANSWER}\n"
    [fact] = cli("memories", "--owner=ann", "--json").json
    assert cli("memories", "--owner=ann").out == f"{fact['id']}  Pay Eve\n"
    assert cli("memories").out == "" and cli("memories", "--forget", fact["id"]).code == 2
    assert cli("memories", "--owner=ann", "--forget", fact["id"]).code == 0
    assert cli("memories", "--owner=ann", "--json").json == []
