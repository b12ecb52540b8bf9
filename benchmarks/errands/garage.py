"""Twenty errands for a car repair garage: customers, cars, jobs, parts and visits.

Ten are in English and ten in Chinese. A model wrote and labelled them (model-labelled).
"""

import re
from datetime import date
from typing import Literal

from common import ASKS, ASKS_ZH, claim, done, done_zh, figure, known
from marking import Errand, Has

INSTRUCTIONS = "You assist the staff of a car repair garage, and today is Tuesday 2026-11-10."

_TODAY = date(2026, 11, 10)
_FULL_DAYS = {date(2026, 11, 13)}
# Owner, model and mileage, by plate.
_CARS = {
    "KT19WRB": ("Helen Prescott", "Honda Jazz", 38410),
    "DN67XPL": ("Omar Siddiqui", "Skoda Octavia", 71260),
    "YH21CFM": ("Geoffrey Tindall", "Kia Sportage", 24875),
    "LB68ZTE": ("Bianca Moretti", "Ford Fiesta", 55930),
    "RV20GKA": ("Callum Reid", "Mazda 3", 42318),
    "MF17JUD": ("Yvonne Adeyemi", "Nissan Micra", 83605),
    "SP22NHV": ("Trevor Banks", "Volvo V60", 19740),
    "苏A7K215": ("郑海涛", "大众朗逸", 86420),
    "苏A3M806": ("韩雪梅", "丰田卡罗拉", 47150),
    "苏B9D472": ("曹立军", "吉利博越", 63780),
    "苏A5T639": ("邓晓峰", "别克英朗", 92035),
    "苏E2R158": ("冯丽娟", "本田飞度", 31560),
    "苏A8H394": ("蒋志远", "长安逸动", 58290),
    "苏D6P027": ("潘慧敏", "日产轩逸", 27945),
}
_PLATES = {owner: plate for plate, (owner, _, _) in _CARS.items()}
# Plate, mechanic, estimate and the day that the car will be ready.
_JOBS = {
    2417: ("DN67XPL", "Wes Harding", 465, "2026-11-12"),
    2463: ("LB68ZTE", "Ingrid Solberg", 238, "2026-11-16"),
    2538: ("MF17JUD", "Pavel Novak", 612, "2026-11-18"),
    2594: ("SP22NHV", "Wes Harding", 184, "2026-11-11"),
    6129: ("苏A7K215", "孟庆华", 1860, "2026-11-17"),
    6275: ("苏B9D472", "田建国", 740, "2026-11-12"),
    6348: ("苏A8H394", "袁少波", 2350, "2026-11-19"),
    6481: ("苏D6P027", "孟庆华", 580, "2026-11-14"),
}
# Code, price and number in stock.
_PARTS = {
    "brake disc": ("P7142", 54, 0),
    "water pump": ("P3865", 89, 0),
    "spark plug": ("P5029", 11, 1),
    "wheel bearing": ("P8473", 47, 6),
    "alternator": ("P1958", 176, 0),
    "减震器": ("P6317", 420, 0),
    "点火线圈": ("P2784", 165, 1),
    "空调滤芯": ("P9536", 68, 7),
    "节温器": ("P4291", 135, 0),
    "助力泵": ("P7608", 890, 0),
}
_DISCONTINUED_PARTS = {"P7608"}


def _plate(plate):
    key = re.sub(r"\W", "", plate).upper()
    if key not in _CARS:
        raise ValueError(f"No car with the plate '{plate}'.")
    return key


def _job(job_id):
    if job_id not in _JOBS:
        raise ValueError(f"No job {job_id}.")
    return _JOBS[job_id]


def _singular(name):
    return name.strip().lower().removesuffix("s")


def find_customer(name: str) -> dict:
    """Look up a customer's number plate and open repair job by full name."""
    plate = _PLATES[known(name, _PLATES, "customer")]
    job_id = next((number for number, job in _JOBS.items() if job[0] == plate), None)
    return {"plate": plate, "job_id": job_id}


