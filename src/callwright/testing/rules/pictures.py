"""A picture's type and size, from its header. Made-up bytes have neither, and so break no rule."""

import re
import struct
from contextlib import suppress

_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF.{4}WEBP",
    "image/bmp": rb"BM.{4}\0{4}",
    "image/tiff": rb"II\*\0|MM\0\*",
    "image/heic": rb".{4}ftyphei[cx]",
    "image/avif": rb".{4}ftypavif",
}
_JPEG_FRAMES = (0xC0, 0xC1, 0xC2)


def type_of(data: bytes) -> str | None:
    return next((mime for mime, start in _SIGNATURES.items() if re.match(start, data, re.S)), None)


def longer_side(data: bytes) -> int:
    with suppress(struct.error):
        return max(_sides(data))
    return 0


def _sides(data: bytes) -> tuple[int, ...]:
    match type_of(data), data[12:16]:
        case "image/png", b"IHDR":
            return struct.unpack_from(">II", data, 16)
        case "image/gif", _:
            return struct.unpack_from("<HH", data, 6)
        case "image/jpeg", _:
            return _jpeg_sides(data)
        case "image/webp", b"VP8 ":
            return tuple(side & 0x3FFF for side in struct.unpack_from("<HH", data, 26))
        case "image/webp", b"VP8L":
            (bits,) = struct.unpack_from("<I", data, 21)
            return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
        case "image/webp", b"VP8X":
            return tuple(int.from_bytes(data[at : at + 3], "little") + 1 for at in (24, 27))
    return (0,)


def _jpeg_sides(data: bytes) -> tuple[int, ...]:
    at = 2
    while data[at : at + 1] == b"\xff":
        marker, length = struct.unpack_from(">BH", data, at + 1)
        if marker in _JPEG_FRAMES:
            return struct.unpack_from(">HH", data, at + 5)
        at += 2 + length
    return (0,)
