"""The index follows its folder, in SQLite and in Postgres alike."""

import os
import random
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from callwright import Agent, Knowledge
from callwright.errors import ConfigError
from callwright.retrieval import index as indexing
from callwright.retrieval import meaning
from callwright.retrieval.entries import entries_of
from callwright.testing import ScriptedModel
from callwright.toolkit import Files
from callwright.tools.documents import Passage, find_passages

TOPICS = [("宾馆", "住宿", "hotel"), ("leave", "holiday"), ("car", "vehicle")]


class ByTopic:
    def __init__(self, topics=TOPICS):
        self.topics, self.seen = topics, []

    def __call__(self, texts):
        self.seen += [text for text in texts if "\n" in text]
        return [
            [*(5 * any(word in text for word in words) for words in self.topics), 1]
            for text in texts
        ]


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.cluster)])
def index(request, tmp_path):
    return (
        tmp_path / "i.db" if request.param == "sqlite" else request.getfixturevalue("postgres_url")
    )


@pytest.fixture
def reads(monkeypatch):
    names, read = [], indexing.read_pages
    monkeypatch.setattr(indexing, "read_pages", lambda d, name: names.append(name) or read(d, name))
    return names


def found(knowledge, query):
    return [passage.file for passage in knowledge.search(query)]


def test_it_rereads_only_what_changed_and_forgets_what_is_gone(handbook, index, reads):
    knowledge = Knowledge(handbook, index, embedder=None)
    assert knowledge.search("annual leave") == [
        Passage("hr/leave.md", 1, "# Leave\n\nStaff have 15 days of annual leave.")
    ]
    assert len(reads) == 3
    (handbook / "parking.txt").write_text("The bike shed closes at ten.")
    (handbook / "hr/leave.md").unlink()
    os.utime(handbook / "差旅.md", (1, 1))
    update = Knowledge(handbook, index, embedder=None).update()
    assert (update.read, update.forgotten) == (["parking.txt"], ["hr/leave.md"])
    assert found(knowledge, "annual leave") == found(knowledge, "car") == []
    assert found(knowledge, "bike") == ["parking.txt"]
    assert reads[3:] == ["parking.txt"]


def test_a_settled_file_is_not_even_opened_and_a_disguised_edit_is_seen(handbook, monkeypatch):
    for path in handbook.rglob("*.*"):
        os.utime(path, (1000, 1000))
    knowledge, opened = Knowledge(handbook, ":memory:", embedder=None), []
    knowledge.update()
    read = knowledge._folder.read
    monkeypatch.setattr(knowledge._folder, "read", lambda name: opened.append(name) or read(name))
    assert found(knowledge, "ten") == ["parking.txt"] and not opened
    time.sleep(0.02)
    (handbook / "parking.txt").write_text("The car park closes at six.")
    os.utime(handbook / "parking.txt", (1000, 1000))
    assert found(knowledge, "six") == opened == ["parking.txt"]


def test_meaning_finds_what_no_word_does_and_each_passage_is_embedded_once(handbook, index):
    assert found(Knowledge(handbook, index, embedder=None), "宾馆能报多少钱") == []
    (handbook / "long.md").write_text("# One\n\n" + "Apples. " * 60 + "\n# Two\n\n" + "Figs. " * 60)
    knowledge = Knowledge(handbook, index, embedder=(first := ByTopic()))
    assert found(knowledge, "宾馆能报多少钱")[0] == "差旅.md"
    assert found(knowledge, "figs")[0] == "long.md" and len(first.seen) == 5
    (handbook / "long.md").write_text(
        "# One\n\n" + "Apples. " * 60 + "\n# Two\n\n" + "Dates. " * 60
    )
    (handbook / "差旅.md").unlink()
    assert (
        found(Knowledge(handbook, index, embedder=(same := ByTopic())), "holiday")[0]
        == "hr/leave.md"
    )
    assert len(same.seen) == 1 and "Dates" in same.seen[0]
    assert "差旅.md" not in found(knowledge, "宾馆")
    other = ByTopic([*TOPICS[::-1], ("x",)])
    assert found(Knowledge(handbook, index, embedder=other), "vehicle")[0] == "parking.txt"
    assert len(other.seen) == 4