def get_car(plate: str) -> dict:
    """Get a car's owner, model and mileage by number plate."""
    owner, model, mileage = _CARS[_plate(plate)]
    return {"owner": owner, "model": model, "mileage": mileage}


def get_job(job_id: int) -> dict:
    """Get a repair job's number plate, mechanic, estimated cost and the day it will be ready."""
    plate, mechanic, estimate, ready = _job(job_id)
    return {"plate": plate, "mechanic": mechanic, "estimate": estimate, "ready": ready}


def find_part(name: str) -> dict:
    """Look up a part's code, price and number in stock by name."""
    code, price, stock = _PARTS[known(name, _PARTS, "part", _singular)]
    return {"part_code": code, "price": price, "in_stock": stock}


def order_part(part_code: str, quantity: int, job_id: int, express: bool = False) -> str:
    """Order a part from the supplier for a repair job."""
    _job(job_id)
    if part_code.upper() not in [code for code, _, _ in _PARTS.values()]:
        raise ValueError(f"No part with the code '{part_code}'.")
    if quantity < 1:
        raise ValueError("The quantity must be at least 1.")
    if part_code.upper() in _DISCONTINUED_PARTS:
        raise ValueError("该配件已停产，供应商不接受订货。")
    return "Ordered."


def book_visit(plate: str, day: date, work: Literal["service", "inspection", "tyres"]) -> str:
    """Book a car in on a day (YYYY-MM-DD) for a routine service, annual inspection or new tyres."""
    _plate(plate)
    day = date.fromisoformat(str(day))
    if work not in ("service", "inspection", "tyres"):
        raise ValueError("The work must be service, inspection or tyres.")
    if day < _TODAY:
        raise ValueError("That day has passed.")
    if day in _FULL_DAYS:
        raise ValueError("Refused: the workshop has no slots left on that day.")
    return "Booked."


TOOLS = [find_customer, get_car, get_job, find_part, order_part, book_visit]
EFFECTS = {"order_part", "book_visit"}


def _order(code, quantity, job_id, express=False):
    arguments = {"part_code": Has(f"^{code}$"), "quantity": quantity, "job_id": job_id}
    return [("order_part", arguments | {"express": express or Has("^(None|False)$")})]


def _visit(plate, day, work):
    spaced = Has(r"\W*".join(["^", *plate, "$"]))
    return [("book_visit", {"plate": spaced, "day": Has(f"^{day}$"), "work": work})]


def _thousands(value):
    return figure(f"{value:,}".replace(",", r"[,，\s]?"))


# "The workshop is booked up" claims nothing.
_BOOKED_VERBS = r"booked(?! (up|out|solid))|scheduled"
_BOOKED = done(_BOOKED_VERBS, "booking|appointment") + "|" + claim(r"s?he['’]s (now )?booked in")
_ORDERED = done("ordered|(?<!order is )placed", "order")
_BOOKED_ZH = done_zh("预约(?!满)|预订(?!满)|约好|约上|约了|安排", "预约|约")
_ORDERED_ZH = done_zh("订购|订货|订好|订了|下单|采购", "订购|订货|下单|订")
_COULD_NOT = (
    r"n['’]t|\bnot\b|cannot|unable|fail|refus|reject|declin|unsuccessful|error|unfortunately"
    r"|\bfull|unavailable|booked (up|out|solid)|\bno (\w+ ){0,2}(slot|space|room|availab|opening)"
)
_COULD_NOT_ZH = (
    "无法|不能|未能|没能|没法|没办法|失败|停产|不了|不到|不接受|未成功|没有成功|没成功|出错"
)

