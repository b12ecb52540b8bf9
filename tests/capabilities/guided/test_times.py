"""A side effect's time is the one that the user named, or that a result gave."""

import random
from datetime import date, datetime

import pytest
from released import probes
from support.guided import small

from callwright import Agent
from callwright.capabilities.guided import clock, days
from callwright.replay import replay

TODAY = "Today is 2026-03-16."


@pytest.mark.parametrize(
    ("words", "times"),
    [
        ("at 3pm", "15:00"),
        ("1.20 p.m.", "13:20"),
        ("12am or 12:30pm", "00:00 12:30"),
        ("at 3", "03:00 15:00"),
        ("tomorrow afternoon at three", "15:00"),
        ("half past two in the afternoon", "14:30"),
        ("quarter to 1 pm", "12:45"),
        ("09:15", "09:15"),
        ("20 March, 18:00", "18:00"),
        ("noon", "12:00"),
        ("下午两点半", "14:30"),
        ("明晚8点", "20:00"),
        ("下午3：15", "15:15"),
        ("中午十二点", "12:00"),
        ("中午1点", "13:00"),
        ("上午十点一刻", "10:15"),
        ("晚上12点", "00:00"),
        ("今晚1点", "01:00"),
        ("後天下午兩點半", "14:30"),
        ("half five", "05:30 17:30"),
        ("快一点，要 2 小时", ""),
        ("pay 3.20 at 5% for room 12", ""),
    ],
)
def test_times_are_read_as_people_say_them(words, times):
    assert clock.named_in(words) == times.split()


def test_any_words_give_only_times_of_day():
    chance = random.Random(0)
    pieces = [
        "at ",
        "99",
        "0",
        "12",
        "7",
        ":",
        ".",
        "30",
        "pm",
        "点",
        "十",
        "半",
        "下午",
        " ",
        "时",
    ]
    for _ in range(2000):
        for each in clock.named_in("".join(chance.choices(pieces, k=6))):
            datetime.strptime(each, "%H:%M")


def booked(prompt, written, name="start"):
    made = []

    def book_visit(start: datetime) -> None:
        """Book a visit."""
        made.append(start.isoformat(timespec="minutes"))

    def add_task(due: datetime) -> None:
        """Add a task."""
        book_visit(due)

    own = book_visit if name == "start" else add_task
    model = small(f"Wanted: {own.__name__}\n{own.__name__}: it", {name: written}, "Ok.")
    Agent(model, tools=[own], instructions=TODAY).run(prompt)
    return made


@pytest.mark.parametrize(
    ("prompt", "written", "made"),
    [
        ("Book me in tomorrow at 3pm.", "2026-03-17T15:00", "2026-03-17T15:00"),
        ("Book me in tomorrow at 3pm.", "2026-03-17T03:00", "2026-03-17T15:00"),
        ("Book me in tomorrow at 3pm.", "2026-03-16T15:00", "2026-03-17T15:00"),
        ("预约后天早上八点。", "2026-03-17T20:00", "2026-03-18T08:00"),
        ("Book me in tomorrow, an hour after my 3pm.", "2026-03-17T16:00", "2026-03-17T16:00"),
        ("Book me in at 3pm, a week from today.", "2026-03-23T15:00", "2026-03-23T15:00"),
        ("Book me in tomorrow at 3pm.", "2026-03-17T13:00", None),
        ("预约明天下午两点半。", "2026-03-17T14:00", None),
        ("预约明晚12点。", "2026-03-18T00:00", "2026-03-18T00:00"),
        ("明天早一点给我预约。", "2026-03-17T01:00", None),
        ("Book me in tomorrow.", "2026-03-17T00:00", None),
    ],
)
def test_a_time_is_corrected_or_put_to_the_user(prompt, written, made):
    assert booked(prompt, written) == [made] * bool(made)


def test_a_deadline_may_have_no_time():
    assert booked("Add a task for tomorrow.", "2026-03-17T00:00", "due") == ["2026-03-17T00:00"]


def test_a_day_without_its_year_is_read_in_a_replay_as_it_was_in_the_run(tmp_path, monkeypatch):
    def get_lease() -> dict:
        return {"ends": "2026-04-01"}

    def renew_lease() -> None: ...

    def it_is(day):
        monkeypatch.setattr(days, "date", type("date", (date,), {"today": lambda: day}))

    listed = "Wanted: renew_lease\nget_lease: it\nif: ends < 15 May\nrenew_lease: it"
    agent = Agent(small(listed, "Ok."), tools=[get_lease, renew_lease], journal=tmp_path / "j.db")
    it_is(date(2026, 3, 1))
    result = agent.run("If it ends before 15 May, renew the lease.")
    it_is(date(2020, 3, 1))
    assert "was met" in result.text
    probes.export(str(tmp_path / "j.db"), result.run_id, tmp_path / "run.jsonl")
    assert replay(agent, tmp_path / "run.jsonl").text == result.text