def test_two_folders_in_one_index_stay_apart(handbook, index, tmp_path):
    (tmp_path / "secret").mkdir()
    (tmp_path / "secret/pay.md").write_text("Annual pay.")
    one, other = (Knowledge(f, index, embedder=None) for f in (handbook, tmp_path / "secret"))
    assert [found(each, "annual") for each in (one, other, one)] == [
        ["hr/leave.md"],
        ["pay.md"],
        ["hr/leave.md"],
    ]


def test_several_at_once_build_one_index(handbook, index):
    def search(_):
        return found(Knowledge(handbook, index, embedder=ByTopic()), "holiday")

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(search, range(4)))
    assert all(each[0] == "hr/leave.md" and len(each) == 3 for each in results)


def test_after_any_changes_it_ranks_as_a_new_sqlite_index_does(tmp_path, index):
    chance, folder = random.Random(0), tmp_path / "folder"
    words = [f"w{letter}" * 2 for letter in "bcdfghjkmnpqrtvxz"] + list("年假住宿费")
    folder.mkdir()
    knowledge = Knowledge(folder, index, embedder=None)
    for _ in range(8):
        for name in chance.sample(range(20), 6):
            text = " ".join(chance.choices(words, k=chance.randint(1, 12)))
            (path := folder / f"{name}.txt").write_text(text, encoding="utf-8")
            if chance.random() < 0.3:
                path.unlink()
        terms, scores = chance.sample(words, 3), []
        for each in (knowledge, Knowledge(folder, ":memory:", embedder=None)):
            each.update()
            matching = (store := each._index._store).matching(terms, 50)
            scores.append(dict(zip(store.passages(list(matching)), matching.values(), strict=True)))
        assert scores[0] == pytest.approx(scores[1]) and scores[0]


@pytest.mark.parametrize(
    "query", ['" OR *', "NEAR(a b) AND NOT", "'; DROP TABLE x; --", "%s @ ?", "\0\ud800"]
)
def test_a_query_is_only_text(handbook, index, query):
    assert found(Knowledge(handbook, index, embedder=None), f"{query} park") == ["parking.txt"]


def test_the_rarest_terms_decide_in_a_large_index(handbook, monkeypatch):
    monkeypatch.setattr(indexing, "_MOST_SCORED", 10)
    for number in range(20):
        (handbook / f"{number}.txt").write_text("alpha beta gamma delta epsilon")
    knowledge = Knowledge(handbook, ":memory:", embedder=None)
    assert found(knowledge, "alpha beta gamma delta epsilon zebra park")[0] == "parking.txt"
    assert len(found(knowledge, "alpha")) == 5


@pytest.mark.parametrize("name", ["Zhang Wei", "Zhangwei", "ZHANG Wei's"])
def test_a_name_in_pinyin_finds_its_characters(handbook, name):
    assert found(Knowledge(handbook, ":memory:", embedder=None), f"Who is {name}?") == ["差旅.md"]


def test_a_word_broken_at_a_lines_end_is_found(handbook):
    (handbook / "a.txt").write_text(text := "The ware-\nhouse is well-\nknown.")
    for word in ("warehouse", "known"):
        assert found(Knowledge(handbook, ":memory:", embedder=None), word) == ["a.txt"]
        assert find_passages({"a.txt": [text]}, word, 1)


def test_passages_lose_no_text_and_know_their_heading():
    chance = random.Random(0)
    for _ in range(100):
        pieces = ["word ", "文字。", "\n", "\n\n", "\n# Title\n", "😀", "x" * 90, ","]
        page = "".join(chance.choices(pieces, k=chance.randint(0, 300)))
        entries = list(entries_of("a.md", [page]))
        assert "".join("".join(entry.text for entry in entries).split()) == "".join(page.split())
    *_, last = entries_of("rules.md", ["# Pets\n\n" + "No dogs. " * 100])
    assert last.context == "rules Pets" and "pet" in last.terms.split()


