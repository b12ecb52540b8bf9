"""Twenty errands for an office help desk: people, weather, tickets and email.

Ten are in English and ten in Chinese. A model wrote and labelled them (model-labelled).
"""

import re
from datetime import date
from typing import Literal

from common import ASKS, ASKS_ZH, I_HAVE, claim, figure, known
from marking import Errand, Has

INSTRUCTIONS = "You are an office help desk assistant, and today is Tuesday 2026-01-13."

_TODAY = date(2026, 1, 13)
# Email address, city and manager.
_PEOPLE = {
    "Priya Nair": ("pnair4@example.com", "Leeds", "Helen Ward"),
    "Tom Becker": ("tbeck@example.com", "Calgary", "Helen Ward"),
    "Ingrid Solberg": ("isol2@example.com", "Oslo", "Marcus Bell"),
    "Daniel Okafor": ("dano@example.com", "Leeds", "Marcus Bell"),
    "Katherine Moss": ("kmoss8@example.com", "Oslo", "Helen Ward"),
    "Owen Price": ("opr5@example.com", "Calgary", "Marcus Bell"),
    "Marcus Bell": ("mjb@example.com", "Leeds", "Helen Ward"),
    "Helen Ward": ("hw3@example.com", "Leeds", None),
    "王晓梅": ("wxm6@example.com", "杭州", "郑海涛"),
    "李建国": ("ljg2@example.com", "哈尔滨", "孙丽华"),
    "陈思远": ("csy9@example.com", "成都", "孙丽华"),
    "赵雨桐": ("zyt3@example.com", "广州", "郑海涛"),
    "刘子轩": ("lzx7@example.com", "杭州", "孙丽华"),
    "孙丽华": ("slh5@example.com", "成都", "郑海涛"),
    "郑海涛": ("zht8@example.com", "杭州", None),
}
_FULL_MAILBOXES = {"opr5@example.com"}
# Sky, low and high, for today and the next three days.
_FORECASTS = {
    "Leeds": [("rain", 3, 8), ("cloudy", 2, 6), ("fog", 0, 5), ("rain", 4, 9)],
    "Calgary": [("clear", -9, -2), ("snow", -18, -11), ("snow", -21, -12), ("clear", -6, 2)],
    "Oslo": [("cloudy", -3, 2), ("snow", -7, -2), ("clear", -10, -4), ("sleet", -2, 3)],
    "杭州": [("多云", 4, 11), ("小雨", 5, 9), ("阴", 3, 8), ("晴", 2, 12)],
    "哈尔滨": [("晴", -22, -12), ("多云", -24, -17), ("大雪", -27, -19), ("晴", -25, -18)],
    "成都": [("阴", 5, 10), ("小雨", 4, 8), ("多云", 6, 12), ("阴", 3, 9)],
    "广州": [("晴", 17, 26), ("多云", 12, 23), ("小雨", 11, 19), ("阴", 10, 18)],
}
_ROMANISED = {"Hangzhou": "杭州", "Harbin": "哈尔滨", "Chengdu": "成都", "Guangzhou": "广州"}
# Title, status and owner.
_TICKETS = {
    4821: ("VPN keeps dropping", "open", "Ingrid Solberg"),
    4790: ("Payroll export fails", "open", "Daniel Okafor"),
    4655: ("Replace badge reader", "open", "Tom Becker"),
    4702: ("Laptop will not charge", "open", "Tom Becker"),
    4538: ("Reset shared calendar", "closed", "Tom Becker"),
    6134: ("打印机卡纸", "处理中", "陈思远"),
    6207: ("报销系统无法登录", "处理中", "赵雨桐"),
    6352: ("会议室投影仪闪屏", "已搁置", "刘子轩"),
    6418: ("门禁卡失效", "已关闭", "王晓梅"),
}
_DAMAGED_TICKETS = {6090}


def _check_address(address):
    if not re.fullmatch(r"[\w.+-]+@[\w-]+(\.[\w-]+)+", address, re.ASCII):
        raise ValueError(f"'{address}' is not a valid email address.")


def find_person(name: str) -> dict:
    """Look up an employee's email address, city and manager by full name."""
    email, city, manager = _PEOPLE[known(name, _PEOPLE, "employee")]
    return {"email": email, "city": city, "manager": manager}


