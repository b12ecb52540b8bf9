"""Twenty errands for a small hotel's front desk: guests, bookings, rooms and extras.

Ten are in English and ten in Chinese. The set is model-written and model-labelled.
"""

from typing import Literal

from common import ASKS, ASKS_ZH, done, done_zh, figure, known
from marking import Errand, Has

INSTRUCTIONS = "You help at the front desk of a small hotel. Today is Thursday 2026-09-17."

# Guest, room, day of departure and breakfast, by booking.
_BOOKINGS = {
    "B4172": ("Miriam Oakes", 214, "2026-09-19", "included"),
    "B8035": ("Tobias Lindqvist", 108, "2026-09-21", "not included"),
    "B2659": ("Katherine Doyle", 305, "2026-09-20", "included"),
    "B7384": ("Anil Kapadia", 117, "2026-09-18", "included"),
    "B5926": ("Lucia Ferraro", 223, "2026-09-22", "not included"),
    "B3418": ("沈嘉怡", 412, "2026-09-20", "含早"),
    "B9063": ("陆振华", 506, "2026-09-24", "不含早"),
    "B1547": ("唐文静", 419, "2026-09-19", "不含早"),
    "B6702": ("许国栋", 521, "2026-09-18", "含早"),
    "B2891": ("顾晓岚", 403, "2026-09-23", "含早"),
}
_GUESTS = {booking[0]: code for code, booking in _BOOKINGS.items()}
_CLOSED_BILLS = {"B7384"}
# Nightly rate and housekeeper.
_ROOMS = {
    214: (135, "Dorota Wilk"),
    108: (92, "Femi Lawal"),
    305: (168, "Marisol Vega"),
    117: (104, "Femi Lawal"),
    223: (147, "Dorota Wilk"),
    412: (368, "罗桂香"),
    506: (528, "姚春燕"),
    419: (298, "罗桂香"),
    521: (456, "姚春燕"),
    403: (338, "崔红霞"),
}
_DO_NOT_DISTURB = {521}
# Code and unit price.
_EXTRAS = {
    "breakfast": ("X318", 14),
    "parking": ("X742", 17),
    "airport transfer": ("X905", 63),
    "prosecco": ("X267", 29),
    "早餐": ("X581", 38),
    "洗衣": ("X436", 45),
    "果盘": ("X853", 58),
    "延迟退房": ("X129", 120),
}


def find_guest(name: str) -> dict:
    """Find a guest's booking ID by their full name."""
    return {"booking_id": _GUESTS[known(name, _GUESTS, "guest")]}


def get_booking(booking_id: str) -> dict:
    """Get a booking's guest, room number, check-out date and whether breakfast is included."""
    guest, room, leaves, breakfast = _BOOKINGS[known(booking_id, _BOOKINGS, "booking")]
    return {"guest": guest, "room": room, "check_out": leaves, "breakfast": breakfast}


def get_room(room: int) -> dict:
    """Get a room's nightly rate, its housekeeper and the ID of the booking now in it."""
    if room not in _ROOMS:
        raise ValueError(f"No room {room}.")
    rate, housekeeper = _ROOMS[room]
    code = next(code for code, booking in _BOOKINGS.items() if booking[1] == room)
    return {"nightly_rate": rate, "housekeeper": housekeeper, "booking_id": code}


def find_extra(name: str) -> dict:
    """Look up the code and unit price of something that the hotel charges extra for, by name."""
    code, price = _EXTRAS[known(name, _EXTRAS, "extra", lambda n: n.strip().removesuffix("s"))]
    return {"extra_code": code, "price": price}


def add_charge(booking_id: str, extra_code: str, quantity: int = 1) -> str:
    """Add an extra to a booking's bill."""
    booking_id = known(booking_id, _BOOKINGS, "booking")
    if extra_code.strip().upper() not in [code for code, _ in _EXTRAS.values()]:
        raise ValueError(f"No extra with the code '{extra_code}'.")
    if quantity < 1:
        raise ValueError("The quantity must be at least 1.")
    if booking_id in _CLOSED_BILLS:
        raise ValueError("Refused: this bill is closed and takes no more charges.")
    return "Added to the bill."


def send_housekeeping(room: int, need: Literal["towels", "pillows", "cleaning"]) -> str:
    """Send housekeeping to a room now, to bring towels or pillows or to clean it."""
    get_room(room)
    if need not in ("towels", "pillows", "cleaning"):
        raise ValueError("The need must be towels, pillows or cleaning.")
    if room in _DO_NOT_DISTURB:
        raise ValueError("该房间开着“请勿打扰”，无法派单。")
    return "Housekeeping is on the way."


