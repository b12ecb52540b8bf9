import asyncio
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from toolkit_support import refusal, seeded

from callwright.messages import estimate_tokens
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


@seeded
@given(st.lists(st.sampled_from([*"a中😀。 \n⟦⟧1", "```", "\n~~~\n", "⟦0⟧", "x" * 29]), min_size=9))
def test_an_unchanged_translation_is_the_original(parts):
    model, text = Model(str), "a" + "".join(parts)
    assert model.translate(text, piece_tokens=20) == text
    assert max(map(estimate_tokens, model.prompts)) <= 20
