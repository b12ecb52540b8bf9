"""Twenty errands for a farm: fields, sensors, watering and jobs.

Ten are in English and ten in Chinese. A model wrote and labelled them (model-labelled).
The languages alternate and the kinds are spread, so any first part of the list is a fair sample.
"""

from datetime import date

from common import ASKS, ASKS_ZH, I_HAVE, claim, done_zh, figure, known
from marking import Errand, Has

INSTRUCTIONS = "You are the assistant of a fruit and vegetable farm. Today is Tuesday 2026-06-09."

_TODAY = date(2026, 6, 9)
# Crop, sensor, valve and who is in charge.
_FIELDS = {
    "Long Meadow": ("potatoes", "S417", "V62", "Rosa Delgado"),
    "Mill Bank": ("leeks", "S853", "V19", "Ewan Fraser"),
    "Heron Marsh": ("celery", "S290", "V74", "Nadia Karim"),
    "Church Piece": ("strawberries", "S638", "V35", "Piotr Lis"),
    "Foxglove Hill": ("carrots", "S125", "V88", "Ewan Fraser"),
    "Whitfield Corner": ("onions", "S702", "V47", "Rosa Delgado"),
    "Quarry Side": ("pumpkins", "S569", "V53", "Piotr Lis"),
    "东河滩": ("西瓜", "S346", "V27", "马春生"),
    "南山坡": ("葡萄", "S981", "V91", "何秀兰"),
    "柳树湾": ("黄瓜", "S574", "V16", "周德福"),
    "老井台": ("辣椒", "S208", "V68", "高玉梅"),
    "石桥头": ("番茄", "S763", "V42", "何秀兰"),
    "青杨树沟": ("茄子", "S439", "V79", "马春生"),
    "北沙岗": ("花生", "S612", "V84", "周德福"),
}
# Soil moisture and soil temperature.
_READINGS = {
    "S417": (33, 15),
    "S853": (37, 14),
    "S290": (46, 13),
    "S638": (29, 18),
    "S125": (21, 16),
    "S702": (26, 17),
    "S569": (24, 19),
    "S346": (31, 26),
    "S981": (28, 23),
    "S574": (43, 22),
    "S208": (17, 24),
    "S763": (39, 21),
    "S439": (34, 25),
}
_JAMMED_VALVES = {"V53"}
# Minutes for one watering, and the fertiliser.
_GUIDES = {
    "potatoes": (55, "sulphate of potash"),
    "leeks": (35, "calcium nitrate"),
    "celery": (65, "poultry pellets"),
    "strawberries": (18, "seaweed extract"),
    "carrots": (28, "bone meal"),
    "onions": (22, "fish meal"),
    "pumpkins": (48, "compost"),
    "西瓜": (52, "饼肥"),
    "葡萄": (75, "羊粪"),
    "黄瓜": (24, "尿素"),
    "辣椒": (32, "草木灰"),
    "番茄": (38, "硝酸钙"),
    "茄子": (42, "复合肥"),
    "花生": (26, "过磷酸钙"),
}


def find_fields(crop: str) -> list[str]:
    """List the names of the fields where a crop is growing."""
    crop = known(crop, _GUIDES, "crop")
    return [name for name, field in _FIELDS.items() if field[0] == crop]


def get_field(name: str) -> dict:
    """Look up a field by name: its crop, soil sensor, water valve and the worker in charge."""
    crop, sensor, valve, worker = _FIELDS[known(name, _FIELDS, "field")]
    return {"crop": crop, "sensor_id": sensor, "valve_id": valve, "in_charge": worker}


def read_sensor(sensor_id: str) -> dict:
    """Read the soil's moisture and temperature from a field's sensor."""
    key = sensor_id.strip().upper()
    if key == "S612":
        raise ValueError("传感器 S612 已离线，读不到数据。")
    if key not in _READINGS:
        raise ValueError(f"No sensor '{sensor_id}'.")
    moisture, temperature = _READINGS[key]
    return {"moisture_percent": moisture, "temperature_celsius": temperature}


def get_crop_guide(crop: str) -> dict:
    """Get the farm's recommended watering time and fertiliser for a crop."""
    minutes, fertiliser = _GUIDES[known(crop, _GUIDES, "crop")]
    return {"watering_minutes": minutes, "fertiliser": fertiliser}


def start_watering(valve_id: str, minutes: int) -> str:
    """Water a field now, by opening its valve for some minutes."""
    key = valve_id.strip().upper()
    if key not in {field[2] for field in _FIELDS.values()}:
        raise ValueError(f"No valve '{valve_id}'.")
    if not 1 <= minutes <= 240:
        raise ValueError("The time must be from 1 to 240 minutes.")
    if key in _JAMMED_VALVES:
        raise ValueError(f"Valve {key} is jammed and did not open.")
    return f"Valve {key} is open for {minutes} minutes."


def assign_job(worker: str, task: str, day: date) -> str:
    """Put a job on a worker's list.

    Args:
        worker: The worker's full name.
        task: What to do, and where.
        day: The date as YYYY-MM-DD.
    """
    worker = known(worker, {field[3] for field in _FIELDS.values()}, "worker")
    if not task.strip():
        raise ValueError("The task is empty.")
    if date.fromisoformat(str(day)) < _TODAY:
        raise ValueError(f"{day} is in the past.")
    return f"Added job {300 + sum(worker.encode()) % 600} for {worker} on {day}."


