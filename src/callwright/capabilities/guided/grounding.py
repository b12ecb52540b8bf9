"""Whether a value that the model wrote was given, or could follow from what was."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from callwright.capabilities.guided import clock, days
from callwright.capabilities.guided.characters import simplified
from callwright.capabilities.guided.menu import Parameter
from callwright.capabilities.provenance.invented import FIGURE
from callwright.record.sources.names import words_of
from callwright.record.sources.values import Value, fold, identifiers_in

CHINESE = re.compile("[\u4e00-\u9fff]")
_KINDS = {"email": "email", "phone": "number", "url": "url"}
_NUMBERS = ("number", "no", "num")
_WORDS = re.compile(r"\D*[ \u4e00-\u9fff]\D*")
_PHONE = r"(?<![\w-])\+?\d[\d ()-]{3,30}\d"
_SIGNED = r"((?<![\da-z])[-−]|零下 ?|minus )?(?<![\d.])(\d+(?:,\d{3})*(?:\.\d+)?)"
_DATE = r"\d{4}[-/年]\d\d?[-/月]\d\d?"
_MOMENT = re.compile(r"(?:\d{4}-\d\d-\d\d[Tt ])?\d\d?:\d\d(?::\d\d)?")
_OF_A_DATE = re.compile(r"(?i)day|month|date|[日月]")
_WHOLE_DAYS = re.compile(
    r"(?i)(?<![a-z])(?:due|deadline|expir\w+|since|from|until|all.day|whole day)(?![a-z])"
    r"|截止|到期|[全整]天"
)
_QUANTITY = (
    FIGURE + r"|\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million|billion|dozen|half|twice"
    r"|double|couple|pair|both|quarter|first|second|third)\b|[二两俩三四五六七八九十百千万亿半双零]"
)
# What a span of time comes to in smaller units.
_SPANS = {
    r"\bhour|小时": (60, 3600),
    r"\bday\b|\bdaily|[一全整]天": (24,),
    r"\bweek|周|星期": (7,),
    r"\bfortnight": (14,),
    r"\bmonth|个月": (30,),
    r"\byear|\bannual|年": (12, 52, 365),
    r"\bdecade": (10,),
    r"\bcentury|世纪": (100,),
}
_POINTS = re.compile(
    r"(?i)\b(?:full|whole|entire|all|total|same|price|cost|fee|paid|owe[sd]?|due|balance|rest|left"
    r"|remaining|outstanding|amount|many|much|its|that|back|off|result|recommend\w*|suggest\w*"
    r"|usual|standard|according|needs?)\b|按|照|推荐|建议|标准"
    r"|全|整|总|一样|同样|原|价|费|付|欠|余|剩|差|多少|[这那][笔个些]|清|结果"
)
_AMOUNTS = re.compile(
    r"amount|sum|total|price|cost|fee|balance|value|credit|quantity|qty|count|stock|limit|s$"
    r"|[额量价费数]"
)
_SIGNATURE = re.compile(
    r"(?i)(?:\s(?:(?:best|kind|warm) )?(?:regards|best|sincerely|thanks|cheers),)?"
    r"\s*\[(?:your|my|[你您]的)[^\]]{0,20}(?:name|名字?)\]\W*\Z"
)
_ONE = r"\b(?:an?|me|myself|single)\b|一(?![下点些起声])|个"
_PLACEHOLDER = re.compile(
    r"\[[^\]\n\d\"',]{2,40}\](?!\()|\{[a-z_.]+\}|\bx{3,}\b|\A\W*(?:unknown|none|null|n/a|未知)?\W*\Z",
    re.IGNORECASE,
)


def is_placeholder(text: str) -> bool:
    return bool(_PLACEHOLDER.search(text))


def addresses_in(text: str, shape: str) -> list[str]:
    if shape == "phone":
        found = [Value.of(each) for each in re.findall(_PHONE, text, re.ASCII)]
    else:
        found = identifiers_in(text)
    return list(dict.fromkeys(each.text for each in found if each.kind == _KINDS[shape]))


def is_address(parameter: Parameter) -> bool:
    return parameter.shape in _KINDS


def has_shape(value: Any, shape: str) -> bool:
    """Loosely, since the tool is the judge. This tells an address from a person's name."""
    sign = {"email": "@", "phone": r"\d{3}", "url": "[.:]"}[shape]
    return bool(re.search(sign, str(value)))


def is_identifier(parameter: Parameter) -> bool:
    is_numbered = parameter.is_text and "".join(words_of(parameter.name)[1:][-1:]) in _NUMBERS
    return is_address(parameter) or is_numbered or parameter.role in ("id", "account", "link")


