import asyncio
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.toolkit import refusal, seeded

import callwright
from callwright.messages import estimate_tokens
from callwright.testing import Call, ScriptedServer
from callwright.toolkit import Translate
from callwright.tools.context import ToolContext

DOCUMENT = """
# Set-up

Run this:

```sh
make all

echo done
```

  - then rest ⟦7⟧
~~~
unclosed
"""
SHOUTED = DOCUMENT.replace("Set-up", "SET-UP").replace("Run this", "RUN THIS")
SHOUTED = SHOUTED.replace("then rest", "THEN REST")


class Model:
    """Translates by `change`; later requests finish first."""

    def __init__(self, change=str.upper):
        self.change, self.prompts, self.progress = change, [], []
        self.running = self.peak = 0

    async def ask(self, prompt, instructions):
        self.prompts.append(prompt)
        self.instructions = instructions
        self.running += 1
        self.peak = max(self.peak, self.running)
        for _ in range(10 - self.running):
            await asyncio.sleep(0)
        self.running -= 1
        return self.change(prompt)

    def translate(self, text, to="English", **options):
        context = ToolContext(_ask=self.ask, _report=self.progress.append)
        return asyncio.run(Translate(**options).translate(text, to, context))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_code_and_spacing_never_pass_through_the_model(newline):
    model = Model(lambda text: text.upper().replace("\r", "") + "\n")
    text = DOCUMENT.replace("\n", newline)
    assert model.translate(text, "简体中文") == SHOUTED.replace("\n", newline)
    assert len(model.prompts) == 1 and "make" not in model.prompts[0]
    assert "into 简体中文" in model.instructions


@pytest.mark.parametrize(
    "change",
    [
        lambda text: re.sub("⟦.⟧", "", text.upper()),
        lambda text: text.upper() + "⟦99⟧",
        lambda text: f"```markdown\n{text.upper()}\n```",
    ],
    ids=["loses markers", "invents a marker", "wraps its reply"],
)
def test_a_careless_model_cannot_damage_code(change):
    assert Model(change).translate(DOCUMENT) == SHOUTED


def test_long_text_goes_in_whole_paragraphs_and_comes_back_in_order():
    model = Model()
    text = "\n\n".join(f"Paragraph {n}. It has two sentences." for n in range(60))
    assert model.translate(text, piece_tokens=50) == text.upper()
    assert all(re.fullmatch(r"Paragraph.*sentences\.", p, re.DOTALL) for p in model.prompts)
    assert model.peak == 4 and model.progress[-1] == "Translated 15 of 15 pieces"


def test_chinese_is_cut_between_sentences_and_english_gets_its_spaces():
    model = Model(lambda text: text.replace("他说：“今天天气很好。”", 'He said "fine." '))
    result = model.translate("他说：“今天天气很好。”" * 9, piece_tokens=30)
    assert len(model.prompts) > 1 and result == " ".join(['He said "fine."'] * 9)


def test_nothing_to_translate_costs_no_request():
    model = Model()
    assert model.translate("12:30\n```\ncode\n```") == "12:30\n```\ncode\n```"
    assert model.prompts == []


def test_refusals():
    assert "no text" in refusal(lambda: Model().translate(" "))
    assert "target language" in refusal(lambda: Model().translate("hi", to=""))
    assert "100,000" in refusal(lambda: Model().translate("x" * 100_001))
    assert "no translation" in refusal(lambda: Model(lambda text: " ").translate("hi"))
    assert "inside a run" in refusal(Translate().translate("hi", "中文", ToolContext()))


@pytest.mark.parametrize("gap", ["\n\n", "\n", " "])
@pytest.mark.parametrize("kept", [1, 2])
def test_what_the_model_leaves_out_is_asked_for_again(gap, kept):
    parts = ["The rent is due monthly.", "The deposit is two months.", "No pets are allowed here."]
    model = Model(lambda text: gap.join([p for p in parts if p in text][:kept]).upper())
    assert model.translate(gap.join(parts)) == gap.join(parts).upper()


def test_a_short_line_of_chinese_is_missed_too():
    english = {"租金按月支付，押金为两个月。": "Rent is monthly; the deposit is two months' rent."}
    english["禁养宠物"] = "No pets"
    model = Model(lambda text: english[text.splitlines()[0]])
    assert model.translate("\n".join(english)) == "\n".join(english.values())


def test_a_faithful_translation_takes_one_request():
    text = "The tenant shall pay the rent on the first day of\neach month. No pets are allowed."
    model = Model(lambda _: "承租人应于每月第一天支付租金。不得饲养宠物。")
    assert model.translate(text, "中文").endswith("宠物。") and len(model.prompts) == 1


def test_lines_that_a_pdf_wrapped_may_be_joined():
    text = "承租人应当在每个月的第一天向出租人支付当月的\n"
    text += "租金，并且不得在房屋之内饲养任何种类的宠物。\n押金另计。"
    model = Model(lambda text: text.replace("\n", ""))
    assert model.translate(text) == text.replace("\n", "") and len(model.prompts) == 1


@pytest.mark.parametrize("text", ["承租人应于每月一日付租，" * 5, "见 https://example.com/a"])
def test_a_model_that_keeps_leaving_text_out_fails(text):
    model = Model(lambda _: "See rent.")
    assert "left out part" in refusal(lambda: model.translate(text)) and len(model.prompts) == 2


@pytest.mark.parametrize(("sentences", "paragraphs"), [(30, 300), (201, 49), (10_000, 1)])
def test_the_longest_text_fits_in_the_default_steps(sentences, paragraphs):
    text = "\n\n".join(["今天的天气非常不错。" * sentences] * paragraphs)
    pieces = []

    def reply(request):
        if request.results:
            return "好了"
        if request.tools:
            return Call("translate", {"text": text, "to": "繁體中文"})
        pieces.append(request.messages[-1]["content"])
        return pieces[-1].replace("气", "氣")

    with ScriptedServer(reply) as server:
        model = callwright.Model("m", base_url=server.url, context_window=1_000_000)
        result = callwright.Agent(model, tools=[Translate()]).run("翻译")
    assert result.status == "done" and result.usage.steps <= 36
    assert "".join(pieces).count("。") == sentences * paragraphs


@seeded
@given(st.lists(st.sampled_from([*"a中😀。 \n⟦⟧1", "```", "\n~~~\n", "⟦0⟧", "x" * 29]), min_size=9))
def test_an_unchanged_translation_is_the_original(parts):
    model, text = Model(str), "a" + "".join(parts)
    assert model.translate(text, piece_tokens=20) == text
    assert max(map(estimate_tokens, model.prompts)) <= 20
