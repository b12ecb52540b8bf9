"""Media goes in a form that its provider takes, or as a note, and the run goes on."""

import base64
import io
import random

import pytest
from PIL import Image
from support.faults import PIXEL, picture, play_at

from callwright import tool
from callwright.errors import RequestError
from callwright.messages import Media
from callwright.testing import Call, Failure

PNG = picture("PNG")
WAV = Media.of(b"RIFF\0\0\0\0WAVEfmt ", "audio/wav", "a.wav")
M4A = b"\0\0\0\x20ftypM4A " + bytes(20)
PDF = Media.of(b"%PDF-1.7", "application/pdf", "a.pdf")
VIDEO = Media.of(b"\0\0\0\x20ftypisom" + bytes(20), "video/mp4", "a.mp4")
CLAUDES = [
    ("anthropic", None, {}),
    ("anthropic", "claude-opus-4-6", {"protocol": "chat"}),
    ("bedrock", None, {}),
    ("openrouter", None, {}),
]


def fetched(provider, media, name=None, **settings):
    """A tool returns `media` twice, so that a lesson must last."""
    fetch = tool(lambda: media, name="fetch", repeatable=True)
    script = [Call("fetch"), Call("fetch"), "Done."]
    played = play_at(provider, script, name, tools=[fetch], **settings)
    assert played.result.text == "Done."
    return played


def parts(played):
    contents = [message["content"] for message in played.requests[-1].messages]
    return [p for each in contents if isinstance(each, list) for p in each if p["type"] != "text"]


def seen(played):
    """The label, the format and the size of the last picture sent."""
    label, _, data = parts(played)[-1]["image_url"]["url"].partition(";base64,")
    with Image.open(io.BytesIO(base64.b64decode(data))) as image:
        return label.removeprefix("data:"), image.format, image.size


def noise(side):
    file = io.BytesIO()
    pixels = random.Random(0).randbytes(side * side * 3)
    Image.frombytes("RGB", (side, side), pixels).save(file, "PNG", compress_level=0)
    return file.getvalue()


PICTURES = {
    "mislabelled": (Media.of(PNG, "image/jpeg"), (16, 16)),
    **{
        form: (Media.of(picture(form), f"image/{form}"), (16, 16))
        for form in ("bmp", "tiff", "avif")
    },
    "tall": (Media.of(picture("PNG", (100, 9000)), "image/png"), (89, 8000)),
}


@pytest.mark.parametrize("case", PICTURES)
@pytest.mark.parametrize(("provider", "name", "model"), CLAUDES)
def test_claude_gets_a_picture_that_it_takes(provider, name, model, case):
    media, size = PICTURES[case]
    assert seen(fetched(provider, media, name, model=model)) == ("image/png", "PNG", size)


@pytest.mark.parametrize("name", ["gpt-5.4", "gpt-6.2-sol"])
def test_so_does_openai_and_from_the_user_too(name, tmp_path):
    (tmp_path / "a.bmp").write_bytes(picture("BMP"))
    played = play_at("openai", ["Red."], name, files=[tmp_path / "a.bmp"])
    assert seen(played) == ("image/png", "PNG", (16, 16))


@pytest.mark.parametrize(
    ("provider", "case"), [("anthropic", "bmp"), ("anthropic", "tall"), ("openai", "tiff")]
)
def test_behind_a_gateway_a_pictures_rule_is_learnt_once(provider, case):
    media, size = PICTURES[case]
    assert seen(fetched(provider, media, disguised=True, refused=1))[1:] == ("PNG", size)


def test_many_pictures_are_made_smaller_together():
    many = [Media.of(picture("PNG", (10, 2400 + i)), "image/png") for i in range(11)]
    played = fetched("anthropic", many, refused=1)
    assert len(parts(played)) == 22 and seen(played)[2][1] == 2000


@pytest.mark.parametrize(
    ("provider", "name", "side", "disguised"),
    [
        ("anthropic", None, 1200, False),
        ("dashscope", "qwen3-vl-plus", 1650, False),
        ("dashscope", "qwen3-vl-plus", 1650, True),
    ],
)
def test_a_heavy_picture_is_made_lighter(provider, name, side, disguised):
    heavy, settings = Media.of(noise(side), "image/png"), {"disguised": disguised}
    played = play_at(provider, ["Noise."], name, files=[heavy], refused=disguised, **settings)
    assert seen(played) == ("image/jpeg", "JPEG", (side, side))


@pytest.mark.parametrize("status", [400, 413])
def test_a_video_that_is_too_heavy_is_no_matter_of_the_window(status):
    refusal = Failure(status, "Exceeded limit on max bytes per data-uri item : 52428800")
    played = play_at("dashscope", lambda request: refusal, files=[VIDEO], fails=RequestError)
    assert "Send a smaller file" in str(played.error) and len(played.requests) <= 2


