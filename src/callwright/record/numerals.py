"""Whole numbers that are written in Chinese."""

NUMERAL = "[零〇一二两三四五六七八九十百千万]{1,12}"

_DIGITS = dict(zip("零一二三四五六七八九", range(10), strict=True)) | {"〇": 0, "两": 2}
_UNITS = {"十": 10, "百": 100, "千": 1000}


def from_chinese(numeral: str) -> int:
    total = group = digit = 0
    for character in numeral:
        if character == "万":
            total, group, digit = (total + group + digit or 1) * 10_000, 0, 0
        elif character in _UNITS:
            group, digit = group + (digit or 1) * _UNITS[character], 0
        else:
            digit = digit * 10 + _DIGITS[character]
    return total + group + digit
