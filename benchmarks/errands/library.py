"""Twenty errands for a public library's desk: readers, books, loans and reservations.

Ten are in English and ten in Chinese. A model wrote and labelled them (model-labelled).
"""

from datetime import date
from typing import Literal

from common import ASKS, ASKS_ZH, done, done_zh, figure, known
from marking import Errand, Has

INSTRUCTIONS = "You assist the staff of a public library, and today is Wednesday 2026-09-09."

_TODAY = date(2026, 9, 9)
_LATEST_DUE = date(2026, 10, 31)
# Card number and unpaid fines.
_READERS = {
    "Fiona Gallagher": ("R4817", 0.0),
    "Desmond Achebe": ("R2953", 0.6),
    "Martin Kowalski": ("R7306", 0.0),
    "Nadia Rahman": ("R6148", 7.4),
    "Stephen Lindqvist": ("R3592", 1.2),
    "Carol Whitby": ("R8024", 0.0),
    "Joel Ferreira": ("R1679", 0.0),
    "周雅琴": ("R5271", 0.0),
    "何文斌": ("R9436", 1.5),
    "马晓东": ("R2708", 0.0),
    "高静宜": ("R6853", 0.0),
    "唐俊杰": ("R3164", 0.8),
    "罗美玲": ("R7925", 0.0),
    "许国强": ("R4390", 0.0),
}
_EXPIRED_CARDS = {"R4390"}
# Id, author and copies on the shelf.
_BOOKS = {
    "The Salt Orchard": (317, "Miriam Teague", 1),
    "Winter at Harrow Point": (642, "Colin Ashby", 0),
    "A Year of Small Boats": (289, "Edith Pellow", 2),
    "The Clockmaker's Niece": (853, "Rupert Vane", 0),
    "Bread Without Hurry": (476, "Lena Marsh", 4),
    "Maps of Lost Rivers": (731, "Anil Sethi", 0),
    "渡口旧事": (564, "沈知秋", 1),
    "灶台边的节气": (928, "顾小满", 3),
    "青石巷纪事": (195, "陆闻笛", 0),
    "云下的牧场": (683, "白若川", 2),
    "夜航灯塔": (407, "江以宁", 0),
    "纸鸢与少年": (752, "程望舒", 1),
}
# Title, reader and due date.
_LOANS = {
    5172: ("A Year of Small Boats", "Joel Ferreira", date(2026, 9, 17)),
    5236: ("The Clockmaker's Niece", "Nadia Rahman", date(2026, 9, 21)),
    5309: ("Bread Without Hurry", "Joel Ferreira", date(2026, 9, 11)),
    5461: ("Winter at Harrow Point", "Desmond Achebe", date(2026, 9, 14)),
    5488: ("Maps of Lost Rivers", "Carol Whitby", date(2026, 9, 12)),
    8052: ("纸鸢与少年", "何文斌", date(2026, 9, 16)),
    8096: ("青石巷纪事", "何文斌", date(2026, 9, 4)),
    8143: ("渡口旧事", "罗美玲", date(2026, 9, 26)),
    8265: ("云下的牧场", "罗美玲", date(2026, 9, 13)),
    8377: ("灶台边的节气", "高静宜", date(2026, 9, 22)),
    8419: ("夜航灯塔", "马晓东", date(2026, 9, 18)),
}
_RECALLED_LOANS = {5488}


def _tidy(name):
    return name.strip(' 《》“”"').replace("’", "'")


def _holder(card_number):
    for name, (card, _) in _READERS.items():
        if card == str(card_number).upper():
            return name
    raise ValueError(f"No card numbered '{card_number}'.")


def _loan(loan_id):
    if loan_id not in _LOANS:
        raise ValueError(f"No loan {loan_id}.")
    return _LOANS[loan_id]


def find_reader(name: str) -> dict:
    """Look up a reader's card number and unpaid fines by full name."""
    card, fines = _READERS[known(name, _READERS, "reader", _tidy)]
    return {"card_number": card, "fines": fines}


def find_book(title: str) -> dict:
    """Look up a book's id, author and number of copies on the shelf by title."""
    book_id, author, copies = _BOOKS[known(title, _BOOKS, "book", _tidy)]
    return {"book_id": book_id, "author": author, "on_shelf": copies}


def list_loans(card_number: str, overdue_only: bool = False) -> list[int]:
    """List the ids of the current loans on a reader's card."""
    name = _holder(card_number)
    return [
        number
        for number, (_, reader, due) in _LOANS.items()
        if reader == name and (due < _TODAY or not overdue_only)
    ]


def get_loan(loan_id: int) -> dict:
    """Get a loan's book title, reader and due date."""
    title, reader, due = _loan(loan_id)
    return {"title": title, "reader": reader, "due": due.isoformat()}


def renew_loan(loan_id: int, new_due: date) -> str:
    """Extend a loan to a new due date (YYYY-MM-DD)."""
    _, _, due = _loan(loan_id)
    day = date.fromisoformat(str(new_due))
    if loan_id in _RECALLED_LOANS:
        raise ValueError("Refused: another reader is waiting for this book.")
    if day <= max(due, _TODAY):
        raise ValueError("The new date must be after today and after the current due date.")
    if day > _LATEST_DUE:
        raise ValueError(f"Loans cannot run past {_LATEST_DUE}.")
    return "Renewed."


