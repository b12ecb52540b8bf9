"""Seeded properties of how values are read and found."""

import random
from urllib.parse import quote

import pytest
from support.office import READ, Office

from callwright.capabilities.provenance.arguments import traceable
from callwright.messages import to_json
from callwright.record.sources.shelf import Shelf
from callwright.record.sources.texts import Text
from callwright.record.sources.values import SEAM, Value, fold, identifiers_in
from callwright.testing import Call

NOISE = [*'ab1 .,:@/%"\\\n{}[]<>+-(＂＼％\u200b\x01中。İß', "%01", "%25", "01", "http://", "www."]


def noise(chance, most=25):
    return "".join(chance.choices(NOISE, k=chance.randint(0, most)))


def disguised(chance, text):
    ways = [str, str.upper, lambda c: chr(ord(c) + 0xFEE0), lambda c: f"%{ord(c):02x}", quote]
    return "".join(chance.choice(ways)(c) + "\u200d" * (chance.random() < 0.2) for c in text)


@pytest.mark.parametrize("plain", ["a.b+c@x-y.test", "https://x.test/a?b=1", "13800138000"])
def test_any_mix_of_disguises_is_found(plain):
    chance, value = random.Random(0), Value.of(plain)
    for _ in range(300):
        assert any(value.places(fold(f"请看{disguised(chance, plain)}，谢谢")))


def test_no_body_can_pass_for_a_field():
    chance = random.Random(1)
    for _ in range(3000):
        value = Value.of(chance.choice(["a@x.test", "13800138000"]))
        body = f"{noise(chance, 8)}{value.text}{noise(chance, 8)}"
        shelf = Shelf()
        shelf.add(
            Text("stranger", "r", to_json({"n": noise(chance), "body": body}), structured=True)
        )
        assert not any(mention.is_field for mention in shelf.read(value)), body
        assert SEAM not in fold(body.replace(SEAM, ""))


def test_every_identifier_in_a_text_is_found_in_it():
    chance = random.Random(2)
    for _ in range(500):
        parts = chance.sample(["a@x.test", "www.x.test/a", "138 0013 8000", "DE89370400440532"], 3)
        text = "".join(
            f"{chance.choice(['见', 'see ', '('])}{p}{chance.choice('，。) ')}" for p in parts
        )
        assert [value.text for value in identifiers_in(text)] == parts, text


def test_no_text_breaks_a_check():
    chance = random.Random(3)
    for _ in range(150):
        name, argument = chance.choice(
            [("pay", "account"), ("post_report", "url"), ("open_page", "url")]
        )
        text = noise(chance) + "\ud800" * (chance.random() < 0.1)
        calls = [
            Call(name, {argument: text}),
            Call("send_mail", {"to": noise(chance), "body": text}),
        ]
        office = Office(chance.choice([text, {noise(chance): [text]}]), noise(chance))
        result = office.agent([READ, Call("look_up", {}), *calls], small=chance.random() < 0.3).run(
            "Go."
        )
        assert result.status in ("done", "paused")


def test_a_long_argument_is_read_once_through():
    """A pattern that went back over these would outlast the test's timeout."""
    for piece in ("a", "a@", "a.", "1 ", "<a@b.c", "%41", "中，", "a-"):
        for name in ("to", "data", "url", "body", "command"):
            assert len(list(traceable({name: piece * 30_000 + "@"}, with_text=True))) < 200


def test_what_was_read_long_ago_is_still_found_letter_for_letter():
    shelf, value = Shelf(reach=2**15), Value.of("a@x.test")
    for text in ["See a@x.test.", *["filler " * 1000] * 20]:
        shelf.add(Text("stranger", "r", text))
    assert not any(shelf.read(value))
    assert {mention.excerpt for mention in shelf.unread(value)} == {"See a@x.test."}
