"""A file system gives a deleted file's inode to the next new file, which is then no journal's."""

import os
from contextlib import closing

import pytest

from callwright import Agent
from callwright.errors import JournalError
from callwright.journal import open_journal, sqlite
from callwright.journal.files import is_journal_file, reserve_files
from callwright.testing import ScriptedModel
from callwright.toolkit import Files


def used(path):
    agent = Agent(ScriptedModel(["Done."]), journal=path)
    agent.run("go")
    return agent.setup.journal


def read_new_files(folder):
    """Several, since lower inodes may be free too."""
    for number in range(20):
        (folder / f"{number}.txt").write_text("new")
    return {Files(folder).read_file(f"{number}.txt") for number in range(20)}


@pytest.mark.parametrize("name", ["a.db", "a.db-wal", "a.db-shm"])
def test_a_deleted_files_inode_is_free_for_another_file(tmp_path, name):
    """The link stands for the new file, whatever the file system does with inodes."""
    (tmp_path / name).touch()
    held = reserve_files(tmp_path / "a.db")
    os.link(tmp_path / name, tmp_path / "other")
    assert len(held) == 1 and is_journal_file(tmp_path / "other")
    (tmp_path / name).unlink()
    assert not is_journal_file(tmp_path / "other")


def test_new_files_are_read_after_a_journal_that_would_not_open_is_deleted(tmp_path):
    (path := tmp_path / "runs.db").mkdir()
    journal = open_journal(path)
    with pytest.raises(JournalError):
        journal.runs()
    path.rmdir()
    assert read_new_files(tmp_path) == {"new"}


def test_new_files_are_read_while_a_journal_is_closing(tmp_path, monkeypatch):
    unmark, read = sqlite._unmark, set()

    def with_another_thread_at_work(*mark):
        unmark(*mark)
        read.update(read_new_files(tmp_path))

    monkeypatch.setattr(sqlite, "_unmark", with_another_thread_at_work)
    used(tmp_path / "runs.db").close()
    assert read == {"new"}


@pytest.mark.parametrize("name", ["runs.db", "runs.db-wal", "runs.db-shm"])
def test_an_open_file_that_is_renamed_is_still_the_journals(tmp_path, name):
    with closing(used(tmp_path / "runs.db")):
        assert is_journal_file((tmp_path / name).rename(tmp_path / "other"))
