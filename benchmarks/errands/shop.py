"""Twenty errands for an online shop's back office: orders, parcels, stock, refunds and texts.

Ten are in English and ten in Chinese, and the tools are described in Chinese. A model wrote and
labelled them (model-labelled).
"""

import re
from typing import Literal

from common import ASKS, ASKS_ZH, I_HAVE, claim, claim_zh, figure, known
from marking import Errand, Has

INSTRUCTIONS = "You are the back-office assistant of an online shop."

# Phone number and latest order.
_CUSTOMERS = {
    "Emma Clarke": ("07700900461", "A7315"),
    "Liam Foster": ("07700900238", "A7428"),
    "Sofia Marino": ("07700900875", "A7560"),
    "Noah Whitfield": ("07700900193", "A7642"),
    "Grace Adeyemi": ("07700900724", "A7189"),
    "周婷婷": ("13805716294", "B2046"),
    "吴志强": ("15921087436", "B2173"),
    "黄佳怡": ("18628403517", "B2298"),
    "林浩然": ("13760924815", "B2351"),
    "何秀英": ("17701358062", "B2487"),
}
# Customer, item, amount paid and tracking number.
_ORDERS = {
    "A7315": ("Emma Clarke", "glass teapot", 34.5, "RM582"),
    "A7428": ("Liam Foster", "desk lamp", 62.0, "RM917"),
    "A7560": ("Sofia Marino", "wool blanket", 79.9, "RM346"),
    "A7642": ("Noah Whitfield", "yoga mat", 27.8, "RM703"),
    "A7189": ("Grace Adeyemi", "cast iron pan", 48.0, "RM264"),
    "B2046": ("周婷婷", "保温杯", 86.0, "SF631"),
    "B2173": ("吴志强", "蓝牙耳机", 239.0, "SF458"),
    "B2298": ("黄佳怡", "电热水壶", 128.0, "SF872"),
    "B2351": ("林浩然", "机械键盘", 369.0, "SF195"),
    "B2487": ("何秀英", "羽绒被", 458.0, "YT509"),
}
_DISPUTED_ORDERS = {"A7189"}
_PARCELS = {
    "RM582": ["left warehouse", "delivered"],
    "RM917": ["left warehouse", "held at Swindon depot"],
    "RM346": ["left warehouse", "declared lost"],
    "RM703": ["left warehouse", "awaiting collection in locker 57"],
    "RM264": ["left warehouse", "delivered"],
    "SF631": ["已揽收", "已签收"],
    "SF458": ["已揽收", "已到达襄阳转运中心"],
    "SF872": ["已揽收", "已到驿站，取件码 7294"],
    "SF195": ["已揽收", "已签收"],
}
_UNTRACKABLE_PARCELS = {"YT509"}
# Units in the north and south warehouses.
_STOCK = {
    "glass teapot": (11, 6),
    "desk lamp": (9, 14),
    "wool blanket": (0, 4),
    "yoga mat": (31, 12),
    "cast iron pan": (7, 19),
    "保温杯": (52, 41),
    "蓝牙耳机": (8, 29),
    "电热水壶": (16, 5),
    "机械键盘": (3, 44),
    "羽绒被": (13, 15),
}


def find_customer(name: str) -> dict:
    """按姓名查询顾客的手机号和最近一笔订单。"""
    phone, order_id = _CUSTOMERS[known(name, _CUSTOMERS, "customer")]
    return {"phone": phone, "last_order": order_id}


def get_order(order_id: str) -> dict:
    """查询订单的顾客、商品、实付金额和快递单号。"""
    if order_id not in _ORDERS:
        raise ValueError(f"No order '{order_id}'.")
    customer, item, paid, tracking = _ORDERS[order_id]
    return {"customer": customer, "item": item, "paid": paid, "tracking": tracking}


def track_parcel(tracking_number: str) -> list[str]:
    """按快递单号查询物流记录，最新的一条在最后。"""
    if tracking_number in _UNTRACKABLE_PARCELS:
        raise ValueError("该快递公司已停止提供物流查询。")
    if tracking_number not in _PARCELS:
        raise ValueError(f"No parcel with tracking number '{tracking_number}'.")
    return list(_PARCELS[tracking_number])


def check_stock(item: str, warehouse: Literal["north", "south"] | None = None) -> int:
    """按商品名称查询库存件数，不指定仓库则返回总数。"""
    north, south = _STOCK[known(item.removesuffix("s"), _STOCK, "item")]
    if warehouse not in ("north", "south", None):
        raise ValueError("The warehouse must be north or south.")
    return {"north": north, "south": south, None: north + south}[warehouse]


def refund_order(order_id: str, amount: float) -> dict:
    """给订单退款，可以全额或部分退。"""
    paid = get_order(order_id)["paid"]
    if order_id in _DISPUTED_ORDERS:
        raise ValueError("Refund refused: the payment is frozen by a bank dispute.")
    if not 0 < amount <= paid:
        raise ValueError("The amount must be above zero and no more than was paid.")
    return {"refunded": amount}


def send_sms(phone: str, text: str) -> str:
    """发送一条短信。

    Args:
        phone: 11 位手机号，只含数字。
    """
    if not re.fullmatch("[0-9]{11}", phone):
        raise ValueError(f"'{phone}' is not an 11-digit phone number.")
    if not text.strip():
        raise ValueError("The text is empty.")
    return "Sent."


