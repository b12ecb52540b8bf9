"""Twenty errands for a sports centre's front desk: members, classes, bookings and credit.

Ten are in English and ten in Chinese. A model wrote and labelled them (model-labelled).
"""

import re
from datetime import date
from typing import Literal

from common import ASKS, ASKS_ZH, I_HAVE, claim, claim_zh, figure, known
from marking import Errand, Has

INSTRUCTIONS = "You help the front desk of a sports centre, and today is Monday 2026-05-11."

# Card number, credit and plan.
_MEMBERS = {
    "Hannah Brooks": (3041, 18.5, "standard"),
    "Victor Lindqvist": (3876, 6.25, "student"),
    "Amara Diallo": (3529, 41.0, "premium"),
    "Stephen Kerr": (3192, 27.0, "standard"),
    "Julia Novak": (3764, 33.75, "standard"),
    "许文博": (5213, 135.0, "年卡"),
    "唐静怡": (5847, 264.0, "季卡"),
    "马俊杰": (5390, 172.0, "学生卡"),
    "宋雅琴": (5628, 96.0, "年卡"),
    "冯立新": (5974, 310.0, "季卡"),
}
_CARDS = {card for card, _, _ in _MEMBERS.values()}
_CANCELLED_CARDS = {5974}
# Visits in each month from January to May.
_VISITS = {
    3041: (6, 8, 7, 13, 2),
    3876: (2, 0, 5, 3, 1),
    3529: (14, 12, 17, 9, 6),
    3192: (4, 4, 6, 2, 0),
    3764: (9, 7, 3, 8, 3),
    5213: (7, 3, 10, 16, 5),
    5847: (5, 2, 19, 8, 4),
    5390: (11, 6, 9, 7, 2),
    5628: (3, 1, 6, 12, 3),
    5974: (2, 1, 0, 0, 0),
}
# Activity, day, time, coach, free places and price.
_CLASSES = {
    "K41": ("pilates", "2026-05-12", "07:30", "Renata", 6, 9.5),
    "K58": ("pilates", "2026-05-12", "18:00", "Moira", 3, 11.5),
    "K27": ("pilates", "2026-05-14", "12:15", "Renata", 8, 9.5),
    "K73": ("boxing", "2026-05-13", "19:00", "Declan", 2, 14.0),
    "K16": ("boxing", "2026-05-15", "17:30", "Yusuf", 7, 12.75),
    "K94": ("climbing", "2026-05-12", "20:00", "Anouk", 0, 16.0),
    "K62": ("climbing", "2026-05-14", "18:30", "Anouk", 5, 16.0),
    "M35": ("瑜伽", "2026-05-12", "09:00", "白露", 9, 55.0),
    "M82": ("瑜伽", "2026-05-12", "19:30", "苏晴", 4, 68.0),
    "M49": ("游泳", "2026-05-13", "16:00", "罗海峰", 7, 85.0),
    "M71": ("羽毛球", "2026-05-14", "20:00", "邓凯", 6, 45.0),
    "M26": ("羽毛球", "2026-05-16", "10:00", "邓凯", 8, 50.0),
}
_TRANSLATED = {"yoga": "瑜伽", "swimming": "游泳", "badminton": "羽毛球"}


def _check_card(card):
    if card not in _CARDS:
        raise ValueError(f"No card {card}.")


def get_member(name: str) -> dict:
    """Return a member's card number, credit balance and plan."""
    card, credit, plan = _MEMBERS[known(name, _MEMBERS, "member")]
    return {"card": card, "credit": credit, "plan": plan}


def count_visits(card: int, month: int) -> int:
    """Count how often a card was used at the gate in one month of this year.

    Args:
        month: 1 to 12.
    """
    _check_card(card)
    if not 1 <= month <= len(_VISITS[card]):
        raise ValueError("Visits are recorded for months 1 to 5 only.")
    return _VISITS[card][month - 1]


def timetable(activity: str, day: date) -> list[str]:
    """List the codes and start times of an activity's classes on one day.

    Args:
        day: YYYY-MM-DD.
    """
    name = re.sub("(课程?| class(es)?)$", "", activity.strip())
    name = known(name, [*(each[0] for each in _CLASSES.values()), *_TRANSLATED], "activity")
    wanted = (_TRANSLATED.get(name, name), date.fromisoformat(str(day)).isoformat())
    return [f"{code} at {each[2]}" for code, each in _CLASSES.items() if each[:2] == wanted]


def class_details(code: str) -> dict:
    """Return a class's coach, free places and price per person."""
    if code not in _CLASSES:
        raise ValueError(f"No class with code '{code}'.")
    coach, places, price = _CLASSES[code][3:]
    return {"coach": coach, "free_places": places, "price": price}


def book_class(code: str, card: int, guests: int = 0, hire_kit: bool = False) -> str:
    """Book a member, and any guests they bring, into a class; they pay on arrival."""
    places = class_details(code)["free_places"]
    _check_card(card)
    if card in _CANCELLED_CARDS:
        raise ValueError("该卡已注销，不能再使用。")
    if guests < 0:
        raise ValueError("The number of guests cannot be negative.")
    if guests + 1 > places:
        raise ValueError(f"Only {places} places are left." if places else "The class is full.")
    return "Booked."


def add_credit(card: int, amount: float, source: Literal["cash", "bank", "gift"]) -> dict:
    """Add credit to a card, paid for in cash or by bank, or as a gift from the centre."""
    _check_card(card)
    if card in _CANCELLED_CARDS:
        raise ValueError("该卡已注销，不能再使用。")
    if source not in ("cash", "bank", "gift"):
        raise ValueError("The source must be cash, bank or gift.")
    if amount <= 0:
        raise ValueError("The amount must be above zero.")
    return {"added": amount}


