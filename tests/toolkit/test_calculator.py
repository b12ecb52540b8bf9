import contextlib
import operator
import random
from fractions import Fraction

import pytest

from callwright.errors import ToolError
from callwright.toolkit.calculator import calculator

ANSWERS = {
    "48317 * 2903": "140264251",
    "0.1+0.2": "0.3",
    "1/3": "1/3 (approximately 0.333333333333333)",
    "1/3*3": "1",
    "2^100": "1267650600228229401496703205376",
    "2**-20": "0.00000095367431640625",
    "-2^2": "-4",
    "2^3^2": "512",
    "(-2)^3": "-8",
    "(-8)^(1/3)": "-2",
    "(-1)^(10^100)": "1",
    "(3+5)x12": "96",
    "3 X 4 = ?": "12",
    "2xsqrt(9)": "6",
    "（３＋５）×１２÷４＝": "24",
    "=[1+2]*{3−1}": "6",
    "2(3+4)": "14",
    "2³+10⁻¹": "8.1",
    "1½ + ¼": "1.75",
    "$1,234,567.50 * 2": "2469135",
    "sqrt(10,000)": "100",
    "max((1,000), 2)": "1000",
    "max(1,2,3)": "3",
    "1_000 + 007 + 1.5e3 + .5": "2507.5",
    "15% of 80": "12",
    "200 * (1 + 10%)": "220",
    "5% + 10%": "0.15",
    "17 % 5": "2",
    "10 % -3": "-2",
    "17 // 5": "3",
    "5!": "120",
    "√16 + math.sqrt(2.25)": "5.5",
    "sqrt(2)": "approximately 1.4142135623731",
    "sqrt(2)^2": "approximately 2",
    "2π": "approximately 6.28318530717959",
    "log10(1000) + log(8, 2) + ln(e)": "approximately 7",
    "1.0001^10000": "approximately 2.71814592682522",
    "(1+1e-60)^1e60": "approximately 2.71828182845905",
    "round(2.5) + abs(-1) + floor(1.9) + ceil(1.1)": "7",
    "round(-2.675,2)": "-2.68",
    "+".join(["1"] * 4000): "4000",
}

REFUSALS = {
    "9**9**9": "Too large",
    "0.5^1e300": "Too large",
    "1e999999999999999999999": "Too large",
    "1e-999999999": "Too large",
    "9" * 5000: "Too large",
    "1e3000*1e3000": "Too large",
    "999999999!": "Too large",
    "exp(1e100)": "Too large",
    "round(1, 1e30)": "Too large",
    "abs(" * 500 + "1" + ")" * 500: "levels deep",
    "-" * 5000 + "1": "levels deep",
    "1+" * 6000: "characters long",
    "1/0": "zero",
    "0^-1": "zero",
    "sqrt(-1)": "no real result",
    "ln(0)": "above zero",
    "log(100)": "ambiguous",
    "200 + 10%": "ambiguous",
    "1,5 + 2": "comma",
    "0,125": "comma",
    "1.234,56": "found ','",
    "max(1,000, 2)": "one number or several",
    "1 000": "operator",
    "2.5!": "whole number",
    "sqrt(1, 2)": "cannot take 2",
    "(1+2": "closing bracket",
    "": "Expected a number",
    "price * 2": "not variables",
    "__import__('os')": "Expected a number",
}


@pytest.mark.parametrize("expression", ANSWERS, ids=lambda text: text[:30])
def test_answers(expression):
    assert calculator(expression) == ANSWERS[expression]


@pytest.mark.parametrize("expression", REFUSALS, ids=lambda text: text[:30])
def test_refusals_name_the_cause(expression):
    with pytest.raises(ToolError, match=REFUSALS[expression]):
        calculator(expression)


OPERATORS = [
    ("+＋", 1, operator.add),
    ("-−", 1, operator.sub),
    ("*×x", 2, operator.mul),
    ("/÷", 2, operator.truediv),
]


def random_expression(rng, depth):
    """Text with only the brackets it needs, its precedence, and its value."""
    if depth == 0 or rng.random() < 0.2:
        text = f"{rng.randint(-9999, 9999) / rng.choice([1, 10, 100]):,}"
        return text, 3, Fraction(text.replace(",", ""))
    spellings, level, apply = rng.choice(OPERATORS)
    left, left_level, a = random_expression(rng, depth - 1)
    right, right_level, b = random_expression(rng, depth - 1)
    left = f"({left})" if left_level < level else left
    right = f"（{right}）" if right_level <= level else right
    return rng.choice(["", " "]).join([left, rng.choice(spellings), right]), level, apply(a, b)


def test_agrees_with_fraction():
    rng = random.Random(1)
    for _ in range(1000):
        text, _, value = random_expression(rng, 4)
        shown = calculator(text).split()
        if shown[0] == "approximately":
            assert abs(Fraction(shown[1]) - value) <= abs(value) / 10**14, text
        else:
            assert Fraction(shown[0]) == value, text
        assert calculator(f"{text} - ({value})") == "0", text


def test_any_text_gives_an_answer_or_a_tool_error():
    rng = random.Random(2)
    pieces = [*"0129.,+-*/^%!()ex√²½٣ ", "1e999", "sqrt(", "log(", "round(", "exp(", "pi"]
    answered = 0
    for _ in range(10_000):
        with contextlib.suppress(ToolError):
            answered += bool(calculator("".join(rng.choices(pieces, k=rng.randint(1, 7)))))
    assert answered > 500
