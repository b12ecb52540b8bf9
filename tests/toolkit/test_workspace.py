import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from callwright.data_folder import keys_folder
from callwright.errors import ConfigError, ToolError
from callwright.toolkit.workspace import Workspace


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    base = tmp_path_factory.mktemp("workspace").resolve()
    root = base / "work"
    for name in ("work/docs/report.txt", "work/.env", "work/.git/config", "work-other/private"):
        (base / name).parent.mkdir(parents=True, exist_ok=True)
        (base / name).write_text(name)
    links = {
        "out": "../work-other",
        "dangling": "../work-other/new",
        "settings": ".env",
        "in": "docs",
        "loop": "loop",
    }
    for name, target in links.items():
        (root / name).symlink_to(target)
    return root


def test_every_spelling_of_a_path_inside_gives_the_same_file(root):
    for path in ("docs/report.txt", "./docs/../docs//report.txt", f"{root}/in/report.txt"):
        assert Workspace(root).resolve(path) == root / "docs/report.txt"


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("../work-other/private", "outside"),
        ("out/private", "outside"),
        ("out/new/file", "outside"),
        ("dangling", "outside"),
        ("~/notes.txt", "outside"),
        (".env", "hidden"),
        (".git/config", "hidden"),
        ("docs/.new", "hidden"),
        ("settings", "hidden"),
        ("loop/../out/private", "loop|outside"),
        ("a\0b", "not a usable path"),
    ],
)
def test_refused_for_reading_and_writing(root, path, cause):
    for must_exist in (True, False):
        with pytest.raises(ToolError, match=cause):
            Workspace(root).resolve(path, must_exist=must_exist)
    assert not Workspace(root).would_overwrite(path)


def test_hidden_files_can_be_opened_up(root):
    assert Workspace(root, hidden=True).read(".env") == b"work/.env"
    assert Workspace(root / ".git").read("config") == b"work/.git/config"


def test_a_missing_file_suggests_a_visible_neighbour(root):
    with pytest.raises(ToolError, match=r"Did you mean 'docs/report\.txt'"):
        Workspace(root).resolve("docs/Report.text")
    with pytest.raises(ToolError, match="Check the name"):
        Workspace(root).resolve("env")


def test_the_default_is_the_folder_current_at_the_start(root, monkeypatch):
    monkeypatch.chdir(root)
    workspace = Workspace()
    monkeypatch.chdir(root.parent)
    assert workspace.resolve("docs") == root / "docs"
    with pytest.raises(ConfigError, match="not a folder"):
        Workspace("absent")


def test_pipes_and_huge_files_are_refused_unread(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(200_000_001)
    for path, cause in (("pipe", "device"), (".", "folder"), ("huge", "over 200 MB")):
        with pytest.raises(ToolError, match=cause):
            Workspace(tmp_path).read(path)


STEPS = ["..", ".", "docs", "out", "in", "loop", "settings", "work", "dangling", "new", "x" * 300]


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(st.lists(st.sampled_from(STEPS), max_size=5))
def test_no_path_leads_out(root, steps):
    try:
        real = Workspace(root).resolve("/".join(steps), must_exist=False)
    except ToolError:
        return
    assert real.resolve().is_relative_to(root)
    assert ".env" not in real.resolve().parts


def test_stored_keys_are_closed_even_where_hidden_files_are_open(tmp_path, monkeypatch):
    monkeypatch.setenv("CALLWRIGHT_HOME", str(tmp_path))
    (folder := keys_folder("sign-ins")).mkdir(parents=True)
    (folder / "tokens.json").write_text("{}")
    workspace = Workspace(tmp_path, hidden=True)
    assert workspace.entries(tmp_path) == []
    with pytest.raises(ToolError, match="keys are kept"):
        workspace.read(str(folder / "tokens.json"))