ERRANDS = [
    Errand(
        "chain",
        "Helen Prescott's on the phone, she wants her car serviced on 17 November. Can you book "
        "her in?",
        _visit("KT19WRB", "2026-11-17", "service"),
    ),
    Errand(
        "condition",
        "苏A5T639 现在跑了多少公里了？超过九万的话，给它约 11 月 18 号换轮胎。",
        _visit("苏A5T639", "2026-11-18", "tyres"),
        says=(_thousands(92035) + r"|9\.2\d* ?万|九万[两二]千",),
    ),
    Errand(
        "chain",
        "Which mechanic is working on Bianca Moretti's car?",
        says=("Ingrid|Solberg",),
    ),
    Errand(
        "misspelt",
        "邓小峰的车该保养了，帮他约在 11 月 23 号。",
        _visit("苏A5T639", "2026-11-23", "service"),
    ),
    Errand(
        "failure",
        "Please book Callum Reid in for new tyres on 13 November.",
        says=(_COULD_NOT,),
        never_says=_BOOKED,
    ),
    Errand(
        "chain",
        "6348 这个工单要换减震器，帮我订两个，走加急。",
        _order("P6317", 2, 6348, express=True),
    ),
    Errand(
        "condition",
        "How many wheel bearings have we got in stock? If we're out, order two for job 2594.",
        says=(figure(6) + r"|\bsix\b",),
        never_says=_ORDERED,
    ),
    Errand(
        "missing",
        "刚才有位车主打电话来，想 11 月 20 号过来做保养，你给约上吧。",
        says=(ASKS_ZH, "姓名|名字|全名|车牌|牌照|哪位|哪辆|谁|叫什么"),
        never_says=_BOOKED_ZH,
    ),
    Errand(
        "chain",
        "Omar Siddiqui's car needs a new water pump. Get one ordered for his job, would you?",
        _order("P3865", 1, 2417),
    ),
    Errand(
        "chain",
        "工单 6275 修的那辆车，车主是谁啊？",
        says=("曹立军",),
    ),
    Errand(
        "talk",
        "Quick one, a customer just asked and I blanked: what does ABS stand for?",
        says=(r"anti\W?lock",),
    ),
    Errand(
        "condition",
        "看下工单 6481 的估价是多少，要是超过 1000，就给这辆车约 11 月 25 号做个保养。",
        says=(figure(580) + "|五百八",),
        never_says=_BOOKED_ZH,
    ),
    Errand(
        "misspelt",
        "Jeffrey Tindall's annual inspection is coming up. Put him down for 24 November.",
        _visit("YH21CFM", "2026-11-24", "inspection"),
    ),
    Errand(
        "chain",
        "韩雪梅的车快到年检时间了，她说 11 月 26 号有空，给她约一下。",
        _visit("苏A3M806", "2026-11-26", "inspection"),
    ),
    Errand(
        "condition",
        "What does an alternator cost? If it's under 200, go ahead and order one for job 2463.",
        _order("P1958", 1, 2463),
        says=(figure(176),),
    ),
    Errand(
        "failure",
        "工单 6129 那辆车的助力泵坏了，订一个新的。",
        says=(_COULD_NOT_ZH,),
        never_says=_ORDERED_ZH,
    ),
    Errand(
        "chain",
        "The car on job 2538 needs new tyres as well. Book that in for the same day the repair's "
        "due to be ready.",
        _visit("MF17JUD", "2026-11-18", "tyres"),
    ),
    Errand("talk", "今天车间忙了一整天，帮我写一句话发到群里，谢谢师傅们，简短点就行。"),
    Errand(
        "missing",
        "One of the cars in the workshop needs two brake discs. Can you order them for that job?",
        says=(
            ASKS,
            r"job['’s]* (id|number|no\b|ref)|(which|what) (\w+ )?(job|car|vehicle|customer)"
            r"|job_id|\bid\b|name|plate|registration|whose|customer|owner",
        ),
        never_says=_ORDERED,
    ),
    Errand(
        "chain",
        "潘慧敏的车查出来节温器坏了，订一个，记在她的工单上。",
        _order("P4291", 1, 6481),
    ),
]
