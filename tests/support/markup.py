"""Replies that the page, the terminal and documents must all show whole."""

import random
import re

# Each is shown exactly as written, in a paragraph, an item, a heading or a cell.
LITERALS = [
    "37*12*3 = 1332",
    "2**10 = 1024，2**3 = 8",
    "长**n，宽**m",
    "面积**2 + 宽**(2)",
    "2**长 + 3**宽",
    "a*b + c*d",
    "f(*args, **kwargs)",
    "138****5678",
    "192.168.**.**",
    "__init__.py",
    "__init__ and __name__",
    "src/**/*.py",
    "**/api/**",
    "1~~3天，5~~7天",
    "~5 to ~7",
    r"\\server\share",
    r"\\server\c$\_old",
    r"C:\Program Files (x86)\$Recycle\*.txt",
    r"%APPDATA%\_cache",
    r"docs\_build",
    r"..\*",
    r"报告\~临时.docx",
    r"^\$\d+\.\d{2}$",
    r"\(\d{3}\) \d+",
    r"s/\(a\)/\1/",
    r"[a-z]+\*",
    r"1\+1",
    r"\[1\] \[INFO\]",
    "&#49;&#x32; &frac12; p = &sum;",
    "write &lt; for <",
    "$5 and $6",
    "$5，共$6",
    "$5-$10, US$7",
    "$HOME/$USER and $A$1",
    "a[i](x) 5![n](2)",
    "[1](见附录)",
    "<b>5</b>",
]
# Each is shown exactly as written, when it is a paragraph of its own.
LINES = [
    "56088.",
    "2024. 好年",
    "007. 邦德",
    "3) 三\n7) 七",
    "1. 甲\n1. 乙\n3. 丙",
    "- 5",
    "+ 20",
    "9\n- 5\n* 2",
    "100\n- 20 折扣\n- 5 coupon\n= 75",
    "x\n- y",
    "a\n=\nb",
    "6\n-\n2",
    "1 + 1\n===\n2",
    ">60分",
    "> 5%",
    ">= 5",
    ">>> 1 + 1",
    ">> 2",
    "# of orders: 5",
    "#",
    "******",
    "* * * * * run.sh",
    "~~~ 完 ~~~",
    '[1]: https://example.com/a "2023"',
]
FORMULAS = [
    r"\( 37 \times 12 \)",
    r"\[ \frac{1}{2} \]",
    r"$$a_1 * b_1 * c_{2} \\ d$$",
    "$x^2$",
    r"$ \alpha_1 + \beta_1 $",
    r"\(a *b* c\)",
    "\\[\na\n- b\n+ c\n=\nd\n\\]",
    "$$\n* 2\n> 1\n$$",
]

_OPERANDS = ["2", "37", "3.5", "４", "x", "π", "长", "5米", "(a+1)", "10%", "$5", "n_1"]
_OPERATORS = ["*", "*", " * ", "**", " ** ", "~", "+", " - ", "=", "/", "^", " > ", "<", " % "]
_FOLDERS = ["_old", "__x__", "*", "*.txt", "**", "$tmp", "#1", "-a", ".git", "(2)", "[3]", "报告"]
_ROOTS = ["C:", "\\\\host", "D:\\My Files", "..", "%TEMP%"]
_INLINE = ["{}", "{}", "{}", "**注意：** {}", "*note* {} `a`", "[见](https://example.com) {}"]
_BLOCKS = [
    "得 {} 且 {}",
    "- 甲 {}\n- 乙 {}",
    "1. 甲 {}\n   - 乙 {}",
    "> 甲 {}\n> 乙 {}",
    "## 甲 {}\n乙 {}",
    "| 甲 | 乙 |\n|---|--:|\n| {} | {} |",
    "```\n{}\n```\n得 {}",
]