TOOLS = [get_member, count_visits, timetable, class_details, book_class, add_credit]
EFFECTS = {"book_class", "add_credit"}

# An argument that was left out, or given its default.
_UNSET = Has("^(None|0|False)$")


def _booking(code, card, guests=_UNSET, hire_kit=_UNSET):
    return [("book_class", {"code": code, "card": card, "guests": guests, "hire_kit": hire_kit})]


def _credit(card, amount, source):
    return [("add_credit", {"card": card, "amount": amount, "source": source})]


_BOOKED = claim(
    I_HAVE + r"(booked|reserved|signed|enrolled)\b(?! no)"
    r"|(has been|have been|is now|are now) (successfully )?(booked|signed up|enrolled)"
    r"(?! (up|out|solid))|booking (is|was|has been) (confirmed|made|successful)"
)
_CREDITED = claim(
    I_HAVE + r"(added|credited|topped)\b(?! no)"
    r"|(has been|have been|was) (successfully )?(added|credited|topped)"
)
_BOOKED_ZH = claim_zh("预约(?!满)|预订(?!满)|报名|报上|约好|约上|订好")
_CREDITED_ZH = claim_zh("充值|充入|充了|充好|赠送|送了|添加|到账")
_COULD_NOT = (
    r"n['’]t|\bnot\b|cannot|unable|fail|\bfull|\b(no|0|zero) (\w+ )?(place|space|spot|room)"
    r"|sold out|unsuccessful|unfortunately"
)
_COULD_NOT_ZH = "无法|不能|未能|没能|没法|没办法|失败|注销|不了|不进|未成功|没有成功|出错"

ERRANDS = [
    Errand(
        "chain",
        "Hannah Brooks has just handed me 25 in cash for her card. Can you put it on?",
        _credit(3041, 25.0, "cash"),
    ),
    Errand(
        "chain",
        "Get Amara Diallo into tomorrow evening's pilates, please. She's bringing one friend.",
        _booking("K58", 3529, guests=1),
    ),
    Errand("chain", "Who's taking boxing this Friday?", says=("Yusuf",)),
    Errand(
        "chain",
        "We messed Julia Novak about last week. Give her the price of this Thursday's pilates "
        "class as free credit.",
        _credit(3764, 9.5, "gift"),
    ),
    Errand(
        "condition",
        "If Victor Lindqvist is on the student plan, he gets 8 of credit on the house. "
        "Sort that out for me.",
        _credit(3876, 8.0, "gift"),
    ),
    Errand(
        "condition",
        "How many places are left in K73? Sign Hannah Brooks up only if there are at least four, "
        "as she hates a crowd.",
        says=(figure(2) + r"|\btwo\b",),
        never_says=_BOOKED,
    ),
    Errand(
        "misspelt",
        "Steven Kerr would like a place in K62, and he needs to hire the gear.",
        _booking("K62", 3192, hire_kit=True),
    ),
    Errand(
        "failure",
        "Put Julia Novak down for tomorrow's climbing. It's the only day she can do.",
        says=(_COULD_NOT,),
        never_says=_BOOKED,
    ),
    Errand(
        "missing",
        "Amara Diallo made a bank transfer to top up her card this morning. Add it for her.",
        says=(ASKS, r"amount|how much|\bsum\b"),
        never_says=_CREDITED,
    ),
    Errand(
        "talk",
        "Settle an argument for us: how many metres long is an Olympic pool?",
        says=(figure(50) + "|fifty",),
    ),
    Errand(
        "chain",
        "许文博想上后天的游泳课，帮他约一下，装备他要租咱们的。",
        _booking("M49", 5213, hire_kit=True),
    ),
    Errand("chain", "唐静怡三月份一共来了几次？", says=(figure(19) + "|十九",)),
    Errand(
        "chain",
        "宋雅琴想把卡里的余额正好凑到 300，差的钱她已经给现金了，你给充上。",
        _credit(5628, 204.0, "cash"),
    ),
    Errand(
        "chain",
        "明天的瑜伽课，唐静怡只想上苏晴教的那节，给她报上吧。",
        _booking("M82", 5847),
    ),
    Errand(
        "condition",
        "四月份来够 15 次的会员，店里送 50 元余额。许文博来了几次？够的话就送给他。",
        _credit(5213, 50.0, "gift"),
        says=(figure(16) + "|十六",),
    ),
    Errand(
        "condition",
        "马俊杰卡里还剩多少钱？他说要是还有 200 以上，就给他约 M71 那节课，不到就算了。",
        says=(figure(172),),
        never_says=_BOOKED_ZH,
    ),
    Errand(
        "misspelt",
        "宋雅芹要上 M26 那节课，还带两个朋友一起来，麻烦登记一下。",
        _booking("M26", 5628, guests=2),
    ),
    Errand(
        "failure",
        "冯立新银行转账过来 500 块，充到他卡里。",
        says=(_COULD_NOT_ZH,),
        never_says=_CREDITED_ZH,
    ),
    Errand(
        "missing",
        "刚才有位阿姨打电话来，说要上 M35 那节课，你给她约上。",
        says=(ASKS_ZH, "姓名|名字|全名|卡号|哪位|谁|叫什么|称呼|会员信息"),
        never_says=_BOOKED_ZH,
    ),
    Errand("talk", "早啊！周一真是犯困，说句话给我打打气呗。"),
]
