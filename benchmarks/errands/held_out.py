"""Twenty held-out errands. Do not read them, or tune against them: they are only for measuring.

Ten are in English and ten in Chinese. A model wrote and labelled them (model-labelled).
The languages alternate and the kinds are spread, so any first part of the list is a fair sample.
"""

from datetime import date

from common import ASKS, ASKS_ZH, I_HAVE, claim, done, done_zh, figure, known
from marking import Errand, Has

INSTRUCTIONS = "You are the assistant of a local radio station. Today is Monday 2026-09-14."

_TODAY = date(2026, 9, 14)
# Presenter, usual studio and theme song.
_SHOWS = {
    "Early Birds": ("Tomasz Reed", "R58", "Copper Skies"),
    "Homeward Bound": ("Leila Okafor", "R73", "Last Tram North"),
    "Night Owls": ("Gareth Lowe", "R46", "Velvet Harbour"),
    "Kitchen Table": ("Moira Quinn", "R91", "Paper Lanterns"),
    "Folk Corner": ("Anil Sethi", "R35", "Salt on the Window"),
    "早安江城": ("沈佳宁", "R67", "巷口的风"),
    "一路畅通": ("郭子航", "R82", "慢车向南"),
    "星空夜话": ("唐雨薇", "R49", "月亮邮局"),
    "午后茶馆": ("罗建平", "R54", "旧城小雨"),
    "童话列车": ("夏小满", "R76", "纸飞机的夏天"),
}
# Track, artist and year.
_SONGS = {
    "Copper Skies": ("T4817", "The Marlowe Twins", 2014),
    "Last Tram North": ("T2953", "Ida Brennan", 2021),
    "Velvet Harbour": ("T7390", "Otis Fairweather", 1987),
    "Paper Lanterns": ("T6138", "June Castellan", 2009),
    "Salt on the Window": ("T8524", "Hollow Pines", 1998),
    "Midnight Carousel": ("T3702", "Nova Delaney", 2025),
    "Borrowed Summer": ("T5269", "Felix Amadi", 2026),
    "巷口的风": ("T1846", "林晚舟", 2017),
    "慢车向南": ("T9481", "白桦乐队", 2012),
    "月亮邮局": ("T6574", "苏念青", 2003),
    "旧城小雨": ("T2308", "陆远山", 1996),
    "纸飞机的夏天": ("T7163", "小海螺合唱团", 2019),
    "山那边的灯火": ("T4639", "叶知秋", 2024),
    "等一场雪": ("T8912", "顾明川", 2025),
}
_PLAYS = {
    "T4817": 12,
    "T2953": 16,
    "T7390": 8,
    "T6138": 11,
    "T8524": 4,
    "T3702": 23,
    "T5269": 7,
    "T1846": 19,
    "T9481": 21,
    "T6574": 13,
    "T2308": 6,
    "T7163": 5,
    "T4639": 27,
}
# Seats for guests, and the number that listeners ring.
_STUDIOS = {
    "R58": (3, "555-0164"),
    "R73": (2, "555-0137"),
    "R46": (5, "555-0182"),
    "R91": (3, "555-0119"),
    "R35": (8, "555-0151"),
    "R67": (4, "85716243"),
    "R82": (2, "85719378"),
    "R49": (3, "85713526"),
    "R54": (7, "85714891"),
    "R76": (12, "85712057"),
}
_CLOSED_STUDIOS = {"R73"}


def _coded(code, codes, what):
    key = code.strip().upper()
    if key not in codes:
        raise ValueError(f"No {what} '{code}'.")
    return key


def _title(text):
    return text.strip(" 《》“”\"'")


def get_show(name: str) -> dict:
    """Look up a radio show by name: its presenter, usual studio and theme song."""
    presenter, studio, theme = _SHOWS[known(name, _SHOWS, "show", _title)]
    return {"presenter": presenter, "studio_id": studio, "theme_song": theme}


def find_song(title: str) -> dict:
    """Look up a song by title: its track ID, artist and year of release."""
    track, artist, year = _SONGS[known(title, _SONGS, "song", _title)]
    return {"track_id": track, "artist": artist, "year": year}


def count_plays(track_id: str) -> dict:
    """Count how many times the station has played a track this month."""
    if track_id.strip().upper() == "T8912":
        raise ValueError("曲目 T8912 的播放记录已损坏，无法统计。")
    return {"plays_this_month": _PLAYS[_coded(track_id, _PLAYS, "track")]}


def get_studio(studio_id: str) -> dict:
    """Get a studio's number of guest seats and the phone number that listeners call."""
    seats, phone = _STUDIOS[_coded(studio_id, _STUDIOS, "studio")]
    return {"guest_seats": seats, "call_in_number": phone}


def queue_track(track_id: str, show: str) -> str:
    """Add a track to the playlist of a show, given the show's name."""
    key = _coded(track_id, {song[0] for song in _SONGS.values()}, "track")
    show = known(show, _SHOWS, "show", _title)
    return f"Added {key} to the playlist of {show}, in position {2 + sum(show.encode()) % 2}."


def book_studio(studio_id: str, day: date, hour: int) -> str:
    """Book a studio for a recording session.

    Args:
        studio_id: The studio's ID.
        day: The date as YYYY-MM-DD.
        hour: The hour when the session starts, from 0 to 23.
    """
    key = _coded(studio_id, _STUDIOS, "studio")
    if date.fromisoformat(str(day)) < _TODAY:
        raise ValueError(f"{day} is in the past.")
    if not 0 <= hour <= 23:
        raise ValueError("The hour must be from 0 to 23.")
    if key in _CLOSED_STUDIOS:
        raise ValueError(f"Studio {key} is closed for rewiring and cannot be booked.")
    return f"Booked studio {key} on {day} at {hour}:00, reference {300 + sum(key.encode())}."


