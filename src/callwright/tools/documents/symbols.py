"""Symbol fonts, which show a tick or a Greek letter where the file holds some other character."""


def _from(first: int, characters: str) -> dict[int, str]:
    return dict(enumerate(characters, first))


_FONTS = {
    "symbol": _from(0x20, " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_")
    | _from(0x60, "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼")
    | _from(0xA0, "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉")
    | _from(0xD0, "∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪")
    | _from(0xF1, "〉∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"),
    "wingdings": _from(0x21, "✎✂✁")
    | _from(0x28, "☎✆✉✉")
    | _from(0x43, "👍👎☜☞☝☟✋☺😐☹")
    | _from(0x6C, "●○■☐☐☐☐⬧⧫◆❖⬥☒")
    | _from(0x80, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿")
    | _from(0x9E, "·•▪○○○◉◎○▪☐✦✦★")
    | _from(0xD7, "◄➢▲▼")
    | _from(0xDF, "←→↑↓↖↗↙↘←→↑↓↖↗↙↘⇦⇨⇧⇩⬄⇳")
    | _from(0xFB, "✗✓☒☑"),
    "wingdings2": _from(0x4F, "✗✓☒☑☒☒")
    | _from(0x69, "⓪①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿")
    | _from(0x95, "·••●○○○◉◉▪▪■■☐")
    | {0x2A: "☐"},
    "wingdings3": _from(0x21, "←→↑↓") | _from(0x70, "▲▼△▽◀▶◁▷"),
    "webdings": {0x61: "✓", 0x63: "☐", 0x72: "✗"},
}


def _table(font: str) -> dict[int, str] | None:
    name = font.lower().rpartition("+")[2].removesuffix("mt").removesuffix("-regular")
    return _FONTS.get(name.replace(" ", ""))


def shown(text: str, font: str, *, private_only: bool = False) -> str:
    """A symbol is stored under its own code, or 0xF000 higher, among the private characters."""
    table = _table(font) if font else None
    if table is None:
        return text

    def symbol(character: str) -> str:
        code = ord(character)
        if code >> 8 == 0xF0 or (code < 0x100 and not private_only):
            return " " if code & 0xFF <= 0x20 else table.get(code & 0xFF, "[symbol]")
        return character

    return "".join(map(symbol, text))


def box(checked: bool) -> str:
    return "☑" if checked else "☐"


def bullet(character: str, font: str) -> str:
    """A dash, unless the bullet says something, as on a checklist."""
    sign = shown(character, font)
    return f"- {sign}" if sign in ("☐", "☑", "☒", "✓", "✗") else "-"
