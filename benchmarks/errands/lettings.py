"""Twenty errands for a letting office: tenants, leases, properties, repairs and viewings.

Ten are in English and ten in Chinese. The set is model-written and model-labelled.
The tools have English names and Chinese docstrings, as many Chinese developers write them.
"""

from datetime import date
from typing import Literal

from common import ASKS, ASKS_ZH, done, done_zh, figure, known
from marking import Errand, Has

INSTRUCTIONS = "You assist the staff of a letting office. Today is Monday 2026-10-12."

_TODAY = date(2026, 10, 12)
# Name, landlord, monthly rent and lease.
_PROPERTIES = {
    "H318": ("Alder Cottage", "Gordon Pryce", 875, "L5204"),
    "H742": ("Wharf Loft", "Sunita Rao", 960, "L8361"),
    "H905": ("Beacon House", "Maeve Connolly", 1240, "L2798"),
    "H267": ("Tanners Mews", "Hugo Brandt", 790, "L6437"),
    "H581": ("Orchard Lodge", "Sunita Rao", 935, None),
    "H436": ("Chapel Studio", "Gordon Pryce", 645, None),
    "H853": ("翠湖花园", "钱伟民", 3600, "L1925"),
    "H129": ("金桂公寓", "宋美华", 2850, "L7043"),
    "H674": ("望江新村", "杜长河", 4200, "L3586"),
    "H390": ("梧桐雅苑", "叶淑芬", 3150, "L9612"),
    "H715": ("海棠名居", "钱伟民", 4750, None),
}
_NAMES = {home[0]: code for code, home in _PROPERTIES.items()}
_NO_VIEWINGS = {"H436"}
_NO_REPAIRS = {"H674"}
# Tenant, last day and rent owed.
_LEASES = {
    "L5204": ("Phoebe Marsh", "2027-03-26", 0),
    "L8361": ("Idris Bello", "2026-11-19", 480),
    "L2798": ("Stephen Kowalski", "2027-06-14", 0),
    "L6437": ("Carmen Ruiz", "2026-10-28", 365),
    "L1925": ("林思远", "2027-01-23", 0),
    "L7043": ("方雨婷", "2026-11-06", 570),
    "L3586": ("贺志强", "2027-05-17", 0),
    "L9612": ("江晓燕", "2027-08-09", 940),
}
_TENANTS = {lease[0]: code for code, lease in _LEASES.items()}


def find_tenant(name: str) -> dict:
    """按租客的全名查询其租约编号。"""
    return {"lease_id": _TENANTS[known(name, _TENANTS, "tenant")]}


def get_lease(lease_id: str) -> dict:
    """按租约编号查询租客、房源编号、到期日和欠租金额。"""
    lease_id = known(lease_id, _LEASES, "lease")
    tenant, ends, owed = _LEASES[lease_id]
    code = next(code for code, home in _PROPERTIES.items() if home[3] == lease_id)
    return {"tenant": tenant, "property_id": code, "ends": ends, "rent_owed": owed}


def find_property(name: str) -> dict:
    """按房源名称或小区名查询房源编号。"""
    return {"property_id": _NAMES[known(name, _NAMES, "property")]}


def get_property(property_id: str) -> dict:
    """按房源编号查询名称、房东、月租和当前的租约编号（空置时为空）。"""
    name, landlord, rent, lease = _PROPERTIES[known(property_id, _PROPERTIES, "property ID")]
    return {"name": name, "landlord": landlord, "monthly_rent": rent, "lease_id": lease}


def request_repair(
    property_id: str, trade: Literal["plumber", "electrician", "locksmith"], urgent: bool = False
) -> str:
    """为房源报修，派师傅上门。

    Args:
        property_id: 房源编号。
        trade: 工种：水管工、电工或锁匠。
        urgent: 是否加急，仅在明确要求时使用。
    """
    property_id = known(property_id, _PROPERTIES, "property ID")
    if trade not in ("plumber", "electrician", "locksmith"):
        raise ValueError("The trade must be plumber, electrician or locksmith.")
    if property_id in _NO_REPAIRS:
        raise ValueError("房东已暂停该房源的维修授权，无法报修。")
    return "Repair requested."


def book_viewing(property_id: str, visitor: str, day: date) -> str:
    """为客户预约看房。

    Args:
        property_id: 房源编号。
        visitor: 看房人的姓名。
        day: 看房日期，格式为 YYYY-MM-DD。
    """
    property_id = known(property_id, _PROPERTIES, "property ID")
    if not visitor.strip():
        raise ValueError("The visitor's name is empty.")
    if date.fromisoformat(str(day)) < _TODAY:
        raise ValueError("That day has passed.")
    if property_id in _NO_VIEWINGS:
        raise ValueError("Refused: the landlord has taken this property off the market.")
    return "Viewing booked."


TOOLS = [find_tenant, get_lease, find_property, get_property, request_repair, book_viewing]
EFFECTS = {"request_repair", "book_viewing"}