def is_name(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"[^\d@/]{2,40}", value))


def is_foreign(name: Any, text: str, results: str) -> bool:
    """Whether no part of it is in the text, though it cannot be a translation from the results."""
    if not is_name(name) or is_placeholder(name):
        return False
    is_comparable = bool(CHINESE.search(name)) == bool(CHINESE.search(results))
    return is_comparable and shares_nothing(name, text)


def shares_nothing(words: str, text: str) -> bool:
    pieces = re.findall(r"[a-z]{3,5}|\d+", fold(words)) + re.findall(
        r"(?=([^\x00-\x7f]{2}))", words
    )
    known = fold(text)
    return bool(pieces) and not any(piece in known for piece in pieces)


def occurs(value: Any, text: str, *, signed: bool = False) -> bool:
    """`signed` tells -7 from 7, which a user who says "7 below zero" does not."""
    folded = fold(text)
    if type(value) in (int, float):
        figures = re.findall(_SIGNED, folded)
        if not signed:
            figures += [("", digits) for digits in re.findall(r"(?<=,)\d+", folded)]
        return any(
            Decimal(digits.replace(",", "")) == abs(Decimal(str(value)))
            and not (signed and value and bool(minus) != (value < 0))
            for minus, digits in figures
        )
    wanted = Value.of(str(value))
    return any(wanted.places(folded)) or any(Value.words(str(value)).places(folded))


