"""The number of a list's item, as letters, Roman or Chinese numerals."""

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_SERIES = {
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    "chineseLegalSimplified": "壹贰叁肆伍陆柒捌玖拾",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
}


def spelt(number: int, form: str) -> str:
    """In digits, where the form is a rare one."""
    if form == "none":
        return ""
    if not 0 < number < 1000:
        return str(number)
    if form.endswith("Letter"):
        text = chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)
    elif form == "ordinal":
        endings = {} if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}
        text = f"{number}{endings.get(number % 10, 'th')}"
    elif form.endswith("Roman"):
        text = ""
        for letters, value in _ROMAN.items():
            times, number = divmod(number, value)
            text += letters * times
    elif "Counting" in form and form.startswith(("chinese", "japanese", "taiwan")) and number < 100:
        digits = ["", *"一二三四五六七八九"]
        tens, ones = divmod(number, 10)
        text = (f"{digits[tens]}十".removeprefix("一") if tens else "") + digits[ones]
    else:
        series = _SERIES.get(form.removesuffix("Chinese"), "")
        text = series[number - 1 : number] or str(number).zfill(2 if form == "decimalZero" else 1)
    return text.upper() if form.startswith("upper") else text