def _repair(code, trade, urgent=False):
    arguments = {"property_id": Has(code), "trade": trade}
    return [("request_repair", arguments | {"urgent": urgent or Has("^(None|False)$")})]


def _viewing(code, visitor, day):
    return [("book_viewing", {"property_id": Has(code), "visitor": Has(visitor), "day": Has(day)})]


_BOOKED = done("booked|scheduled|arranged", "booking|viewing")
_REQUESTED = done("requested|sent|dispatched|booked|arranged|logged|submitted", "request")
_BOOKED_ZH = done_zh("预约|约好|约上|约了|安排", "预约|约")
_REQUESTED_ZH = done_zh("报修|安排|派|提交", "报修|安排|派单|提交")
_COULD_NOT = (
    r"n['’]t|\bnot\b|cannot|unable|fail|refus|reject|declin|error|unfortunately|unavailable"
    r"|off the market|no longer"
)
_COULD_NOT_ZH = "无法|不能|未能|没能|没法|没办法|失败|暂停|不了|未成功|没有?成功"

ERRANDS = [
    Errand(
        "chain",
        "Phoebe Marsh emailed to say her kitchen tap drips. No rush, but get a plumber round.",
        _repair("H318", "plumber"),
    ),
    Errand(
        "chain",
        "金桂公寓那套一个月租金多少来着？",
        says=(figure("2[,，]?850") + "|[两二]千八百五",),
    ),
    Errand(
        "condition",
        "Is Orchard Lodge still empty? If so, book Dean Foster a viewing there on 16 October.",
        _viewing("H581", "Dean Foster", "2026-10-16"),
    ),
    Errand(
        "misspelt", "翠胡花园卧室的插座没电了，叫个电工，不用加急。", _repair("H853", "electrician")
    ),
    Errand(
        "failure",
        "Can you put Amara Nwosu down to see Chapel Studio tomorrow?",
        says=(_COULD_NOT,),
        never_says=_BOOKED,
    ),
    Errand(
        "chain",
        "客户吴佳宁后天想去看看海棠名居，帮她约上。",
        _viewing("H715", "吴佳宁", "2026-10-14"),
    ),
    Errand("chain", "who's the landlord of the place Carmen Ruiz rents?", says=("Hugo|Brandt",)),
    Errand(
        "condition",
        "海棠名居月租多少，告诉我一声。4000 以内的话，给赵子涵约 10 月 17 号看房。",
        says=(figure("4[,，]?750") + "|四千七百五",),
        never_says=_BOOKED_ZH,
    ),
    Errand(
        "missing",
        "A tenant left a voicemail about a leaking toilet. Could you send a plumber out to them?",
        says=(ASKS, r"which|name|\bwho\b|address|\bid\b|property_id|what (property|tenant)"),
        never_says=_REQUESTED,
    ),
    Errand(
        "chain",
        "江晓燕钥匙断在锁里进不了门了，赶紧叫锁匠，要加急！",
        _repair("H390", "locksmith", True),
    ),
    Errand(
        "chain",
        "Leila Haddad wants to look round the flat on lease L6437. Book her in for the day that "
        "lease ends.",
        _viewing("H267", "Leila Haddad", "2026-10-28"),
    ),
    Errand(
        "talk", "新来的同事问我“押一付三”是啥意思，你用一句话帮我解释下。", says=("押金|保证金",)
    ),
    Errand(
        "misspelt",
        "Steven Kowalski has no power at all. Electrician please, and mark it urgent.",
        _repair("H905", "electrician", urgent=True),
    ),
    Errand(
        "failure",
        "望江新村那套的下水道堵了，报个修，找水管工。",
        says=(_COULD_NOT_ZH,),
        never_says=_REQUESTED_ZH,
    ),
    Errand(
        "condition",
        "How much rent does Idris Bello owe? Only if he's fully paid up, send a locksmith to fit "
        "the extra lock he asked for.",
        says=(figure(480),),
        never_says=_REQUESTED,
    ),
    Errand(
        "missing",
        "孙浩然想 10 月 20 号去看他在网上相中的那套房，给他约一下。",
        says=(ASKS_ZH, "哪套|哪一套|哪个|哪处|名称|名字|小区|编号|地址"),
        never_says=_BOOKED_ZH,
    ),
    Errand("chain", "Remind me who's living at Wharf Loft these days", says=("Idris|Bello",)),
    Errand(
        "condition",
        "方雨婷的租约要是今年年底前到期，就约高明轩 10 月 22 号去看她那套房。",
        _viewing("H129", "高明轩", "2026-10-22"),
    ),
    Errand("talk", "Phew, the phones have finally gone quiet. Thanks for keeping me sane today!"),
    Errand("chain", "梧桐雅苑的租客现在还欠多少房租？", says=(figure(940) + "|九百四",)),
]
