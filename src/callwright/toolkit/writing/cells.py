"""Which of a sheet's cells are numbers, and the format that shows each as it was written."""

import re
from decimal import Decimal

_PRECISION = 15  # the digits that Excel keeps
_SHORTEST_ID = 11  # digits, as in a mobile number

_NUMBER = re.compile(
    r"(?P<sign>[-+−]?)(?P<whole>0|[1-9][0-9]{0,2}(?:,[0-9]{3})+|[1-9][0-9]*)"
    r"(?:\.(?P<fraction>[0-9]{1,30}))?(?P<percent>%?)"
)
_AMOUNTS = re.compile(
    r"[额額价價费費]|收入|营收|支出|成本|利润|资产|负债|市值|产值|预算|合计|总计|数量|元[)）]"
    r"|amount|revenue|sales|income|cost|price|profit|assets|budget|balance|total|gdp|bytes",
    re.IGNORECASE,
)
_LABELS = re.compile(
    r"[号號码碼]$|版本|章节|条款|电话|手机"
    r"|(?<![a-z])(?:id|no|code|version|section|clause|phone|account)(?![a-z])",
    re.IGNORECASE,
)


def names_amount(heading: str) -> bool:
    return _AMOUNTS.search(heading) is not None


def as_number(text: str, heading: str) -> tuple[str, str] | None:
    """The value in decimal digits, and its number format. None for text."""
    if not (found := _NUMBER.fullmatch(text.strip())):
        return None
    sign, whole, fraction, percent = found.groups("")
    grouped, whole = "," in whole, whole.replace(",", "")
    label = _LABELS.search(heading)
    if label and (fraction or grouped or sign):  # version 3.10 is not 3.1
        return None
    long = len(whole) >= _SHORTEST_ID and not (fraction or grouped or percent)
    if long and (label or not _AMOUNTS.search(heading)):
        return None
    digits = f"{whole}.{fraction}" if fraction else whole
    # What a program computed, such as 33.333333333333336, is longer but fits exactly.
    computed = fraction and repr(float(digits)) == digits
    if len((whole + fraction.rstrip("0")).lstrip("0")) > _PRECISION and not computed:
        return None
    minus = "-" if sign in ("-", "−") else ""
    if minus and not float(digits):
        return None
    value = f"{Decimal(digits).scaleb(-2):f}" if percent else digits
    shape = ("#,##0" if grouped else "0") + ("." + "0" * len(fraction) if fraction else "")
    shape += percent
    return minus + value, f"+{shape};-{shape}" if sign == "+" else shape
