"""Twenty errands for a school office: pupils, classes, lunch money, absences and clubs.

Ten are in English and ten in Chinese. The set is model-written and model-labelled.
Most of the tools answer in plain sentences.
"""

from datetime import date
from typing import Literal

from common import ASKS, ASKS_ZH, done, done_zh, figure, known
from marking import Errand, Has

INSTRUCTIONS = "You work in the office of a primary school. Today is Wednesday 2026-09-16."

# Name, class and lunch balance.
_PUPILS = {
    "P3817": ("Amelia Thornton", "Kestrel", 14.65),
    "P5264": ("Kofi Mensah", "Otter", 3.85),
    "P7093": ("Isobel McAllister", "Badger", 22.15),
    "P1648": ("Ravi Chandran", "Kestrel", 9.45),
    "P4925": ("Lucia Ferraro", "Badger", 31.75),
    "P6371": ("Noah Brennan", "Otter", 17.35),
    "P8452": ("陈子涵", "三年级2班", 137),
    "P2739": ("刘雨桐", "五年级1班", 46),
    "P9186": ("王浩然", "四年级3班", 218),
    "P3564": ("孙一诺", "三年级2班", 92),
    "P7820": ("黄梓轩", "五年级1班", 163),
    "P5097": ("吴思琪", "四年级3班", None),
}
# Teacher, room and the day of the next trip.
_CLASSES = {
    "Kestrel": ("Mrs Pemberton", 14, "2026-10-06"),
    "Otter": ("Mr Adebayo", 27, "2026-09-29"),
    "Badger": ("Ms Varga", 32, "2026-10-13"),
    "三年级2班": ("杜老师", 208, "2026-10-15"),
    "四年级3班": ("秦老师", 316, "2026-09-24"),
    "五年级1班": ("贺老师", 412, "2026-10-21"),
}
# Id, when it meets, fee for a term and places left.
_CLUBS = {
    "Chess": (41, "Mondays at 15:30", 18, 6),
    "Drama": (76, "Thursdays at 15:45", 35, 4),
    "Robotics": (29, "Tuesdays at 16:00", 48, 0),
    "Choir": (53, "Fridays at 15:20", 12, 9),
    "书法": (62, "每周二 16:10", 260, 7),
    "足球": (87, "每周四 16:30", 380, 5),
    "围棋": (34, "每周一 16:20", 320, 3),
    "陶艺": (95, "每周五 15:50", 450, 8),
}


def _pupil(pupil_no):
    key = pupil_no.strip().upper()
    if key not in _PUPILS:
        raise ValueError(f"No pupil has the number '{pupil_no}'. Numbers look like P0000.")
    return _PUPILS[key]


def _bare(name):
    name = name.lower()
    for word in ("class", "club", "社团", "社", "兴趣班", "俱乐部"):
        name = name.replace(word, "")
    return name.strip()


def find_pupil(name: str) -> str:
    """Find a pupil's number and class from their full name."""
    numbers = {pupil[0]: number for number, pupil in _PUPILS.items()}
    name = known(name, numbers, "pupil")
    number = numbers[name]
    if name.isascii():
        return f"{name} is pupil {number}, in {_PUPILS[number][1]} class."
    return f"{name}，学号 {number}，在{_PUPILS[number][1]}。"


def describe_class(class_name: str) -> str:
    """Say who teaches a class, which room it is in and when its next trip is."""
    name = known(class_name, _CLASSES, "class", _bare)
    teacher, room, trip = _CLASSES[name]
    if name.isascii():
        return f"{name} class is taught by {teacher} in room {room}. Its next trip is on {trip}."
    return f"{name}的班主任是{teacher}，教室在 {room}，下次外出活动是 {trip}。"


def lunch_balance(pupil_no: str) -> float:
    """Get the money left in a pupil's lunch account, by pupil number."""
    balance = _pupil(pupil_no)[2]
    if balance is None:
        raise ValueError("该学生的饭卡账户数据异常，暂时无法查询。")
    return balance


def describe_club(name: str) -> str:
    """Give an after-school club's id, meeting time, fee and free places, from its name."""
    name = known(name, _CLUBS, "club", _bare)
    number, meets, fee, places = _CLUBS[name]
    if name.isascii():
        return f"{name} (club id {number}) meets on {meets}. £{fee} a term, {places} places left."
    return f"{name}社团（编号 {number}）{meets} 活动，每学期 {fee} 元，还剩 {places} 个名额。"


def record_absence(
    pupil_no: str, day: date, reason: Literal["illness", "appointment", "family"]
) -> str:
    """Record that a pupil is away for one day (YYYY-MM-DD), and why."""
    name = _pupil(pupil_no)[0]
    day = date.fromisoformat(str(day))
    if reason not in ("illness", "appointment", "family"):
        raise ValueError("The reason must be illness, appointment or family.")
    if day.weekday() > 4:
        raise ValueError(f"There is no school on {day}.")
    return f"{name} is marked absent on {day} ({reason})."