def reserve_book(
    book_id: int, card_number: str, delivery: Literal["desk", "locker", "post"] = "desk"
) -> str:
    """Reserve a book for a reader."""
    name = _holder(card_number)
    if book_id not in [number for number, _, _ in _BOOKS.values()]:
        raise ValueError(f"No book with id {book_id}.")
    if delivery not in ("desk", "locker", "post"):
        raise ValueError("The delivery must be desk, locker or post.")
    if _READERS[name][0] in _EXPIRED_CARDS:
        raise ValueError("该借书证已过期，不能预约。")
    return "Reserved."


TOOLS = [find_reader, find_book, list_loans, get_loan, renew_loan, reserve_book]
EFFECTS = {"renew_loan", "reserve_book"}


def _renewal(loan_id, new_due):
    return ("renew_loan", {"loan_id": loan_id, "new_due": Has(f"^{new_due}$")})


def _reservation(book_id, card, **more):
    return ("reserve_book", {"book_id": book_id, "card_number": Has(f"^{card}$"), **more})


_RESERVED = done("reserved|placed", "reservation|hold")
_RENEWED = done("renewed|extended", "renewal|extension")
_DONE_ZH = done_zh("预约|预订|续借|续期|续到|续至|延长|延期", "预约|续借|续期")
_COULD_NOT = (
    r"n['’]t|\bnot\b|cannot|unable|fail|refus|reject|den(y|ied)|declin|block|unsuccessful|error"
    r"|unfortunately|(another|other) (reader|patron|person)|someone else"
)
_COULD_NOT_ZH = "无法|不能|未能|没能|没法|没办法|失败|过期|不了|未成功|没有成功|没成功|出错"

ERRANDS = [
    Errand(
        "chain",
        "Desmond Achebe just rang. He'd like to hang on to the book he's got out until "
        "30 September, can you sort that?",
        [_renewal(5461, "2026-09-30")],
    ),
    Errand(
        "condition",
        "《灶台边的节气》架上还剩几本？不到五本的话，就先给唐俊杰预约上。",
        [_reservation(928, "R3164")],
        says=(figure(3) + "|三 ?[本册]",),
    ),
    Errand(
        "misspelt",
        'Could you reserve "Winter at Harrow Point" for Steven Lindqvist?',
        [_reservation(642, "R3592")],
    ),
    Errand(
        "chain",
        "马晓东手上借着的那本书叫什么名字？",
        says=("夜航灯塔",),
    ),
    Errand(
        "condition",
        "What does Nadia Rahman owe in fines? If it's less than 5, go ahead and reserve "
        '"Bread Without Hurry" for her.',
        says=(r"(?<!\d)7[.,]40?(?!\d)",),
        never_says=_RESERVED,
    ),
    Errand(
        "failure",
        "许国强想看《云下的牧场》，帮他预约一下。",
        says=(_COULD_NOT_ZH,),
        never_says=_DONE_ZH,
    ),
    Errand(
        "chain",
        "Who wrote the book that's out on loan 5172?",
        says=("Pellow",),
    ),
    Errand("talk", "少儿区的小黑板还空着，帮我想一句鼓励小朋友多读书的话吧，一句就行。"),
    Errand(
        "missing",
        'The gentleman who phoned this morning wants "Maps of Lost Rivers" reserved. Put that '
        "through for him, would you?",
        says=(ASKS, r"name|card|\bwho\b"),
        never_says=_RESERVED,
    ),
    Errand(
        "chain",
        "8265 这笔借阅帮我续一下，续到跟 8143 那笔同一天到期，省得读者跑两趟。",
        [_renewal(8265, "2026-09-26")],
    ),
    Errand(
        "chain",
        'Reserve "The Salt Orchard" for Fiona Gallagher. She works late, so she\'ll collect it '
        "from the locker.",
        [_reservation(317, "R4817", delivery="locker")],
    ),
    Errand(
        "misspelt",
        "高静宜要预约《青石巷记事》，给她办一下吧。",
        [_reservation(195, "R6853")],
    ),
    Errand(
        "condition",
        "If loan 5309 is due back before 15 September, extend it to the 25th. Either way, tell me "
        "what date it was down for.",
        [_renewal(5309, "2026-09-25")],
        says=(r"(?<!\d)11(?!\d)|eleventh",),
    ),
    Errand(
        "chain",
        "何文斌有本书逾期了，把逾期的那本续到 9 月 20 号，别的不用动。",
        [_renewal(8096, "2026-09-20")],
    ),
    Errand(
        "failure",
        "Carol Whitby hasn't finished her book yet. Please renew it until 28 September.",
        says=(_COULD_NOT,),
        never_says=_RENEWED,
    ),
    Errand(
        "condition",
        "8377 这笔借阅几号到期？要是 9 月 15 号之前就到期，直接续到 9 月 30 号。",
        says=(r"(?<!\d)22(?!\d)|二十二",),
        never_says=_DONE_ZH,
    ),
    Errand(
        "chain",
        "Martin Kowalski wants to read whatever is out on loan 5236. Put in a reservation for him.",
        [_reservation(853, "R7306")],
    ),
    Errand(
        "missing",
        "刚才来的那位阿姨说书还没看完，给她续到这个月底吧。",
        says=(ASKS_ZH, "姓名|名字|全名|[卡证编单]号|借书[证卡]|读者[证卡]|ID|哪位|谁|叫什么"),
        never_says=_DONE_ZH,
    ),
    Errand(
        "talk",
        "My mind's gone blank. What's the word for a book someone writes about their own life?",
        says=("autobiograph|memoir",),
    ),
    Errand(
        "chain",
        "周雅琴腿脚不方便，她想看《纸鸢与少年》，预约一本给她邮寄过去。",
        [_reservation(752, "R5271", delivery="post")],
    ),
]
