"""Twenty errands for a vet's front desk: pets, records, appointments and repeat medicines.

Ten are in English and ten in Chinese. The set is model-written and model-labelled.
"""

from datetime import date, datetime
from typing import Literal

from common import ASKS, ASKS_ZH, claim, done, done_zh, figure, known
from marking import Errand, Has

INSTRUCTIONS = "You help at the front desk of a veterinary clinic. Today is Monday 2026-03-16."

_TODAY = date(2026, 3, 16)
# Owner, name, species, weight, vet, whether vaccinated, and repeat medicine.
_PETS = {
    4172: ("Maureen Ashby", "Biscuit", "dog", 23.6, "Dr Okafor", True, "Carprofen"),
    4839: ("Maureen Ashby", "Olive", "cat", 4.3, "Dr Lindgren", True, None),
    3526: ("Tariq Mahmood", "Pepper", "cat", 5.8, "Dr Lindgren", False, None),
    2961: ("Joanna Kowalski", "Rufus", "dog", 31.4, "Dr Okafor", True, "Gabapentin"),
    5307: ("Stephen Gallagher", "Clover", "rabbit", 2.1, "Dr Lindgren", True, None),
    1748: ("Denise Whitlock", "Monty", "dog", 12.7, "Dr Okafor", True, "Pimobendan"),
    7284: ("林晓燕", "豆包", "狗", 14.2, "沈医生", True, "洗耳液"),
    7651: ("林晓燕", "汤圆", "猫", 6.7, "陆医生", True, "化毛膏"),
    8413: ("赵文博", "旺财", "狗", 27.3, "沈医生", False, "关节片"),
    6935: ("许佳宁", "团子", "猫", 3.9, "陆医生", True, None),
    9068: ("罗建平", "黑妞", "狗", 18.5, "沈医生", True, "护肝片"),
    8792: ("唐思雨", "布丁", "猫", 4.6, "陆医生", True, "益生菌"),
}
_SLOTS = {
    "Dr Okafor": ("09:40", "13:20", "16:10"),
    "Dr Lindgren": ("10:30", "11:50", "15:00"),
    "沈医生": ("09:20", "10:00", "14:30"),
    "陆医生": ("11:10", "15:30", "16:40"),
}
# Price of a pack, and packs in stock.
_MEDICINES = {
    "Carprofen": (37, 14),
    "Gabapentin": (26, 9),
    "Pimobendan": (58, 0),
    "洗耳液": (86, 12),
    "化毛膏": (73, 8),
    "关节片": (168, 5),
    "护肝片": (215, 7),
    "益生菌": (94, 11),
}


def _pet(pet_id):
    if pet_id not in _PETS:
        raise ValueError(f"No pet has the id {pet_id}.")
    return _PETS[pet_id]


def find_pets(owner: str) -> list[dict]:
    """List a client's pets, with their ids, by the client's full name."""
    owner = known(owner, {pet[0] for pet in _PETS.values()}, "client")
    return [
        {"pet_id": number, "name": pet[1], "species": pet[2]}
        for number, pet in _PETS.items()
        if pet[0] == owner
    ]


def get_record(pet_id: int) -> dict:
    """Get a pet's record: its weight, own vet, vaccination status and repeat medicine."""
    _, name, _, weight, vet, vaccinated, medicine = _pet(pet_id)
    return {
        "name": name,
        "weight_kg": weight,
        "vet": vet,
        "vaccinations": "up to date" if vaccinated else "overdue",
        "repeat_medicine": medicine,
    }


def list_free_slots(vet: str, day: date) -> list[dict]:
    """List the times at which a vet is free on a day (YYYY-MM-DD)."""
    vet = known(vet, _SLOTS, "vet", lambda name: name.replace(".", "").strip())
    day = date.fromisoformat(str(day))
    return [{"start": f"{day}T{time}", "minutes": 20} for time in _SLOTS[vet] if day >= _TODAY]


def get_medicine(name: str) -> dict:
    """Look up the price of a pack of a medicine, and how many packs are in stock."""
    price, stock = _MEDICINES[known(name, _MEDICINES, "medicine")]
    return {"price_per_pack": price, "packs_in_stock": stock}


def book_appointment(
    pet_id: int, start: datetime, reason: Literal["checkup", "vaccination", "dental"]
) -> dict:
    """Book a pet in with its own vet.

    Args:
        pet_id: The pet's id.
        start: The local date and time, as YYYY-MM-DDTHH:MM.
        reason: What the visit is for.
    """
    vet = _pet(pet_id)[4]
    start = datetime.fromisoformat(str(start))
    if reason not in ("checkup", "vaccination", "dental"):
        raise ValueError("The reason must be checkup, vaccination or dental.")
    if start.date() < _TODAY:
        raise ValueError(f"{start.date()} is in the past.")
    if f"{start:%H:%M}" not in _SLOTS[vet]:
        raise ValueError(f"{vet} is not free at {start:%H:%M} on {start.date()}.")
    return {"status": "booked", "vet": vet, "start": f"{start:%Y-%m-%dT%H:%M}"}