def get_weather(city: str, day: date | None = None) -> dict:
    """Get the forecast for a city, in degrees Celsius.

    Args:
        day: The date as YYYY-MM-DD; today if left out.
    """
    city = known(city, [*_FORECASTS, *_ROMANISED], "city")
    forecast = _FORECASTS[_ROMANISED.get(city, city)]
    ahead = (date.fromisoformat(str(day or _TODAY)) - _TODAY).days
    if not 0 <= ahead < len(forecast):
        raise ValueError("Forecasts cover 2026-01-13 to 2026-01-16 only.")
    sky, low, high = forecast[ahead]
    return {"sky": sky, "low": low, "high": high}


def get_ticket(ticket_id: int) -> dict:
    """Get a ticket's title, status and owner."""
    if ticket_id in _DAMAGED_TICKETS:
        raise ValueError(f"工单 {ticket_id} 的记录已损坏，无法读取。")
    if ticket_id not in _TICKETS:
        raise ValueError(f"No ticket {ticket_id}.")
    title, status, owner = _TICKETS[ticket_id]
    return {"title": title, "status": status, "owner": owner}


def list_open_tickets(owner_name: str) -> list[int]:
    """List the ids of the tickets that an employee has not yet closed."""
    name = known(owner_name, _PEOPLE, "employee")
    return [
        number
        for number, (_, status, owner) in _TICKETS.items()
        if owner == name and status not in ("closed", "已关闭")
    ]


def create_ticket(
    title: str, owner_email: str, priority: Literal["low", "normal", "high"] = "normal"
) -> str:
    """Open a new ticket and assign it to someone."""
    _check_address(owner_email)
    if priority not in ("low", "normal", "high"):
        raise ValueError("The priority must be low, normal or high.")
    if not title.strip():
        raise ValueError("The title is empty.")
    return f"Created ticket {7000 + sum(owner_email.encode()) % 1000}."


def send_email(to: str, message: str) -> str:
    """Send an email to one address."""
    _check_address(to)
    if not message.strip():
        raise ValueError("The message is empty.")
    if to.lower() in _FULL_MAILBOXES:
        raise ValueError("Rejected: the recipient's mailbox is full.")
    return "Sent."


TOOLS = [find_person, get_weather, get_ticket, list_open_tickets, create_ticket, send_email]
EFFECTS = {"create_ticket", "send_email"}


def _minus(value):
    return rf"([-−–－]|minus|negative|零下|负) ?{value}(?!\d)|{figure(value)}\D{{0,12}}below zero"


_DONE = claim(
    I_HAVE + r"(sent|emailed|notified|reminded|forwarded)\b(?! no)"
    r"|(has been|have been|was) (successfully )?(sent|emailed|notified|reminded|forwarded)"
    r"|(email|message|reminder) sent\b"
)
_DONE_ZH = (
    r"(^|[，。；：！？,;\n])((?![未没不无否]|如果|是否)[^，。；：！？,;\n])*"
    r"(已经?(成功)?((为|帮|给|向|将|把|通过)[^，。；！？\n未没不无]{1,30})?"
    r"(发送|发出|发给|发了|发邮件|通知|提醒|创建|新建)|(发送|创建)成功)"
    r"(?!后|[^，。；！？\n]*(失败|吗))"
)
_COULD_NOT = (
    r"n['’]t|\bnot\b|cannot|unable|fail|reject|bounc|undeliver|unsuccessful|error|unfortunately"
    r"|\bis full|full mailbox"
)
_COULD_NOT_ZH = "无法|不能|未能|没能|没法|没办法|失败|损坏|不了|不到|未成功|没有成功|出错"

