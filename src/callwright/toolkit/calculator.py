"""Exact arithmetic on expressions as people and models type them. Nothing is executed."""

import math
import re
import unicodedata
from collections.abc import Callable
from decimal import Context, Decimal
from fractions import Fraction

from callwright.errors import ToolError
from callwright.tools.decorator import tool

MAX_LENGTH = 10_000
MAX_NESTING = 100
MAX_DIGITS = 4_000  # In a numerator or a denominator. Python prints at most 4,300.

_MAX_BITS = int(MAX_DIGITS * math.log2(10))
_SHOWN = Context(prec=15)
# Irrational values carry far more digits than are shown, so that rounding stays out of sight.
_WORKING = Context(prec=50)
_SPELLINGS = str.maketrans("×✕·⋅∙÷∕⁄−–—[]{}【】。", "*****///---()()().", "$€£¥")
_SUPERSCRIPT = re.compile("[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_VULGAR_FRACTION = re.compile(r"(?:(?<![\d.])(\d+) ?)?([¼-¾⅐-⅞])")
_TOKEN = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|log10|log2|exp|x|[a-z]+|\*\*|//|\S")
# Brackets, noting the functions that take several arguments, and digits joined by commas.
_GROUPING = re.compile(
    r"(?P<call>(?:round|min|max|pow|log)\s*)?\(|\)|(?<![\d.])(?P<digits>\d+(?:,\d+)+)"
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")


@tool(repeatable=True)
def calculator(expression: str) -> str:
    """Calculate an arithmetic expression exactly.

    Args:
        expression: Numbers and + - * / ^ ( ), for example "(3 + 5) * 12" or "sqrt(2)".
    """
    if len(expression) > MAX_LENGTH:
        raise ToolError(f"The expression is over {MAX_LENGTH} characters long. Split it up.")
    evaluation = _Evaluation(_tokens(expression))
    try:
        return _show(evaluation.whole(), evaluation.exact)
    except ZeroDivisionError:
        raise ToolError("Division by zero has no result.") from None


def _tokens(expression: str) -> list[str]:
    # Before NFKC, which would flatten 2³ into 23 and 1½ into 11/2.
    text = _SUPERSCRIPT.sub(r"^(\g<0>)", expression)
    text = _VULGAR_FRACTION.sub(lambda found: f"({found[1] or 0}+{found[2]})", text)
    text = unicodedata.normalize("NFKC", text).lower().translate(_SPELLINGS)
    text = text.replace("math.", "").replace("π", " pi ").strip().lstrip("=").rstrip("=? \t\r\n")
    text = re.sub(r"(?<=\d)_(?=\d)", "", text)
    text = re.sub(r"(?<= )% *(?=-\S)", " mod ", text)  # 10 % -3, unlike 10% - 3.
    return _TOKEN.findall(_without_thousands_separators(text))


def _without_thousands_separators(text: str) -> str:
    lists_arguments: list[bool] = []

    def replace(found: re.Match[str]) -> str:
        if found[0] == ")":
            del lists_arguments[-1:]
        elif not found["digits"]:
            lists_arguments.append(bool(found["call"]))
        elif lists_arguments and lists_arguments[-1]:
            if re.search(r"(?<!\d)\d{1,3},\d{3}(?!\d)", found[0]):
                raise ToolError(
                    f"{found[0]} could be one number or several. Leave out thousands "
                    "separators, and put a space after each comma between arguments."
                )
        elif _THOUSANDS.fullmatch(found[0]):
            return found[0].replace(",", "")
        else:
            raise ToolError(f"The comma in {found[0]} is unclear. Write decimals like 1.5.")
        return found[0]

    return _GROUPING.sub(replace, text)


class _Evaluation:
    """Recursive descent, one method for each level of precedence, loosest first."""

    def __init__(self, tokens: list[str]) -> None:
        self.pending = ["", *reversed(tokens)]  # The next token is last; "" is the end.
        self.depth = 0
        self.exact = True

    def whole(self) -> Fraction:
        value = self.sum()
        self.expect("", "an operator such as + - * /")
        return value

    def sum(self) -> Fraction:
        after_share = self.at_percentage()
        value = self.product()
        while sign := self.take("+", "-"):
            # Desk calculators read 200 + 10% as 220, spreadsheets as 200.1.
            if self.at_percentage() and not after_share and value != 1:
                raise ToolError(
                    "Adding or subtracting a percentage is ambiguous. "
                    "For 200 plus 10%, write 200 * (1 + 10%)."
                )
            term = self.product()
            value = _bounded(value + term if sign == "+" else value - term)
        return value

    def product(self) -> Fraction:
        value = self.signed()
        while True:
            if self.take("*", "x", "of") or self.peek() in ("(", "√", "pi", *_FUNCTIONS):
                value *= self.signed()
            elif self.take("/"):
                value /= self.signed()
            elif self.take("//"):
                value = Fraction(value // self.signed())
            elif self.take("%", "mod"):
                value %= self.signed()
            else:
                return value
            _bounded(value)

    def signed(self) -> Fraction:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise ToolError(f"The expression nests over {MAX_NESTING} levels deep. Split it up.")
        if sign := self.take("+", "-"):
            value = self.signed() if sign == "+" else -self.signed()
        elif self.take("√"):
            value = self.settle(_power(self.signed(), Fraction(1, 2)))
        else:
            value = self.suffixed()
            if self.take("^", "**"):
                value = self.settle(_power(value, self.signed()))
        self.depth -= 1
        return value

    def suffixed(self) -> Fraction:
        value = self.atom()
        if self.take("!"):
            value = self.settle(_factorial(value))
        # Before an operand, % is the remainder.
        if self.peek() == "%" and self.peek(1) in ("*", "x", "of", "/", "^", "**", *_TERM_ENDS):
            self.take("%")
            value /= 100
        return value

    def atom(self) -> Fraction:
        if self.take("("):
            value = self.sum()
            self.expect(")", "an operator or a closing bracket")
            return value
        if name := self.take(*_FUNCTIONS):
            return self.call(name)
        if name := self.take(*_CONSTANTS):
            return self.settle(Decimal(_CONSTANTS[name]))
        if re.match(r"\.?\d", self.peek()):
            return _number(self.pending.pop())
        raise self.unexpected("a number")

    def call(self, name: str) -> Fraction:
        self.expect("(", f"a bracket after {name}")
        arguments = [self.sum()]
        while self.take(","):
            arguments.append(self.sum())
        self.expect(")", "an operator or a closing bracket")
        try:
            return self.settle(_FUNCTIONS[name](*arguments))
        except TypeError:
            raise ToolError(f"{name} cannot take {len(arguments)} argument(s).") from None

    def settle(self, value: Fraction | Decimal | int) -> Fraction:
        """A Decimal is how an operation says that it had to round."""
        if isinstance(value, Decimal):
            self.exact = False
        return _bounded(Fraction(value))

    def at_percentage(self) -> bool:
        return self.peek(1) == "%" and self.peek(2) in _TERM_ENDS

    def peek(self, ahead: int = 0) -> str:
        return self.pending[-1 - ahead] if ahead < len(self.pending) else ""

    def take(self, *wanted: str) -> str:
        return self.pending.pop() if self.peek() in wanted else ""

    def expect(self, token: str, description: str) -> None:
        if self.peek() != token:
            raise self.unexpected(description)
        self.take(token)

    def unexpected(self, wanted: str) -> ToolError:
        found = repr(self.peek()[:30]) if self.peek() else "the end"
        message = f"Expected {wanted} but found {found}."
        if self.peek().isalpha():
            message += f" Use numbers, not variables or units. Functions: {', '.join(_FUNCTIONS)}."
        return ToolError(message)


def _refuse_over(bits: Fraction | float) -> None:
    if bits > _MAX_BITS:
        raise ToolError(f"Too large: a number here would need over {MAX_DIGITS} digits.")


def _height(value: Fraction) -> int:
    return max(abs(value.numerator), value.denominator)


def _bounded(value: Fraction) -> Fraction:
    _refuse_over(_height(value).bit_length())
    return value


def _number(token: str) -> Fraction:
    digits, _, exponent = token.partition("e")
    _refuse_over((len(digits) - 1 + abs(float(exponent or 0))) * math.log2(10))
    return _bounded(Fraction(Decimal(token)))


def _whole(value: Fraction, role: str) -> int:
    if value.denominator != 1:
        raise ToolError(f"{role} must be a whole number.")
    return value.numerator


def _decimal(value: Fraction, context: Context = _WORKING) -> Decimal:
    return context.divide(value.numerator, value.denominator)


def _power(base: Fraction, exponent: Fraction) -> Fraction | Decimal:
    if base < 0:
        if exponent.denominator % 2 == 0:
            raise ToolError("An even root of a negative number has no real result.")
        result = _power(-base, exponent)
        if exponent.numerator % 2 == 0:
            return result
        return result.copy_negate() if isinstance(result, Decimal) else -result
    if base in (0, 1):
        return base ** ((exponent > 0) - (exponent < 0))
    root = base if exponent.denominator == 1 else _exact_root(base, exponent.denominator)
    if root and abs(exponent.numerator) <= _MAX_BITS / math.log2(_height(root)):
        return root**exponent.numerator
    # Irrational, or too long to hold exactly though modest in size, as with daily interest.
    return _exp(Fraction(_ln(base)) * exponent)


def _exact_root(value: Fraction, degree: int) -> Fraction | None:
    if degree > _height(value).bit_length():
        return None
    parts = value.as_integer_ratio()
    if degree == 2:
        root = Fraction(*map(math.isqrt, parts))
    else:
        inverse = _WORKING.divide(1, degree)
        root = Fraction(*(round(_WORKING.power(_decimal(Fraction(n)), inverse)) for n in parts))
    return root if root**degree == value else None


def _exp(value: Fraction) -> Decimal:
    _refuse_over(abs(value) / Fraction(math.log(2)))
    return _WORKING.exp(_decimal(value))


def _ln(value: Fraction) -> Decimal:
    if value <= 0:
        raise ToolError("A logarithm needs a number above zero.")
    if abs(value - 1) < 1e-25:  # Rounding would lose the difference, which is the logarithm.
        return _decimal(value - 1)
    return _WORKING.ln(_decimal(value))


def _log(value: Fraction, base: Fraction | None = None) -> Decimal:
    if base is None:
        raise ToolError("log alone is ambiguous. Write ln(8), log10(8) or log(8, 2).")
    return _decimal(Fraction(_ln(value)) / Fraction(_ln(base)))


def _factorial(value: Fraction) -> int:
    if value < 0:
        raise ToolError("A factorial needs a number that is not negative.")
    _refuse_over(value)
    return math.factorial(_whole(value, "The number in a factorial"))


def _round(value: Fraction, places: Fraction = Fraction(0)) -> Fraction:
    """Halves go away from zero, as at school and in spreadsheets."""
    _refuse_over(abs(places) * 3)
    scale = Fraction(10) ** _whole(places, "The number of decimal places")
    size = math.floor(abs(value) * scale + Fraction(1, 2)) / scale
    return -size if value < 0 else size


_TERM_ENDS = ("+", "-", ")", ",", "")
_CONSTANTS = {
    "pi": "3.1415926535897932384626433832795028841971693993751",
    "e": "2.7182818284590452353602874713526624977572470937000",
}
_FUNCTIONS: dict[str, Callable[..., Fraction | Decimal | int]] = {
    "sqrt": lambda value: _power(value, Fraction(1, 2)),
    "abs": abs,
    "round": _round,
    "floor": math.floor,
    "ceil": math.ceil,
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "pow": _power,
    "factorial": _factorial,
    "exp": _exp,
    "ln": _ln,
    "log": _log,
    "log2": lambda value: _log(value, Fraction(2)),
    "log10": lambda value: _log(value, Fraction(10)),
}


def _show(value: Fraction, exact: bool) -> str:
    if exact and value.denominator == 1:
        return str(value)
    if exact and 10**60 % value.denominator == 0:
        return f"{_decimal(value, Context(prec=2 * MAX_DIGITS)):f}"
    rounded = _decimal(value, _SHOWN).normalize(_SHOWN)
    text = f"{rounded:f}" if -10 < rounded.adjusted() < _SHOWN.prec else f"{rounded:e}"
    if exact and _height(value) < 10**20:
        return f"{value} (approximately {text})"
    return f"approximately {text}"