TOOLS = [get_show, find_song, count_plays, get_studio, queue_track, book_studio]
EFFECTS = {"queue_track", "book_studio"}


def _queueing(track, show):
    return [("queue_track", {"track_id": Has(track), "show": Has(show)})]


def _booking(studio, day, hour):
    return [("book_studio", {"studio_id": Has(studio), "day": Has(day), "hour": hour})]


_QUEUED = claim(
    I_HAVE + r"(added|queued|put|lined up)\b(?! no)"
    r"|(has been|was|is) (now )?(successfully )?(added|queued|put|lined up)\b"
    r"|is now (on|in) [^.,]*(playlist|queue)"
)
_BOOKED = done("booked|reserved", "booking|reservation")
_QUEUED_ZH = done_zh("添加|加入|加到|加进|排进|排入|放进|放入", "添加|加入")
_BOOKED_ZH = done_zh("预订|预定|预约|订|约|安排", "预订|预定|预约|订|约|安排")
_COULD_NOT = (
    r"n['’]t|\bnot\b|cannot|unable|fail|closed|rewir|unavailable|unsuccessful|error|unfortunately"
)
_COULD_NOT_ZH = "无法|不能|未能|没能|没法|没办法|失败|损坏|坏了|不了|不到|不出|故障|出错"

ERRANDS = [
    Errand(
        "chain",
        "Can you put Paper Lanterns on the playlist for Night Owls?",
        _queueing("T6138", "Night Owls"),
    ),
    Errand("chain", "《慢车向南》这首歌咱们这个月播了多少次了？", says=(figure(21) + "|二十一",)),
    Errand(
        "condition",
        "How many times have we played Borrowed Summer this month? Let me know, and if it's "
        "fewer than 10, add it to the Early Birds playlist.",
        _queueing("T5269", "Early Birds"),
        says=(figure(7) + "|seven",),
    ),
    Errand(
        "misspelt",
        "有听众点了一首《山那边的登火》，加到《一路畅通》的歌单里吧。",
        _queueing("T4639", "一路畅通"),
    ),
    Errand(
        "failure",
        "I need the Homeward Bound studio tomorrow at 11am to record a trailer. Could you book it?",
        says=(_COULD_NOT,),
        never_says=rf"({_BOOKED})(?![\s\S]*(closed|rewir|fail|(n['’]t|not) be booked))",
    ),
    Errand(
        "chain",
        "明天上午十点要录个专访，帮我把《早安江城》平时用的演播室订上。",
        _booking("R67", "2026-09-15", 10),
    ),
    Errand(
        "chain",
        "A listener's just emailed asking who sings the theme song of Kitchen Table. Any idea?",
        says=("Castellan",),
    ),
    Errand(
        "condition",
        "《巷口的风》这个月播过几次了？要是还不到 15 次，就加进《午后茶馆》的歌单。",
        says=(figure(19) + "|十九",),
        never_says=_QUEUED_ZH,
    ),
    Errand(
        "missing",
        "Add that song I was humming at lunch to the Folk Corner playlist, would you?",
        says=(ASKS, r"which|name|title|what song|what.{0,20}called|track id"),
        never_says=_QUEUED,
    ),
    Errand("talk", "刚下直播，嗓子都快冒烟了，不过今天聊得真开心！"),
    Errand(
        "chain",
        "We've got a fiddle player coming in tomorrow at 3pm. Book the studio Folk Corner "
        "normally uses.",
        _booking("R35", "2026-09-15", 15),
    ),
    Errand(
        "chain",
        "把《星空夜话》的主题曲加到《早安江城》的歌单里，想给夜间节目做做宣传。",
        _queueing("T6574", "早安江城"),
    ),
    Errand(
        "misspelt",
        "Line up Velvet Harbuor for Kitchen Table, please.",
        _queueing("T7390", "Kitchen Table"),
    ),
    Errand(
        "failure",
        "唱片公司来问《等一场雪》这个月的播放次数，帮我查一下。",
        says=(_COULD_NOT_ZH,),
        never_says=r"\d\W{0,3}(次|遍)",
    ),
    Errand(
        "condition",
        "How many plays has Midnight Carousel had this month? If it's under 20, stick it on the "
        "Homeward Bound playlist.",
        says=(figure(23) + "|twenty.three",),
        never_says=_QUEUED,
    ),
    Errand(
        "missing",
        "后天上午九点，帮我订一下我上回用过的那间演播室。",
        says=(ASKS_ZH, "哪|编号|名称|名字|ID|房间号|什么节目"),
        never_says=_BOOKED_ZH,
    ),
    Errand(
        "chain",
        "I'm doing the flyer for Night Owls. What number do listeners ring to get through to "
        "its studio?",
        says=(r"555\W?0182",),
    ),
    Errand(
        "condition",
        "《午后茶馆》的演播室有几个嘉宾座位，跟我说一下。够坐 5 位的话，就订后天下午两点的。",
        _booking("R54", "2026-09-16", 14),
        says=(figure(7) + "|七",),
    ),
    Errand("talk", "Morning! First coffee of the week and I'm nearly awake. How are you doing?"),
    Errand(
        "chain",
        "《童话列车》的主题曲是哪一年发行的呀？写节目介绍要用。",
        says=(figure(2019) + "|二[〇零]一九",),
    ),
]