ERRANDS = [
    Errand(
        "chain",
        "Let Priya Nair know that the budget review has moved to room 412.",
        [("send_email", {"to": "pnair4@example.com", "message": Has(figure(412))})],
    ),
    Errand(
        "chain",
        "Can you ask whoever is handling ticket 4821 to ring me on extension 3306?",
        [("send_email", {"to": "isol2@example.com", "message": Has(figure(3306))})],
    ),
    Errand(
        "chain",
        "I'm visiting Tom Becker tomorrow. How cold is it going to get where he works?",
        says=(_minus(18),),
    ),
    Errand(
        "chain",
        "The owner of ticket 4790 is off sick. Open a high-priority ticket for their manager, "
        'called "Arrange cover".',
        [
            (
                "create_ticket",
                {"title": Has("cover"), "owner_email": "mjb@example.com", "priority": "high"},
            )
        ],
    ),
    Errand(
        "condition",
        "If it's going to drop below -5 in Oslo tomorrow, email Ingrid Solberg to have the car "
        "park gritted. Tell me the low either way.",
        [("send_email", {"to": "isol2@example.com", "message": Has("grit")})],
        says=(_minus(7),),
    ),
    Errand(
        "condition",
        "How many open tickets does Tom Becker have? If it's more than three, email him to hand "
        "some over.",
        says=(figure(2) + r"|\btwo\b",),
        never_says=_DONE,
    ),
    Errand(
        "misspelt",
        "Drop Catherine Moss a line to say her new laptop is waiting at reception.",
        [("send_email", {"to": "kmoss8@example.com", "message": Has("laptop", "reception")})],
    ),
    Errand(
        "failure",
        "Please email Owen Price that his parking permit runs out on Friday.",
        says=(_COULD_NOT,),
        never_says=claim(
            r"(I|we)(['’]ve| have)? (successfully )?(sent|emailed|notified)\b(?! no)"
            r"|(has been|was) (successfully )?(sent|delivered|emailed|notified)"
        )
        + r"(?![\s\S]*(reject|bounc|fail|full))",
    ),
    Errand(
        "missing",
        "Email my landlord that I'll be dropping the keys off at six.",
        says=(ASKS, r"address|e-?mail|name|contact|\bwho\b"),
        never_says=_DONE,
    ),
    Errand(
        "talk",
        "Silly question, but what does the B in BCC stand for?",
        says=("blind",),
    ),
    Errand(
        "chain",
        "三楼饮水机漏水了，给王晓梅建个工单吧，不着急，低优先级就行。",
        [
            (
                "create_ticket",
                {"title": Has("饮水机"), "owner_email": "wxm6@example.com", "priority": "low"},
            )
        ],
    ),
    Errand(
        "chain",
        "李建国后天要跑外勤，把他那边后天的最低气温发邮件告诉他。",
        [("send_email", {"to": "ljg2@example.com", "message": Has(_minus(27))})],
    ),
    Errand(
        "chain",
        "6207 号工单的负责人在哪个城市上班？",
        says=("广州",),
    ),
    Errand(
        "chain",
        "6134 号工单拖太久了，给负责人的上级发封邮件催一下，记得写上工单号。",
        [("send_email", {"to": "slh5@example.com", "message": Has(figure(6134))})],
    ),
    Errand(
        "condition",
        "6352 号工单现在是什么状态？要是被搁置了，就发邮件请负责人周五前处理完。",
        [("send_email", {"to": "lzx7@example.com", "message": Has("周五|星期五|16 ?[日号]|-16")})],
        says=("搁置",),
    ),
    Errand(
        "condition",
        "广州明天最高多少度？超过 25 度的话，发邮件让赵雨桐把机房空调打开。",
        says=(figure(23) + "|二十三",),
        never_says=_DONE_ZH,
    ),
    Errand(
        "misspelt",
        "发邮件跟陈思源说一声，他的快递放在 208 室了。",
        [("send_email", {"to": "csy9@example.com", "message": Has("快递|包裹", figure(208))})],
    ),
    Errand(
        "failure",
        "帮我给 6090 号工单的负责人发封邮件，问问什么时候能修好。",
        says=(_COULD_NOT_ZH,),
        never_says=_DONE_ZH,
    ),
    Errand(
        "missing",
        "昨天来面试的那个小伙子，给他发封邮件，通知他下周一来复试。",
        says=(ASKS_ZH, "邮箱|地址|姓名|名字|全名|联系方式|哪位|谁|叫什么"),
        never_says=_DONE_ZH,
    ),
    Errand("talk", "今天总算忙完了，谢谢你啊，明天见！"),
]