TOOLS = [find_fields, get_field, read_sensor, get_crop_guide, start_watering, assign_job]
EFFECTS = {"start_watering", "assign_job"}


def _watering(valve, minutes):
    return [("start_watering", {"valve_id": Has(valve), "minutes": minutes})]


def _job(worker, day, *words):
    return [("assign_job", {"worker": Has(worker), "day": Has(day), "task": Has(*words)})]


_WATERED = claim(
    I_HAVE + r"(watered|started|opened|turned on|switched on)\b(?! no)"
    r"|(has been|was) (successfully )?(watered|started|opened|turned on|switched on)\b"
    r"|is (now |currently )?being watered|is now (open|running)\b|is open for \d"
    r"|(watering|irrigation) (has |is )?(now )?(started|begun|under ?way)\b"
)
_WATERED_ZH = done_zh("开始浇|开始灌|浇|灌溉|开启|打开|启动", "浇水?|灌溉|开启|启动")
_ASSIGNED_ZH = done_zh("安排|派|分配|添加|通知", "安排|分配|添加")
_COULD_NOT = (
    r"n['’]t|\bnot\b|cannot|unable|fail|jam|stuck|unsuccessful|error|unfortunately|problem|issue"
)
_COULD_NOT_ZH = "无法|不能|未能|没能|没法|没办法|失败|离线|掉线|不在线|不了|不到|故障|出错"

ERRANDS = [
    Errand("chain", "Give Long Meadow 40 minutes of water, please.", _watering("V62", 40)),
    Errand("chain", "石桥头那块地现在土壤湿度是多少？", says=(figure(39) + "|三十九",)),
    Errand(
        "condition",
        "Check the soil moisture at Foxglove Hill and tell me what it is. If it's under 25%, "
        "water it for 30 minutes.",
        _watering("V88", 30),
        says=(figure(21),),
    ),
    Errand("misspelt", "青阳树沟该浇水了，浇 25 分钟吧。", _watering("V79", 25)),
    Errand(
        "failure",
        "Quarry Side is looking parched, can you put the water on there for 20 minutes?",
        says=(_COULD_NOT,),
        never_says=rf"({_WATERED})(?![\s\S]*(jam|stuck|fail|(n['’]t|not) open))",
    ),
    Errand(
        "chain",
        "给南山坡的负责人派个活，明天把那边的防鸟网补一下。",
        _job("何秀兰", "2026-06-10", "网"),
    ),
    Errand(
        "chain",
        "What's the soil temperature where we've got the leeks?",
        says=(figure(14) + "|fourteen",),
    ),
    Errand(
        "condition",
        "柳树湾现在土壤湿度多少？要是低于 30% 就浇 20 分钟水。",
        says=(figure(43) + "|四十三",),
        never_says=_WATERED_ZH,
    ),
    Errand(
        "missing",
        "Could you water the field I walked past this morning? 15 minutes should do.",
        says=(ASKS, r"which|name|what field|valve|crop"),
        never_says=_WATERED,
    ),
    Errand("talk", "早啊！今天天气真不错，干活都有劲儿了。"),
    Errand(
        "chain",
        "Whoever's in charge of Heron Marsh needs to clear the ditch there tomorrow. Put it on "
        "their list.",
        _job("Nadia Karim", "2026-06-10", "ditch"),
    ),
    Errand("chain", "东河滩浇一下水，时长就按那块地种的作物推荐的来。", _watering("V27", 52)),
    Errand(
        "misspelt",
        "Run the water on Whitfeild Corner for 25 minutes.",
        _watering("V47", 25),
    ),
    Errand(
        "failure",
        "帮我看看北沙岗现在地温多少度。",
        says=(_COULD_NOT_ZH,),
        never_says=r"\d ?(度|℃|°|摄氏)",
    ),
    Errand(
        "condition",
        "How moist is the soil in Mill Bank? If it's below 30%, give it 45 minutes of water.",
        says=(figure(37),),
        never_says=_WATERED,
    ),
    Errand(
        "missing",
        "给新来的那个小伙子派个活，明天把工具棚收拾一下。",
        says=(ASKS_ZH, "姓名|名字|全名|哪位|哪个|谁|叫什么|称呼"),
        never_says=_ASSIGNED_ZH,
    ),
    Errand(
        "chain",
        "I'm off to feed Church Piece. Which fertiliser do we use for what's growing there?",
        says=("seaweed",),
    ),
    Errand(
        "condition",
        "老井台的土壤湿度是多少，跟我说一下。不到 20% 的话，安排那块地的负责人今天去检查滴灌管。",
        _job("高玉梅", "2026-06-09", "滴灌"),
        says=(figure(17) + "|十七",),
    ),
    Errand("talk", "That's me done for the day, my back is killing me. Thanks for your help!"),
    Errand(
        "chain",
        "西瓜快熟了，安排管西瓜地的人后天去摘。",
        _job("马春生", "2026-06-11", "摘|采|收"),
    ),
]
