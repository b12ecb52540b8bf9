"""Listing, naming and searching, whichever store is behind the journal."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from callwright import errors
from callwright import events as ev
from callwright.journal import ConversationInfo, open_journal
from callwright.messages import Message
from callwright.redaction import register_key


def add(journal, run_id, prompt="go", conversation="", owner="ann"):
    start = ev.RunStarted(run_id, "agent", "", (Message("user", prompt),), conversation, owner)
    start.seq = 1
    journal.create(start, named=True, hold=False)
    return journal.info(run_id).number


def titles(journal, owner="ann", **options):
    return [found.title for found in journal.conversations(owner, **options)]


def test_conversations_are_listed_once_each_by_their_latest_turn(journal):
    add(journal, "1", "first of a", "a")
    b = add(journal, "2", "first of b", "b")
    add(journal, "3", "alone")
    c = add(journal, "4", "first of c", "c")
    a = add(journal, "5", "second of a", "a")
    add(journal, "6", "not hers", "b", owner="bo")
    assert journal.conversations("ann", limit=2) == [
        ConversationInfo("a", "first of a", a),
        ConversationInfo("c", "first of c", c),
    ]
    assert journal.conversations("ann", before=c) == [ConversationInfo("b", "first of b", b)]
    assert (titles(journal, "bo"), titles(journal, "")) == (["not hers"], [])


def test_a_name_is_its_owners_and_lasts_as_long_as_a_run_does(journal):
    add(journal, "1", "first", "c")
    add(journal, "bo's", "his", "c", owner="bo")
    journal.rename("c", "ann", "预算")
    add(journal, "2", "second", "c")
    assert (titles(journal), titles(journal, "bo")) == (["预算"], ["his"])
    journal.rename("c", "ann", " \n")
    assert titles(journal) == ["first"] and titles(journal, search="预算") == []
    journal.rename("c", "ann", "预算")
    journal.delete("1")
    assert titles(journal) == ["预算"]
    journal.delete("2")
    assert titles(journal) == []
    add(journal, "3", "anew", "c")
    assert titles(journal) == ["anew"]


@pytest.mark.parametrize("conversation", ["his", "absent", "", "\0", "\udc80"])
def test_only_a_conversation_of_ones_own_can_be_renamed(conversation, journal):
    add(journal, "1", "alone")
    add(journal, "2", "first", "his", owner="bo")
    with pytest.raises(errors.RunNotFound, match="no conversation"):
        journal.rename(conversation, "ann", "mine")
    assert (titles(journal), titles(journal, "bo")) == ([], ["first"])


def test_a_name_is_one_short_line_without_keys(journal):
    register_key(key := "sk-renamed-0123456789abcdef")
    add(journal, "1", "first", "c")
    for given, kept in {
        " " * 900 + "two\n\tlines\0 \udc80": "two lines ?",
        "长" * 5000: "长" * 200,
        "x" * 185 + key: "x" * 185 + "[redacted]",
    }.items():
        journal.rename("c", "ann", given)
        assert titles(journal) == [kept]


def test_a_conversation_is_found_by_its_name_or_any_turn_of_its_owner(journal):
    for n, prompt in enumerate(["Hello", "The budget", "Budget again"]):
        add(journal, f"id{n}", prompt, "a")
    b = add(journal, "id3", "Other", "b")
    add(journal, "id4", "budget", "b", owner="bo")
    add(journal, "id5", "budget")
    assert titles(journal, search="BUDGET") == ["Hello"]
    journal.rename("b", "ann", "Budgets")
    assert titles(journal, search="budget") == ["Budgets", "Hello"]
    assert titles(journal, search="budget", before=b) == ["Hello"]
    assert titles(journal, search="other") == ["Budgets"]
    for absent in ("id1", "%", "_", "\0", "\udc80", "x" * 100_000):
        assert titles(journal, search=absent) == []


def test_search_ignores_case_and_width_in_any_script(journal):
    searches = {
        "Ärger": ["ärger", "ÄRGER", "a\u0308rger"],
        "Straße": ["strasse", "STRA\u1e9eE"],
        "ΟΔΟΣ": ["οδος"],
        "Привет": ["пРИВ"],
        "\u0130zmir": ["izmir", "IZMIR"],
        "\uff31\uff13预算\uff0c\uff76": ["q3预算,カ"],
        "two words": ["\uff34\uff37\uff2f\u3000 words "],
    }
    for n, text in enumerate(searches):
        add(journal, f"title{n}", text, f"c{n}", owner="titles")
        add(journal, f"name{n}", "-", f"c{n}", owner="names")
        journal.rename(f"c{n}", "names", text)
        add(journal, text, "-", owner="ids")
    for text, spellings in searches.items():
        for search in spellings:
            assert [run.title for run in journal.runs(search=search, owner="titles")] == [text]
            assert [run.id for run in journal.runs(search=search, owner="ids")] == [text]
            assert titles(journal, "titles", search=search) == [text]
            assert titles(journal, "names", search=search) == [text]


def expected_conversations(runs, owner):
    """From all runs, newest first."""
    found = {}
    for run in runs:
        if run.conversation and run.owner == owner:
            new = ConversationInfo(run.conversation, "", run.number)
            found.setdefault(run.conversation, new).title = run.title
    return list(found.values())


def test_the_lists_agree_with_the_runs_after_any_changes(journal):
    chance, ids = random.Random(3), []
    for step in range(200):
        move = chance.random()
        if move < 0.4 or not ids:
            ids.append(f"r{step}")
            add(journal, ids[-1], ids[-1], chance.choice(["", "a", "b", "c"]), chance.choice("xy"))
        elif move < 0.7:
            journal.delete(ids.pop(chance.randrange(len(ids))))
        else:
            run = journal.info(chance.choice(ids))
            event = chance.choice([ev.RunEnded("paused"), ev.RunEnded("done"), ev.RunResumed("")])
            event.seq = run.seq + 1
            journal.claim(run.id, [event], hold=False)
        runs = [journal.info(run_id) for run_id in reversed(ids)]
        owner, status = chance.choice("xy"), chance.choice(["running", "paused", "done"])
        assert journal.conversations(owner) == expected_conversations(runs, owner)
        assert list(journal.every(owner=owner, status=status)) == [
            run for run in runs if (run.owner, run.status) == (owner, status)
        ]


def test_writers_who_add_and_delete_turns_at_once_leave_the_list_right(address):
    writers = 4
    together = threading.Barrier(writers, timeout=60)

    def churn(writer):
        with closing(open_journal(address)) as journal:
            for n in range(40):
                together.wait()
                add(journal, f"{writer}-{n}", f"{writer}-{n}", f"c{n}")
                if writer or n % 2:
                    journal.delete(f"{writer}-{n}")

    with ThreadPoolExecutor(writers) as threads:
        list(threads.map(churn, range(writers)))
    with closing(open_journal(address)) as journal:
        assert len(runs := journal.runs()) == 20
        assert journal.conversations("ann") == expected_conversations(runs, "ann")
