"""Works out the times of day that a request names, since a small model writes 03:00 for 3pm."""

import re
from collections.abc import Iterator

from callwright.capabilities.guided.characters import simplified
from callwright.record.numerals import from_chinese

_HOURS = "one two three four five six seven eight nine ten eleven twelve"
_HOUR = rf"\d\d?|{_HOURS.replace(' ', '|')}"
_HALF_OF_DAY = r"[ap]\.?m\b|in the (?:morning|afternoon|evening)|at night|tonight"
_ENGLISH = re.compile(
    r"(?<![\w:.$£€-])(?P<lead>at |(?:half|quarter) past |half |quarter to )?"
    rf"(?P<hour>{_HOUR})(?:(?P<sign>[:.])(?P<minute>[0-5]\d))?(?![\d%]|[.,]\d)"
    rf" ?(?P<clock>o['’]clock ?)?(?P<half>{_HALF_OF_DAY})?"
)
_NUMERAL = r"\d\d?|[零一二两三四五六七八九十]{1,3}"
_CHINESE = re.compile(
    r"(?P<half>凌晨|早上|早晨|上午|[明今][早晚]|中午|下午|傍晚|晚上|夜里)? ?"
    rf"(?<!\d)(?P<hour>{_NUMERAL}) ?(?:[点:]|(?<!小)时) ?"
    rf"(?P<minute>半|[一三]刻|{_NUMERAL})?"
)
_MORNING = re.compile(r"\Aa(?!t|f)|morning|凌晨|早|上午")
_NIGHT = re.compile("night|晚上|夜里|[明今]晚")
_PART_OF_DAY = re.compile(r"morning|afternoon|evening|tonight|[上下]午|早上|晚上|[明今][早晚]")
_MINUTES = {"half past ": 30, "half ": 30, "quarter past ": 15, "quarter to ": -15}
_MINUTES |= {"半": 30, "一刻": 15, "三刻": 45}
# With these, the time to write may be another than the one that is named.
_IS_COUNTED = re.compile(
    r"(?i)\b(?:hours?|hrs?|minutes?|mins?|later|earlier|before|after|between|until|till|now)\b"
    r"|\d ?(?:-|–|to) ?\d\d?(?:[:.]\d\d)? ?[ap]\.?m|\b(?:ten|five|twenty) (?:past|to)\b|thirty"
    r"|小时|分钟|钟头|[之以][前后]|点[前后]|提前|推迟|现在|差[五十一]"
)
_TIME = re.compile(r"(?<![:\d+-])(\d\d?):(\d\d)")
_LONGEST = 2000
# How an enum may spell each part of the day, and how a user may.
_PARTS = {
    "morning|am|上午": "(?:上午|早[上晨])(?!好)|[今明]早",
    "afternoon|pm|下午": "下午(?!好)",
    "evening|night|晚上": "晚上(?!好)|傍晚|[今明]晚",
}


def named_in(request: str) -> list[str]:
    """As HH:MM. "At 3" gives both of the times that it may be."""
    text = simplified(request[-_LONGEST:].lower()).replace("：", ":")
    parts = {bool(_MORNING.search(each)) for each in _PART_OF_DAY.findall(text)}
    found = ["12:00"] * bool(re.search(r"\b(?:noon|midday)|中午(?! ?[\d十一])|正午", text))
    found += ["00:00"] * bool(re.search(r"midnight|午夜", text))
    for hour, minute, half in _read(text):
        halves = {bool(_MORNING.search(half))} if half else parts or {True, False}
        hours = [hour % 12 + 12 * (not is_morning) for is_morning in sorted(halves, reverse=True)]
        if not 0 < hour <= 12 or (half == "中午" and hour > 10):
            hours = [hour]
        elif hour % 12 < 5 and _NIGHT.search(half or text):
            hours = [hour % 12, *([] if half else hours)]
        found += ["{:02}:{:02}".format(*divmod((h * 60 + minute) % 1440, 60)) for h in hours]
    return list(dict.fromkeys(found))


def _read(text: str) -> Iterator[tuple[int, int, str]]:
    # By itself, 一点 is "a little", and 3:15 is read below.
    found = _CHINESE.finditer(text)
    chinese = [x for x in found if x["half"] or not (":" in x[0] or x[0].strip() == "一点")]
    for each in chinese:
        yield _number(each["hour"]), _number(each["minute"] or "0"), each["half"] or ""
    for each in _ENGLISH.finditer(text):
        is_time = each["lead"] or each["half"] or each["clock"] or each["sign"] == ":"
        is_read = any(other.start() <= each.start() < other.end() for other in chinese)
        if is_time and not is_read and (hour := _number(each["hour"])) <= 24:
            minute = int(each["minute"] or 0) + _MINUTES.get(each["lead"], 0)
            yield hour, minute, each["half"] or "am" * each["hour"].startswith("0")


def _number(word: str) -> int:
    if word.isdecimal() or word in _MINUTES:
        return _MINUTES.get(word) or int(word)
    return _HOURS.split().index(word) + 1 if word.isascii() else from_chinese(word)


def time_of(value: str) -> str:
    """Empty if it holds none."""
    found = _TIME.search(value)
    return f"{int(found[1]):02}:{found[2]}" if found else ""


def corrected(value: str, request: str) -> str:
    """In the half of the day that the request names."""
    named, written = named_in(request), time_of(value)
    if not written or written in named or re.search(r"(?i)[ap]\.?m", value):
        return value
    other = f"{(int(written[:2]) + 12) % 24:02}{written[2:]}"
    return _TIME.sub(other, value, count=1) if other in named else value


def may_follow(value: str, request: str) -> bool:
    """Whether its time is one that the request names, or may have been counted from one."""
    named = named_in(request)
    is_free = (
        not named or _IS_COUNTED.search(simplified(request)) or re.search(r"(?i)[ap]\.?m", value)
    )
    return bool(is_free) or time_of(value) in named


def glossed(choice: str, said: str) -> str:
    """With the user's Chinese word for it, since the model may take 晚上 for "morning"."""
    words = next((words for name, words in _PARTS.items() if choice.lower() in name.split("|")), "")
    clauses = re.split(r"[，。；,（(]", simplified(said[-_LONGEST:]))
    found = words and re.search(words, " ".join(x for x in clauses if not re.search("[不没别]", x)))
    return f"{choice} ({found[0]})" if found else choice


def part_of_day(choices: list[str], said: str) -> str:
    """The only one that the user has named in Chinese, if there is one."""
    named = [choice for choice in choices if glossed(choice, said) != choice]
    return named[0] if len(named) == 1 else ""