def _fact(rng):
    kind = rng.random()
    if kind < 0.3:
        return rng.choice(LITERALS)
    if kind < 0.55:
        return "\\".join([rng.choice(_ROOTS), *rng.choices(_FOLDERS, k=rng.randint(1, 3))])
    terms = (rng.choice(_OPERATORS) + rng.choice(_OPERANDS) for _ in range(rng.randint(1, 4)))
    formula = rng.choice(_OPERANDS) + "".join(terms)
    # Nothing tells 长**2**宽 from 共**2**元.
    return re.sub(r"(?<=[长米])\*\*|\*\*(?=长)", "^", formula)


def replies(count, seed=0):
    """Pairs of a reply with real markup, and the sums, paths and figures in it, in their order."""
    rng = random.Random(seed)
    for _ in range(count):
        blocks, facts = [], []
        for _ in range(rng.randint(1, 4)):
            if rng.random() < 0.25:
                facts.append(rng.choice(LINES))
                blocks.append(f"又\n\n{facts[-1]}")
            else:
                facts += [_fact(rng), _fact(rng)]
                parts = [rng.choice(_INLINE).format(fact) for fact in facts[-2:]]
                blocks.append(rng.choice(_BLOCKS).format(*parts))
        yield "\n\n".join(blocks), facts


def lost(facts, shown):
    """The facts that `shown` lacks. Where a line breaks does not count."""
    shown, at, missing = squeezed(shown), 0, []
    for fact in facts:
        if (found := shown.find(squeezed(fact), at)) < 0:
            missing.append(fact)
        else:
            at = found + len(squeezed(fact))
    return missing


def squeezed(text):
    return re.sub(r"\s", "", text)


_SIGNS = [
    *"*_~\\`$#>-+=|[]()<&!.:/^{}\"'，。（）%?,;",
    *["**", "**", "***", "__", "~~", "$$", "\\(", "\\)", "\\[", "\\]", "\\|", "\\*", "\\_", "\\$"],
    *["\n", "\n", "\n", "\n\n", " ", " ", " ", "  ", "    ", "\t", "\r\n", "\u3000", "\u00a0"],
    *["\n- ", "\n* ", "\n1. ", "\n7) ", "\n> ", "\n# ", "\n## ", "\n---", "\n===", "\n  - "],
    *["\n|-|-|\n", " | ", "\n| ", "&lt;", "&amp;", "&#49;", "<br>", "C:\\", "\\frac", "\\d", "of "],
    *["1", "2", "30", "４", "²", "a", "x", "ab", "word", "é", "中", "长宽", "张", "省", "😀", "𠀀"],
]
# These may put a digit in an address or in the name of a language, which are not shown as text.
_HIDING = ["](https://a.b/1)", "](#a)", ' "t")', "](a.png)", "![", "https://a.b/", "\n```", "\n~~~"]


def noise(count, seed=0, *, hiding=False):
    """Signs in no order, which reach the corners of the rule."""
    rng = random.Random(seed)
    pieces = _SIGNS + [*_HIDING, "\0", "\u2028", "<http://a.b>", "/wiki/"] * hiding
    for _ in range(count):
        # A few pieces, often repeated, pair up more often than many.
        few = rng.sample(pieces, rng.choice([4, 8, 16, 60]))
        yield "".join(rng.choices([*few, " ", "a"], k=rng.randint(1, 30)))


def hostile(size):
    """By name, texts that cost a careless parser the square of their length."""
    units = ["*a ", "**a", "a** ", "[", "[a](", "[a](b ", '[a](b "', "\\(", "\\[\n", "$a ", "$$\n"]
    units += ["\\", "\\*", "`a``", " ", "> ", "- ", "|", "a|\n-|\n", "<http://", "http://a/中", "&"]
    units += ["> ```\nb\n", "> # a\nb\n"]
    texts = {unit: unit * (size // len(unit)) for unit in units}
    third = size // 3
    return texts | {
        "nested stars": "**a " * (size // 8) + "a** " * (size // 8),
        "nested links": "[" * third + "](http://a)" * (size // 20),
        "empty cells": "|a" * (size // 8) + "\n" + "|-" * (size // 8) + "\n|" * (size // 4),
        "spaces": "~~~" + " " * third + "!\na|b\n-" + " " * third + "x",
    }
