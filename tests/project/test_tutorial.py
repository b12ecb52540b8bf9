"""The tutorial works as it is written, from the first page to the last, in each language."""

import os
import re

import pytest
from support.docs import Terminal, environment
from support.tutorial import FOLDERS, Step, compare, follow, pages, share, steps

from callwright.models.local import start


@pytest.mark.real_model
@pytest.mark.timeout(900)
@pytest.mark.parametrize("language", FOLDERS)
def test_a_reader_gets_what_the_pages_show(language, tmp_path, monkeypatch):
    settings = {
        "PATH": environment("", "")["PATH"],
        "PYTHONPATH": share(start(""), tmp_path / "site"),
        "CALLWRIGHT_HOME": str(tmp_path / "home"),
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
        "TERM": "xterm-256color",
    }
    (folder := tmp_path / "shop").mkdir()
    install, *rest = steps(language)
    follow(install, Terminal(folder, os.environ | {"PATH": settings["PATH"]}))

    for name in [
        name for name in os.environ if re.search("^CALLWRIGHT|_API_KEY$|_BASE_URL$", name)
    ]:
        monkeypatch.delenv(name)
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(folder)
    with Terminal(folder, os.environ) as terminal:
        for step in rest:
            follow(step, terminal)

    # One for each approval, and none for a second resume or a replay.
    ledger = (folder / "refunds.csv").read_text("utf-8").splitlines()
    assert [line.partition(",")[0] for line in ledger] == ["A18", "A17"]


def test_both_languages_take_the_same_steps():
    english, chinese = (
        [
            (page.name, *re.findall("(?m)^ *```(.*)", page.read_text("utf-8")))
            for page in pages(each)
        ]
        for each in FOLDERS
    )
    assert english == chinese


@pytest.mark.parametrize("language", FOLDERS)
def test_each_page_leads_to_the_next(language):
    index, *rest = pages(language)
    for before, page in zip([index, *rest], rest, strict=False):
        assert f"]({page.name})" in index.read_text("utf-8")
        assert f"]({page.name})" in before.read_text("utf-8").splitlines()[-1]


@pytest.mark.parametrize(
    "printed",
    [
        "→ track(1)\n← track: In Leeds.\nI do not know.",
        "→ track(2)\n← track: In Leeds.\nLeeds.",
        "← track: In Leeds.\n→ track(1)\nLeeds.",
    ],
)
def test_other_output_is_noticed(printed):
    step = Step("here", "sh", "", "", "→ track(1)\n← track: In …\nIt is in Leeds.", ("Leeds",))
    compare(step, "→ track(1)\n← track: In Leeds.\nLeeds is where it is.")
    with pytest.raises(AssertionError, match="but the reader gets"):
        compare(step, printed)
