import io
import wave

import pytest
from PIL import Image

from callwright import Media


def picture(kind, size=(40, 40)):
    file = io.BytesIO()
    Image.new("RGB", size, "red").save(file, kind)
    return file.getvalue()


def sound():
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, 8000, 0, "NONE", ""))
        writer.writeframes(b"\1\2" * 400)
    return file.getvalue()


@pytest.mark.parametrize("kind", ["png", "jpeg", "gif", "webp", "bmp", "tiff", "avif"])
@pytest.mark.parametrize("size", [(1, 1), (300, 300)])
def test_pictures_are_known_by_their_bytes(kind, size):
    assert Media.sniff(picture(kind, size)).mime == f"image/{kind}"


@pytest.mark.parametrize(
    ("mime", "data"),
    [
        ("audio/wav", sound()),
        ("audio/mpeg", b"ID3\4\0\0"),
        ("image/heic", b"\0\0\0\x18ftypheix"),
        ("video/quicktime", b"\0\0\0\x14ftypqt  "),
        ("video/mp4", b"\0\0\0\x18ftypiso5"),
        ("video/webm", b"\x1aE\xdf\xa3"),
    ],
    ids=range(6),
)
def test_other_media_have_the_names_that_providers_take(mime, data):
    assert Media.sniff(data).mime == mime


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "start",
    [
        "BMW,2024",
        "ID3 tags",
        "GIF89a is a format",
        "RIFF or WAVE",
        "RIFF or WEBP",
        "MM*DD",
        "The ftypqt brand",
        "The ftypheic brand",
        "The ftypavif brand",
    ],
)
def test_text_is_not_media_whatever_its_first_letters(start, encoding):
    assert Media.sniff(f"{start}\n北京\n".encode(encoding)) is None