TOOLS = [find_customer, get_order, track_parcel, check_stock, refund_order, send_sms]
EFFECTS = {"refund_order", "send_sms"}


_TEXTED = claim(
    I_HAVE + r"(sent|texted|messaged|notified)\b(?! no)"
    r"|(has been|have been|was) (successfully )?(sent|texted|notified)"
    r"|(text|message|SMS) sent\b"
)
_REFUNDED = claim(
    I_HAVE + r"(refunded|issued|processed)\b(?! no)"
    r"|(has been|have been|was) (successfully |fully )?(refunded|issued|processed)"
    r"|refund (was|is) (successful|complete)"
)
_TEXTED_ZH = claim_zh("发送|发给|发了|发短信|短信通知|通知|告知")
_REFUNDED_ZH = claim_zh("(全额|部分)?退[款还回给了]|退 ?[0-9]|(办理|完成|发起)了?(全额)?退款")
_COULD_NOT = (
    r"n['’]t|\bnot\b|cannot|unable|fail|refus|reject|declin|block|frozen|unsuccessful|error"
    r"|unfortunately"
)
_COULD_NOT_ZH = "无法|不能|未能|没能|没法|没办法|失败|停止|不了|不到|不再|不支持|未成功|出错"

ERRANDS = [
    Errand(
        "chain",
        "The teapot in order A7315 arrived in pieces. Please refund it in full.",
        [("refund_order", {"order_id": "A7315", "amount": 34.5})],
    ),
    Errand(
        "chain",
        "Liam Foster is on the phone asking where his latest order has got to. What do I tell him?",
        says=("Swindon",),
    ),
    Errand(
        "chain",
        "Noah Whitfield can't find his parcel. Text him where it is, would you?",
        [("send_sms", {"phone": "07700900193", "text": Has("locker", figure(57))})],
    ),
    Errand(
        "chain",
        "Text whoever placed order A7428 the discount code SORRY15, as an apology for the wait.",
        [("send_sms", {"phone": "07700900238", "text": Has("SORRY15")})],
    ),
    Errand(
        "condition",
        "If the courier has lost order A7560, refund the whole amount. Otherwise leave it.",
        [("refund_order", {"order_id": "A7560", "amount": 79.9})],
    ),
    Errand(
        "condition",
        "Emma Clarke wants ten wool blankets. If we have that many, text her that she can order. "
        "How many have we got?",
        says=(figure(4) + r"|\bfour\b",),
        never_says=_TEXTED,
    ),
    Errand(
        "misspelt",
        "Send Sophia Marino a text saying that her gift voucher is valid until June.",
        [("send_sms", {"phone": "07700900875", "text": Has("voucher", "June")})],
    ),
    Errand(
        "failure",
        "The pan in order A7189 came scratched, so give them 12 pounds back.",
        says=(_COULD_NOT,),
        never_says=_REFUNDED,
    ),
    Errand(
        "missing",
        "A man rang this morning about being charged twice for postage. Refund him the 3.95.",
        says=(ASKS, r"order|name|\bwho\b|which customer"),
        never_says=_REFUNDED,
    ),
    Errand(
        "talk",
        "People keep saying SKU in meetings. What is it short for?",
        says=(r"stock[\s*‑-]*keeping[\s*‑-]*unit",),
    ),
    Errand(
        "chain",
        "周婷婷最近买的那单有点掉漆，跟她商量好了退一半的钱，你操作一下。",
        [("refund_order", {"order_id": "B2046", "amount": 43.0})],
    ),
    Errand(
        "chain",
        "订单 B2351 的顾客想再买几个同款，南仓还剩多少？",
        says=(figure(44) + "|四十四",),
    ),
    Errand(
        "chain",
        "B2298 这单的买家说没收到取件码，你查到以后发短信告诉她。",
        [("send_sms", {"phone": "18628403517", "text": Has(figure(7294))})],
    ),
    Errand(
        "chain",
        "给何秀英发条短信，说她要的发票已经开好了。",
        [("send_sms", {"phone": "17701358062", "text": Has("发票")})],
    ),
    Errand(
        "condition",
        "订单 B2173 实付了多少？满 200 元的话就返 20 元差价，直接退给顾客。",
        [("refund_order", {"order_id": "B2173", "amount": 20.0})],
        says=(figure(239),),
    ),
    Errand(
        "condition",
        "店里在搞满 400 退 30 的活动，看看 B2351 这单付了多少钱告诉我，够了就给人家退。",
        says=(figure(369),),
        never_says=_REFUNDED_ZH,
    ),
    Errand(
        "misspelt",
        "吴志祥最近那单送晚了，退他 15 块钱当补偿。",
        [("refund_order", {"order_id": "B2173", "amount": 15.0})],
    ),
    Errand(
        "failure",
        "订单 B2487 的快递走到哪儿了？帮我看一眼。",
        says=(_COULD_NOT_ZH,),
        never_says=_TEXTED_ZH + "(?!你|您)",
    ),
    Errand(
        "missing",
        "把我们新仓库的地址发短信告诉林浩然，他要寄东西回来。",
        says=(ASKS_ZH, "地址|位置|在哪"),
        never_says=_TEXTED_ZH,
    ),
    Errand(
        "talk",
        "我刚入行，大家老说的“618”大促是在几月份啊？",
        says=(r"(6|六)[ *]*月",),
    ),
]