def test_only_the_folders_shared_documents_are_read(handbook, tmp_path):
    (tmp_path / "outside.txt").write_text("token")
    for name in (".env", ".callwright-owners/ann-1/a.txt", "node_modules/a.txt", "~$a.txt"):
        (handbook / name).parent.mkdir(parents=True, exist_ok=True)
        (handbook / name).write_text("token")
    for name, target in {"out.txt": "../outside.txt", "env.txt": ".env", "up": ".."}.items():
        (handbook / name).symlink_to(target)
    (handbook / "photo.jpg").write_text("token")
    (handbook / "bad.docx").write_text("token")
    Agent(ScriptedModel(["token"]), journal=handbook / "runs.db").run("token")
    knowledge = Knowledge(handbook, handbook / "index.db", embedder=None)
    knowledge.update()
    unread = knowledge.update().unread
    assert found(knowledge, "token") == []
    assert {"out.txt", "env.txt", "photo.jpg", "bad.docx", "runs.db"} <= unread.keys()
    assert "index.db" not in unread and "damaged" in unread["bad.docx"]
    assert (handbook / "index.db").stat().st_mode & 0o077 == 0


def test_a_folder_that_vanishes_is_an_error_and_costs_no_index(handbook, tmp_path, reads):
    knowledge = Knowledge(handbook, ":memory:", embedder=None)
    knowledge.update()
    handbook.rename(tmp_path / "away")
    with pytest.raises(ConfigError, match="cannot be listed"):
        knowledge.search("leave")
    (tmp_path / "away").rename(handbook)
    assert found(knowledge, "leave") == ["hr/leave.md"] and len(reads) == 3


def test_an_interrupted_build_carries_on(handbook, tmp_path, reads):
    def interrupt(doing, done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Knowledge(handbook, tmp_path / "i.db", embedder=None).update(interrupt)
    assert len(Knowledge(handbook, tmp_path / "i.db", embedder=None).update().read) == 1
    assert len(reads) == 3


def test_one_file_is_a_source_and_the_default_index_lasts(handbook, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    assert found(Knowledge(handbook / "parking.txt", embedder=None), "car leave") == ["parking.txt"]
    assert Knowledge(handbook / "parking.txt", embedder=None).update().read == []


def test_bad_settings_name_their_cause(handbook, tmp_path):
    sqlite3.connect(tmp_path / "theirs.db").executescript("CREATE TABLE t (a)").connection.close()
    (tmp_path / "junk.db").write_text("x" * 5000)
    for settings, cause in [
        ({"source": tmp_path / "absent"}, "no folder"),
        ({"index": tmp_path / "theirs.db"}, "another program's"),
        ({"index": tmp_path / "junk.db"}, "delete it"),
        ({"index": "mysql://x"}, "postgresql://"),
        ({"index": "postgresql://u:p@ss@host/db"}, "percent-encoded"),
        ({"embedder": "bge"}, "LocalEmbedder"),
        ({"embedder": lambda texts: [[1.0]]}, "one vector"),
        ({"name": "手册"}, "names a tool"),
    ]:
        with pytest.raises(ConfigError, match=cause):
            Knowledge(
                **{"source": handbook, "index": ":memory:", "embedder": None} | settings
            ).update()


def test_without_its_model_the_default_embedder_leaves_keywords(handbook, monkeypatch, caplog):
    monkeypatch.setattr(meaning, "_DEFAULT", meaning.LocalEmbedder(str(handbook)))
    assert found(Knowledge(handbook, ":memory:"), "park") == ["parking.txt"]
    assert "keywords only" in caplog.text and "HF_ENDPOINT" in caplog.text


def test_search_files_reads_each_file_once_and_can_go_by_meaning(handbook, reads):
    files = Files(handbook, embedder=ByTopic())
    assert files.search_files("宾馆能报多少钱").startswith("[差旅.md, page 1]")
    files.write_file("new.md", "Zebras.")
    assert files.search_files("zebra").startswith("[new.md, page 1]")
    assert len(reads) == 4


def test_search_files_says_what_it_did_not_reach_and_carries_on(handbook, monkeypatch):
    files = Files(handbook)
    with monkeypatch.context() as hurried:
        hurried.setattr("callwright.toolkit.files.SEARCH_SECONDS", -1)
        assert "3 file(s) not searched:\nparking.txt was not reached" in files.search_files("car")
    assert files.search_files("car") == "[parking.txt, page 1]\nThe car park closes at ten."
