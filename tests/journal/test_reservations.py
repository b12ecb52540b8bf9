import os

from callwright.journal.files import is_journal_file, reserve_files


def test_a_deleted_logs_inode_is_free_for_another_file(tmp_path):
    database, log, other = (tmp_path / name for name in ("a.db", "a.db-wal", "other"))
    database.touch()
    log.touch()
    held = reserve_files(database)
    os.link(log, other)
    assert len(held) == 2 and is_journal_file(other)
    log.unlink()
    assert not is_journal_file(other)
