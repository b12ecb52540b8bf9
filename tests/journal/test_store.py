"""What every journal does, whichever store is behind it."""

import random

import pytest

from callwright import errors
from callwright import events as ev
from callwright.journal import open_journal
from callwright.messages import Message, Usage


def begin(journal, run_id="r", prompt="go", *, hold=True, time=1.0, **names):
    start = ev.RunStarted(
        run_id, "agent", "", (Message("user", prompt),), seq=1, time=time, **names
    )
    return journal.create(start, named=True, hold=hold)


def ids(runs):
    return [info.id for info in runs]


def test_a_run_is_read_back_whole_or_in_pages(journal):
    lease = begin(journal)
    usage = Usage(10, 5, 2, 1, 0.25, 1)
    events = [
        ev.ModelReplied(f"#{n}", "m", Message("assistant"), usage, 0.5, seq=n) for n in (2, 3)
    ]
    events.append(ev.RunEnded("stopped", "steps", seq=4, time=9.0))
    for event in events:
        journal.append("r", lease, event)
    assert journal.read("r", 1) == events
    assert (journal.read("r", 1, 2), journal.read("r", 4), journal.read("r", 9)) == (
        events[:2],
        [],
        [],
    )
    info = journal.info("r")
    assert (info.status, info.reason, info.seq, info.updated) == ("stopped", "steps", 4, 9.0)
    assert info.usage == usage + usage and not journal.is_live(info)


def test_an_id_is_given_once_and_a_run_has_one_writer(journal):
    first = begin(journal)
    assert begin(journal) is None and journal.is_live(journal.info("r"))
    resumed = [ev.RunResumed("r", seq=2)]
    with pytest.raises(errors.RunBusy):
        journal.claim("r", resumed)
    second = journal.claim("r", resumed, takeover=True)
    assert journal.claim("r", resumed, takeover=True) is None
    journal.release("r", first)
    with pytest.raises(errors.Superseded):
        journal.append("r", first, ev.Stopping("old", seq=3))
    journal.append("r", second, ev.Stopping("new", seq=3))
    with pytest.raises(errors.Superseded):
        journal.append("r", first, ev.Stopping("new", seq=3))
    assert [event.seq for event in journal.read("r")] == [1, 2, 3]


def test_runs_are_filtered_and_paged(journal):
    for n in range(7):
        begin(journal, f"r{n}", hold=False, time=n, conversation="ab"[n % 2], owner="xyz"[n % 3])
    page = journal.runs(limit=3)
    assert ids(page) == ["r6", "r5", "r4"]
    assert ids(journal.runs(limit=2, before=page[-1].number)) == ["r3", "r2"]
    assert ids(journal.runs(conversation="a", owner="x")) == ["r6", "r0"]
    assert ids(journal.runs(idle_since=2, status="running", agent="agent")) == ["r1", "r0"]


def test_search_takes_its_text_literally(journal):
    titles = ["100% sure", "a_b", "wow!", "Émile's 北京", "aXb 1000"]
    for number, title in enumerate(titles):
        begin(journal, f"r{number}", title)
    for search, found in {"%": 0, "a_b": 1, "!": 2, "Émile": 3, "'S 北": 3, "R4": 4}.items():
        assert ids(journal.runs(search=search)) == [f"r{found}"], search


@pytest.mark.parametrize("odd", ["\0", "\udc80", "' OR 1=1 --", "?", "%s"])
def test_odd_names_find_nothing(odd, journal):
    begin(journal)
    assert journal.runs(search=odd) == journal.runs(conversation=odd) == []
    for method in (journal.info, journal.read, journal.delete):
        with pytest.raises(errors.RunNotFound):
            method(odd)


def test_any_text_comes_back_as_it_was(journal):
    chance = random.Random(7)
    alphabet = "\0\n\r\t\"\\'%?é北\u2028\x85\ufeff😀\udc80 a"
    for number in range(30):
        text = "".join(chance.choices(alphabet, k=chance.randrange(40)))
        lease = begin(journal, str(number), text)
        event = ev.CallStarted("c", "tool", {text: [text, 2**70, 0.1, None]}, seq=2)
        journal.append(str(number), lease, event)
        start, stored = journal.read(str(number))
        assert (start.messages[0].text, stored) == (text, event)


def test_deleting_a_run_leaves_the_others_and_frees_its_id(journal):
    begin(journal, "other", hold=False)
    lease = begin(journal, conversation="c")
    with pytest.raises(errors.RunBusy):
        journal.delete("r")
    journal.release("r", lease)
    journal.delete("r")
    assert ids(journal.runs()) == ["other"] and journal.runs(conversation="c") == []
    assert begin(journal, prompt="anew") and journal.read("r")[0].messages[0].text == "anew"
    with pytest.raises(errors.Superseded):
        journal.append("r", lease, ev.Stopping("old", seq=2))


@pytest.mark.parametrize("where", ["", " ", "mysql://host/db", "sqlite:///runs.db", True, 3])
def test_a_bad_address_says_what_a_journal_is(where):
    with pytest.raises(errors.ConfigError, match="file's path"):
        open_journal(where)