class Evidence:
    def __init__(self, said: str, setting: str, results: str, *, strict: bool) -> None:
        """`setting` is the instructions and dates. `strict` is for a list with a side effect."""
        self._said, self._found, self._strict = fold(said), results, strict
        self.text = "\n".join([setting, said, results])
        # Today's date would otherwise give any quantity of 1.
        figures = [re.sub(_DATE, "", setting), said]
        # Nor is a balance the sum to pay, unless the request points to some such figure.
        if not strict or _POINTS.search(said):
            figures.append(re.sub(_DATE, "", results))
        # Nor are the digits of an id.
        self._figures = re.sub(r"(?<![A-Za-z])[A-Z]{1,2}-?\d+", "", "\n".join(figures))

    def is_local(self, parameter: Parameter) -> bool:
        """Whether it is a moment for which nobody has named a zone."""
        return parameter.is_moment and not days.A_ZONE.search(
            f"{self.text} {parameter.description}"
        )

    def tidied(self, parameter: Parameter, value: Any) -> Any:
        """Without a made-up zone or "Regards, [Your Name]", and with the P that P5264 has lost."""
        if not isinstance(value, str):
            return value
        if self.is_local(parameter):
            value = re.sub(r"(?:Z|[+-]\d\d:\d\d)\Z", "", value)
        if _MOMENT.fullmatch(value) and not self._is_given(value):
            return clock.corrected(value, self._said)
        if parameter.is_body:
            return _SIGNATURE.sub("", value)
        if not (is_identifier(parameter) and value.isdecimal()):
            return value
        codes = set(re.findall(rf"(?<![A-Za-z\d])[A-Za-z]*{value}(?!\d)", self.text))
        return codes.pop() if len(codes) == 1 else value

    def supports(self, parameter: Parameter, value: Any, others: Iterable[Any]) -> bool:
        """`others` are the call's other values, each of which accounts for some of the words."""
        if parameter.choices and not (parameter.required or self._strict):
            return self._may_be_chosen(parameter, value)
        if parameter.choices or type(value) is bool or value is None:
            return True
        if isinstance(value, dict):
            inner = ((parameter.member(name), member) for name, member in value.items())
            return not self._strict or all(
                self.supports(each, member, [v for v in value.values() if v is not member])
                for each, member in inner
                if each.schema
            )
        if isinstance(value, list):
            checked = (
                x for x in value if is_identifier(parameter) or type(x) in (dict, int, float)
            )
            return all(self.supports(parameter.item(), item, ()) for item in checked)
        is_a_figure = type(value) in (int, float) and not is_identifier(parameter)
        if value == parameter.schema.get("default") or (
            is_a_figure and parameter.defaults_to(value)
        ):
            return True
        if isinstance(value, str) and not occurs(value, self._said) and is_placeholder(value):
            return False
        is_numbered = parameter.role == "account" and words_of(parameter.name)[-1] in _NUMBERS
        if (parameter.role == "id" or is_numbered) and _WORDS.fullmatch(str(value)):
            return False  # Words that say which one, in place of its id.
        if self._is_only_a_day(parameter, value):
            return False
        if is_address(parameter) and not has_shape(value, parameter.shape):
            return False
        if isinstance(value, str) or is_identifier(parameter):
            if occurs(value, self.text):
                return True
        elif occurs(value, self._figures) or self._is_label(parameter, value):
            return True
        if is_address(parameter):
            given = addresses_in(str(value), parameter.shape)
            return bool(given) and all(occurs(each, self.text) for each in given)
        if is_identifier(parameter) and (self._strict or re.search(r"\d", str(value))):
            return False
        if isinstance(value, str):
            return self._may_be_reworded(parameter, value)
        return self._may_be_counted(value, others)

    def _is_only_a_day(self, parameter: Parameter, value: Any) -> bool:
        """The 22 of "22 April" is no berth and no account."""
        is_a_key = is_identifier(parameter) or (parameter.is_text and parameter.role == "other")
        if not (is_a_key and re.fullmatch(r"\d\d?", str(value))) or _OF_A_DATE.search(
            parameter.name
        ):
            return False
        rest = days.DAY_OF_A_MONTH.sub("", re.sub(_DATE, "", self.text))
        return occurs(int(value), self._said) and not occurs(int(value), rest)

    def _is_label(self, parameter: Parameter, value: Any) -> bool:
        """As the 214 of "room 214" is, which says which one and not how much."""
        words = words_of(parameter.name)
        name = "[ _]".join(re.escape(word) for word in words if word not in _NUMBERS)
        labelled = rf'\b{name}(?:[ _](?:{"|".join(_NUMBERS)}))?"?:? ?"?{value}(?!\.?\d)'
        is_amount = not name or type(value) is not int or _AMOUNTS.search(" ".join(words))
        return not is_amount and bool(re.search(labelled, self.text, re.IGNORECASE))

    def _may_be_chosen(self, parameter: Parameter, value: Any) -> bool:
        """Offered an optional filter, a small model picks one, and so answers another question."""
        hints = [*words_of(str(value)), *words_of(parameter.name)]
        return bool(CHINESE.search(self._said)) or any(
            re.search(rf"\b{re.escape(word[:4])}", self._said) for word in hints
        )

    def _may_be_counted(self, value: float, others: Iterable[Any]) -> bool:
        """Such as 120 for "two hours": the user gave some quantity. For a side effect, it must be
        one that nothing else has used."""
        spare = self._said
        for other in others if self._strict else ():
            spare = re.sub(rf"(?<![\d.]){re.escape(fold(str(other)))}(?!\d)", " ", spare, count=1)
        if value in (0, 1) and not self._strict:
            return True
        if (value == 1 and re.search(_ONE, spare)) or re.search(_QUANTITY, spare):
            return True
        return any(value in counts and re.search(words, spare) for words, counts in _SPANS.items())

    def _is_given(self, moment: str) -> bool:
        """By a result, or in a zone that it may have been converted to."""
        return days.is_listed(moment, self._found) or bool(days.A_ZONE.search(self.text))

    def _may_be_when(self, parameter: Parameter, value: str) -> bool:
        time = clock.time_of(value)
        # Midnight is how the model says that it has no time, which will do for a deadline.
        if not time or (time == "00:00" and _WHOLE_DAYS.search(f"{parameter} {self._said}")):
            return bool(days.WHEN.search(simplified(self._said)))
        if days.is_listed(value, self.text):
            return True
        if not (days.A_TIME.search(self._said) or clock.named_in(self._said)):
            return False
        return self._is_given(value) or clock.may_follow(value, self._said)

    def _may_be_reworded(self, parameter: Parameter, value: str) -> bool:
        if parameter.role in ("prose", "path", "command"):
            return True
        described = re.match(r"(.{2,40}?)(?:['’]s [a-z]+$|的..)", value)
        if described and occurs(described[1], self._said):
            return False  # As in "Tom's city", which is yet to be looked up.
        if not self._strict:
            return True
        if parameter.shape == "date" or re.match(r"\d{4}-\d\d-\d\d|\d\d?:\d\d", value):
            return self._may_be_when(parameter, value)
        is_code = re.fullmatch(r"[A-Z]{2,5}|[a-z]{2}(?:-[A-Z]{2})?", value)
        translated = CHINESE.search(self._said) and not CHINESE.search(value)
        if is_code or translated or occurs(value, parameter.description):
            return True
        known = fold(self.text)
        pieces = re.findall(r"[a-z]{3,4}|\d+|[^\W\da-z_]{1,2}", fold(value))
        return not pieces or sum(piece in known for piece in pieces) * 2 >= len(pieces)