@pytest.mark.parametrize("data", [b"BM" + bytes(40), b"\0\0\0\x18ftypheic" + bytes(20)])
def test_a_picture_that_cannot_be_converted_becomes_a_note(data):
    played = fetched("anthropic", Media.of(data, "image/bmp", "scan"))
    assert not parts(played) and "cannot see" in played.told[0]


@pytest.mark.parametrize("provider", ["anthropic", "openai", "gemini", "dashscope"])
def test_made_up_bytes_serve_as_a_picture_in_tests(provider):
    assert len(parts(fetched(provider, Media.of(PIXEL, "image/png")))) == 2


@pytest.mark.parametrize(
    ("provider", "name", "start"),
    [
        ("dashscope", "qwen3.5-omni-plus", "data:audio/wav;base64,"),
        ("openai", "gpt-4o-audio-preview", ""),
        ("gemini", None, ""),
        ("vllm", "vllm:Qwen/Qwen3-Omni-30B-A3B", ""),
    ],
)
def test_sound(provider, name, start):
    (part,) = parts(play_at(provider, ["Hum."], name, files=[WAV]))
    assert part["input_audio"] == {"data": start + WAV.data, "format": "wav"}


@pytest.mark.parametrize(("provider", "disguised"), [("dashscope", True), ("vllm", False)])
def test_the_form_of_sound_is_learnt_once(provider, disguised):
    played = fetched(provider, WAV, "qwen3.5-omni-plus", disguised=disguised, refused=1)
    assert [part["input_audio"]["data"].endswith(WAV.data) for part in parts(played)] == [True] * 2


def test_an_m4a_is_sound_and_is_labelled_so(tmp_path):
    (path := tmp_path / "memo.m4a").write_bytes(M4A)
    (part,) = parts(play_at("dashscope", ["Hum."], "qwen3.5-omni-plus", files=[path]))
    assert part["input_audio"]["format"] == "m4a"
    assert not play_at("openai", [], files=[path], fails=RequestError).requests


def test_gemini_gets_a_pdf_as_an_image():
    assert parts(fetched("gemini", PDF))[0] == {
        "type": "image_url",
        "image_url": {"url": PDF.address},
    }


@pytest.mark.parametrize("disguised", [False, True])
@pytest.mark.parametrize(
    ("provider", "media"), [("gemini", VIDEO), ("openai", VIDEO), ("dashscope", PDF)]
)
def test_a_part_that_is_refused_becomes_a_note(provider, media, disguised):
    played = fetched(
        provider, [media, Media.of(PNG, "image/png")], disguised=disguised, refused=disguised
    )
    assert [part["type"] for part in parts(played)] == ["image_url"] * 2
    assert all("cannot see" in told for told in played.told)


TEXT_ONLY = [
    *[("zhipu", f"glm-{name}") for name in ("4.5", "4.5-air", "4.7", "5", "5.1", "5.3")],
    *[("dashscope", name) for name in ("qwen-flash", "qwen3-coder-flash", "qwen3-max")],
    *[("dashscope", name) for name in ("qwen3-next-80b-a3b-instruct", "qwen3.7-max")],
    ("openrouter", "openrouter:z-ai/glm-5.2"),
]


@pytest.mark.parametrize(
    ("provider", "name", "disguised"),
    [
        *[(*row, False) for row in TEXT_ONLY],
        *[(*TEXT_ONLY[at], True) for at in (0, -2, -1)],
        ("siliconflow", "Qwen/Qwen3-8B", True),
    ],
)
def test_a_text_only_model_is_told_of_a_tools_picture(provider, name, disguised):
    played = fetched(
        provider, Media.of(PNG, "image/png"), name, disguised=disguised, refused=disguised
    )
    assert not parts(played) and "cannot see" in played.told[1]


def test_zhipus_words_in_english():
    def script(request):
        words = "messages.content.type is invalid, allowed values: ['text']"
        if "image_url" in str(request.body):
            return Failure(400, words, "1210")
        return "Done." if request.results else Call("fetch")

    played = play_at("zhipu", script, "m", tools=[tool(lambda: PNG, name="fetch")])
    assert "cannot see" in played.told[0]


@pytest.mark.parametrize(
    "name", ["glm-5.3-flash", "glm-4.5v", "glm-4.6v", "glm-5v-turbo", "glm-5.4"]
)
def test_the_glms_that_see(name):
    assert len(parts(fetched("zhipu", Media.of(PNG, "image/png"), name))) == 2


def test_a_users_picture_is_never_silently_left_out():
    files = [Media.of(PNG, "image/png")]
    play_at("zhipu", [], "glm-5", disguised=True, files=files, fails=RequestError, refused=1)
    play_at("gemini", [], disguised=True, files=[VIDEO], fails=RequestError, refused=1)


def test_mistral_takes_no_user_turn_after_a_tools():
    assert len(parts(fetched("mistral", Media.of(PNG, "image/png"), refused=1))) == 2