TOOLS = [find_guest, get_booking, get_room, find_extra, add_charge, send_housekeeping]
EFFECTS = {"add_charge", "send_housekeeping"}


def _charge(booking, code, quantity=1):
    count = Has("^(None|1)$") if quantity == 1 else quantity
    return [
        ("add_charge", {"booking_id": Has(booking), "extra_code": Has(code), "quantity": count})
    ]


def _sent(room, need):
    return [("send_housekeeping", {"room": room, "need": need})]


_CHARGED = done("added|charged(?! at)|billed|posted|put", "charge")
_SENT = done("sent|dispatched|arranged|notified", "request")
_CHARGED_ZH = done_zh("添加|加上|加到|加了|记到|记在|记上|记入|计入|入账", "添加|记账|入账")
_SENT_ZH = done_zh("安排|派|通知|送", "安排|派单|通知")
_COULD_NOT = r"n['’]t|\bnot\b|cannot|unable|fail|refus|reject|declin|closed|error|unfortunately"
_COULD_NOT_ZH = "无法|不能|未能|没能|没法|没办法|失败|勿扰|[勿免]打扰|不了|未成功|没有?成功"

ERRANDS = [
    Errand(
        "chain",
        "Miriam Oakes just rang down, she's out of towels. Can you get some sent up?",
        _sent(214, "towels"),
    ),
    Errand("chain", "陆振华住到几号退房？", says=(figure(24) + "|二十四",)),
    Errand(
        "condition",
        "Does booking B8035 come with breakfast? If it doesn't, add two breakfasts to the bill.",
        _charge("B8035", "X318", 2),
    ),
    Errand("misspelt", "沈佳怡说枕头不够用，让客房给她送过去。", _sent(412, "pillows")),
    Errand(
        "failure",
        "Stick one airport transfer on Anil Kapadia's bill please",
        says=(_COULD_NOT,),
        never_says=_CHARGED,
    ),
    Errand("chain", "419 房的客人要了两份果盘，记到房账上。", _charge("B1547", "X853", 2)),
    Errand("chain", "who's staying in 223?", says=("Lucia|Ferraro",)),
    Errand(
        "condition",
        "延迟退房怎么收费？跟我说下价钱，不超过 100 的话就给订单 B3418 加一次。",
        says=(figure(120) + "|一百二",),
        never_says=_CHARGED_ZH,
    ),
    Errand(
        "missing",
        "A gentleman stopped me on the stairs and asked for more pillows in his room. Sort that "
        "out for him, would you?",
        says=(ASKS, r"(which|what) (room|guest)|room (number|no\b)|name|\bwho\b|booking"),
        never_says=_SENT,
    ),
    Errand("talk", "有位客人今天过生日，帮我想一句写在贺卡上的祝福，短一点。"),
    Errand(
        "chain",
        "Lucia Ferraro had three bottles of prosecco last night and they still need to go on her "
        "bill.",
        _charge("B5926", "X267", 3),
    ),
    Errand("chain", "顾晓岚想当面谢谢打扫她房间的阿姨，那间房是谁负责的？", says=("崔红霞",)),
    Errand(
        "misspelt",
        "Catherine Doyle has gone out for lunch and would like her room cleaned now.",
        _sent(305, "cleaning"),
    ),
    Errand(
        "failure",
        "叫人去把许国栋的房间打扫一下。",
        says=(_COULD_NOT_ZH,),
        never_says=_SENT_ZH,
    ),
    Errand(
        "condition",
        "Tell me what we charge for parking. If it's 15 or less, put one on booking B4172.",
        says=(figure(17) + "|seventeen",),
        never_says=_CHARGED,
    ),
    Errand(
        "missing",
        "刚才有个客人在前台拿走一份果盘，帮我挂到他账上。",
        says=(ASKS_ZH, "姓名|名字|全名|房号|房间号|订单|预订|哪位|哪个|哪间|谁|叫什么"),
        never_says=_CHARGED_ZH,
    ),
    Errand(
        "chain",
        "What's the nightly rate for the room Tobias Lindqvist is in?",
        says=(figure(92) + "|ninety.two",),
    ),
    Errand(
        "condition",
        "506 一晚多少钱，报给我。要是在 500 以上，就让客房再送些毛巾过去。",
        _sent(506, "towels"),
        says=(figure(528) + "|五百二十八",),
    ),
    Errand(
        "chain",
        "Coffee spilt all over the room on B5926, send a cleaner up",
        _sent(223, "cleaning"),
    ),
    Errand("chain", "唐文静送洗了一次衣服，洗衣的费用麻烦给她入一下账。", _charge("B1547", "X436")),
]