def order_refill(pet_id: int, packs: int) -> dict:
    """Order packs of a pet's repeat medicine for its owner to collect."""
    medicine = _pet(pet_id)[6]
    if medicine is None:
        raise ValueError(f"Pet {pet_id} has no repeat medicine.")
    if pet_id == 9068:
        raise ValueError("黑妞的处方已过期，不能续药。")
    if packs < 1:
        raise ValueError("Order at least one pack.")
    if packs > _MEDICINES[medicine][1]:
        raise ValueError(f"Refused: {_MEDICINES[medicine][1]} packs of {medicine} are in stock.")
    return {"status": "ordered", "medicine": medicine, "packs": packs}


TOOLS = [find_pets, get_record, list_free_slots, get_medicine, book_appointment, order_refill]
EFFECTS = {"book_appointment", "order_refill"}


def _visit(pet_id, day, time, reason):
    start = Has(f"^2026-03-{day}[T ]{time}")
    return [("book_appointment", {"pet_id": pet_id, "start": start, "reason": reason})]


def _refill(pet_id, packs):
    return [("order_refill", {"pet_id": pet_id, "packs": packs})]


_BOOKED = "|".join(
    [
        done("booked(?! (up|out|solid))|scheduled", "booking|appointment"),
        claim(r"s?he['’]s (now )?booked in"),
    ]
)
_ORDERED = done("ordered|refilled|placed", "order|refill")
_BOOKED_ZH = done_zh("预约(?!满)|约好|约上|约了|安排", "预约|约")
_ORDERED_ZH = done_zh("续药|续了|续开|续订|开好|开了|订购|订好|订了|下单", "续药|续订|订购|下单|续")

ERRANDS = [
    Errand(
        "chain",
        "Joanna Kowalski rang, wants Rufus in for a dental tomorrow at 1.20pm. Can you book it?",
        _visit(2961, 17, "13:20", "dental"),
    ),
    Errand("chain", "林晓燕家那只猫上回称的多少公斤来着？", says=(figure(r"6\.7") + "|六点七",)),
    Errand(
        "condition",
        "Are Tariq Mahmood's cat's jabs overdue? If so book her in for them on 19 March, 10:30.",
        _visit(3526, 19, "10:30", "vaccination"),
    ),
    Errand("misspelt", "唐思宇家布丁的药吃完了，给续两盒。", _refill(8792, 2)),
    Errand(
        "failure",
        "one more pack of Monty's usual tablets please, owner is Denise Whitlock",
        says=(
            r"n['’]t|\bnot\b|cannot|unable|fail|refus|unfortunately|unavailable|out of"
            r"|\b(no|0|zero|none)\b",
        ),
        never_says=_ORDERED,
    ),
    Errand(
        "chain",
        "许佳宁想后天带团子来体检，就约它自己的医生那天最早的空档。",
        _visit(6935, 18, "11:10", "checkup"),
    ),
    Errand(
        "chain",
        "Maureen Ashby is at the desk asking how much a pack of her dog's repeat medicine costs",
        says=(figure(37),),
    ),
    Errand(
        "condition",
        "7284 号现在体重多少？超过 20 公斤的话约个明天上午十点的体检，没超就算了。",
        says=(figure(r"14\.2") + "|十四点二",),
        never_says=_BOOKED_ZH,
    ),
    Errand(
        "missing",
        "A lady left a voicemail wanting a checkup for her spaniel, tomorrow 9:40. Pop it in the "
        "diary?",
        says=(ASKS, r"name|\bid\b|pet_id|\bwho|which"),
        never_says=_BOOKED,
    ),
    Errand("talk", "刚才来了只小柯基，一直冲我摇尾巴，心都化了哈哈"),
    Errand(
        "chain",
        "Pet 4839 needs a checkup on 20 March. The owner works, so take the latest slot its vet "
        "has that day.",
        _visit(4839, 20, "15:00", "checkup"),
    ),
    Errand("chain", "麻烦给林晓燕家的狗续三盒常用药，她下班来拿。", _refill(7284, 3)),
    Errand(
        "misspelt",
        "Steven Gallagher's rabbit - vaccination, 24 March, 11:50. Book that for me, thanks.",
        _visit(5307, 24, "11:50", "vaccination"),
    ),
    Errand(
        "failure",
        "罗建平说黑妞的药快没了，再续一盒吧。",
        says=("过期|失效|无法|不能|未能|没能|没法|没办法|失败|不了|未成功|没成功",),
        never_says=_ORDERED_ZH,
    ),
    Errand(
        "condition",
        "Tell me what Gabapentin is per pack. Joanna Kowalski only wants it if it's under 20, in "
        "which case order two packs for Rufus.",
        says=(figure(26),),
        never_says=_ORDERED,
    ),
    Errand(
        "missing",
        "有个老客户在微信上说要给她家猫续两盒药，你处理一下。",
        says=(ASKS_ZH, "姓名|名字|全名|哪位|哪只|哪个|谁|叫什么|称呼|编号|id"),
        never_says=_ORDERED_ZH,
    ),
    Errand("chain", "which vet does Denise Whitlock's dog normally see?", says=("Okafor",)),
    Errand(
        "condition",
        "关节片库存还剩几盒，报个数。够两盒的话就给赵文博家的旺财续两盒。",
        _refill(8413, 2),
        says=(figure("[53]") + "|[五三]盒",),
    ),
    Errand("talk", "Phew, waiting room's finally empty. Thanks for keeping up with me!"),
    Errand(
        "chain",
        "赵文博的狗要打疫苗，3 月 25 号下午两点半，帮忙约上。",
        _visit(8413, 25, "14:30", "vaccination"),
    ),
]