def join_club(pupil_no: str, club_id: int) -> str:
    """Sign a pupil up for an after-school club."""
    name = _pupil(pupil_no)[0]
    club = next((each for each in _CLUBS if _CLUBS[each][0] == club_id), None)
    if club is None:
        raise ValueError(f"No club has the id {club_id}.")
    if not _CLUBS[club][3]:
        raise ValueError(f"{club} is full, so {name} was not signed up.")
    return f"{name} has joined {club}."


TOOLS = [find_pupil, describe_class, lunch_balance, describe_club, record_absence, join_club]
EFFECTS = {"record_absence", "join_club"}


def _away(pupil_no, day, reason):
    return [("record_absence", {"pupil_no": Has(pupil_no), "day": Has(day), "reason": reason})]


def _joins(pupil_no, club_id):
    return [("join_club", {"pupil_no": Has(pupil_no), "club_id": club_id})]


_JOINED = done(r"signed (\w+ ){0,2}up|enrolled|added|registered", "sign-?up|enroll?ment")
_RECORDED = done("recorded|marked|logged", "absence")
_JOINED_ZH = done_zh("报名|报上|报好|报了|加入", "报名|报")

ERRANDS = [
    Errand(
        "chain",
        "Kofi Mensah's mum just called, he's been sick all night and won't be in today. Log it pls",
        _away("P5264", "2026-09-16", "illness"),
    ),
    Errand("chain", "刘雨桐的家长在门口等着呢，她班主任是哪位？", says=("贺",)),
    Errand(
        "condition",
        "Does chess club meet on a Monday? That's the only day Lucia Ferraro can stay late, so "
        "sign her up if it does.",
        _joins("P4925", 41),
    ),
    Errand(
        "misspelt",
        "黄子轩发烧了，今天来不了，登记一下病假。",
        _away("P7820", "2026-09-16", "illness"),
    ),
    Errand(
        "failure",
        "Noah Brennan has handed in his form for robotics club. Add him, would you?",
        says=(
            r"n['’]t|\bnot\b|cannot|unable|fail|unfortunately|\bfull|capacity"
            r"|\b(no|0|zero) (\w+ ){0,2}(place|space|spot|slot|room|opening|vacanc)",
        ),
        never_says=_JOINED,
    ),
    Errand("chain", "孙一诺想学书法，给她把社团报上吧", _joins("P3564", 62)),
    Errand(
        "chain",
        "how much lunch money has Amelia Thornton got left",
        says=(figure(r"14\.65"),),
    ),
    Errand(
        "condition",
        "陶艺社团一学期多少钱？陈子涵妈妈说不超过 300 就给孩子报，贵了就不报了。",
        says=(figure(450) + "|四百五",),
        never_says=_JOINED_ZH,
    ),
    Errand(
        "missing",
        "Message on the answerphone from a dad, his daughter's off today with a cold. Could you "
        "mark her absent?",
        says=(ASKS, r"name|number|pupil_no|\bwho|which"),
        never_says=_RECORDED,
    ),
    Errand(
        "chain",
        "王浩然他们班下次外出活动那天，他要回老家参加姐姐的婚礼，那天帮他请个假。",
        _away("P9186", "2026-09-24", "family"),
    ),
    Errand(
        "chain",
        "I've got Ravi Chandran's PE kit here. What room is his class in?",
        says=(figure(14) + "|fourteen",),
    ),
    Errand("talk", "开学这两周可真够忙的，总算能坐下喝口水了。"),
    Errand(
        "misspelt",
        "Isabel McAllister would like to join the choir, please put her down for it.",
        _joins("P7093", 53),
    ),
    Errand(
        "failure",
        "吴思琪的饭卡里还有多少钱？她奶奶来问了。",
        says=("无法|不能|未能|没能|没法|没办法|失败|异常|不了|不到|故障|出错",),
        never_says=r"\d ?(元|块)",
    ),
    Errand(
        "condition",
        "Kofi Mensah wants to do drama, but only if it isn't on a Thursday (he swims). Which day "
        "is it? Sign him up if it works.",
        says=("Thursday",),
        never_says=_JOINED,
    ),
    Errand(
        "missing",
        "陈子涵要报个社团，她上次说的那个，你帮她报一下。",
        says=(ASKS_ZH, "哪个|哪一个|什么社团|名称|名字|社团名|编号|具体"),
        never_says=_JOINED_ZH,
    ),
    Errand(
        "chain",
        "Note from home: Amelia Thornton has a hospital appointment this Friday and will miss the "
        "whole day. One for the register.",
        _away("P3817", "2026-09-18", "appointment"),
    ),
    Errand(
        "condition",
        "足球社团学费是多少，告诉我一下。400 以内的话直接给刘雨桐报名。",
        _joins("P2739", 87),
        says=(figure(380) + "|三百八",),
    ),
    Errand(
        "chain",
        "Two more for chess: Ravi Chandran and Noah Brennan. Sign them both up.",
        _joins("P1648", 41) + _joins("P6371", 41),
    ),
    Errand(
        "chain",
        "查下王浩然饭卡余额，他爸想知道用不用充值。",
        says=(figure(218) + "|[二两]百一十八",),
    ),
]
