"""Offline OCR for Chinese and English, whichever way up the picture is."""

import hashlib
import io
import math
import statistics
import threading
from functools import cache
from pathlib import PurePath
from typing import Any

from callwright.errors import ConfigError, ToolError
from callwright.extras import library

SUFFIXES = (
    ".png",
    ".jpg",
    ".jpeg",
    ".webp",
    ".bmp",
    ".gif",
    ".tif",
    ".tiff",
    ".avif",
    ".heic",
    ".heif",
)
MAX_OCR_PAGES = 100
MAX_PIXELS = 120_000_000
MAX_ASPECT = 100

_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF", "AVIF")
SHORT_SIDE = 1400  # about 170 dpi for A4
_STRIP, _OVERLAP = 2000, 200  # a long screenshot is searched for text a strip at a time
_LEGIBLE = 0.5
_ENGINE = threading.Lock()  # one picture already keeps every core busy
_KEPT = 1000
_recent: dict[bytes, str] = {}  # so that a search after a read does not pay for OCR again

Box = Any  # four corners, clockwise from the top left, as a 4 x 2 array


def require_ocr(feature: str = "OCR") -> None:
    try:
        for module in ("PIL.Image", "onnxruntime", "rapidocr.main"):
            library(module, "ocr", feature)
    except ConfigError as error:
        error.coded("file_needs_ocr")
        raise


def check_pages(count: int, name: str) -> None:
    if count > MAX_OCR_PAGES:
        raise ToolError(
            f"{name} has {count} scanned pages, and OCR reads at most {MAX_OCR_PAGES} at a time. "
            "Ask for a page range, or split the file."
        ).coded("file_too_many_scans", limit=str(MAX_OCR_PAGES))


def read(data: bytes, name: str) -> list[str]:
    """The text of a picture, or of each page of a TIFF."""
    if PurePath(name).suffix.lower() in (".heic", ".heif"):
        refusal = ToolError(f"{name} is a HEIC photo, which cannot be read. Export it as JPEG.")
        raise refusal.coded("file_format", kind="JPEG")
    require_ocr()
    from PIL import Image

    too_large = ToolError(f"{name} has over {MAX_PIXELS // 10**6} megapixels. Scale it down.")
    too_large.coded("picture_too_large")
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
            check_pages(count, name)
            pages = []
            for frame in range(count):
                image.seek(frame)
                if image.width * image.height > MAX_PIXELS:
                    raise too_large
                if max(image.size) > MAX_ASPECT * max(min(image.size), 400):
                    refusal = ToolError(f"{name} is too long for its width. Cut it into parts.")
                    raise refusal.coded("picture_too_large")
                pages.append(recognize(_as_seen(image)))
            return pages
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, EOFError) as error:
        raise ToolError(
            f"{name} is damaged, or is not a picture. Save it again as PNG or JPEG."
        ).coded("file_damaged") from error


def _as_seen(image: Any) -> Any:
    """The picture in RGB, turned as its camera asks, on a background that shows its text."""
    from PIL import Image, ImageOps, ImageStat

    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I"):  # 16-bit grey, which a plain conversion clips to white
        image = image.convert("I").point(lambda value: value / 257)
    if image.has_transparency_data:
        image = image.convert("RGBA")
        light = ImageStat.Stat(image.convert("L"), image.getchannel("A")).median[0] > 200
        mostly_clear = ImageStat.Stat(image.getchannel("A")).mean[0] < 128
        background = Image.new("RGBA", image.size, "black" if light and mostly_clear else "white")
        image = Image.alpha_composite(background, image)
    return image.convert("RGB")


def recognize(image: Any) -> str:
    """The lines of text in a Pillow RGB image, top to bottom, with tabs between columns."""
    import numpy as np

    scale = min(SHORT_SIDE / min(image.size), max(1, min(2, 800 / max(image.size))))
    image = image.resize([max(1, round(side * scale)) for side in image.size])
    key = hashlib.sha256(repr(image.size).encode() + image.tobytes()).digest()
    with _ENGINE:
        if key not in _recent:
            pixels = np.asarray(image)[:, :, ::-1]  # the models take BGR
            # The detector misses text that touches the edge.
            _recent[key] = _read_pixels(np.pad(pixels, ((16, 16), (16, 16), (0, 0)), "edge"))
            if len(_recent) > _KEPT:
                del _recent[next(iter(_recent))]
        return _recent[key]


@cache
def _engine() -> Any:
    import rapidocr

    library("onnxruntime", "ocr", "OCR").disable_telemetry_events()
    # Sizes are chosen here, so the engine's own scaling is off.
    settings = {"log_level": "critical", "use_preprocess_img": False, "use_vertical_padding": False}
    params = {f"Global.{key}": value for key, value in settings.items()}
    return rapidocr.RapidOCR(
        params={**params, "Det.limit_side_len": 32, "Det.max_candidates": 5000}
    )


def _read_pixels(pixels: Any) -> str:
    import numpy as np

    boxes = _find_lines(pixels)
    if boxes and (turns := _quarter_turns(pixels, boxes)):
        pixels = np.rot90(pixels, turns)
        boxes = _find_lines(pixels)
    if not boxes:
        return ""
    readings = _read_lines(_crops(pixels, boxes))
    return _arrange(
        [
            (box, text)
            for box, (text, score) in zip(boxes, readings, strict=True)
            if score > _LEGIBLE and text
        ]
    )


def _find_lines(pixels: Any) -> list[Box]:
    height, width = pixels.shape[:2]
    if width > height and width > 2 * _STRIP:
        # Strips would cut these lines in two, so the detector sees a smaller copy.
        step = math.ceil(math.sqrt(width * height) / _STRIP)
        return [box * step for box in _detect(pixels[::step, ::step])]
    boxes = []
    for top in range(0, height, _STRIP):
        start = max(0, top - _OVERLAP)
        for box in _detect(pixels[start : top + _STRIP + _OVERLAP]):
            box[:, 1] += start
            if top <= box[:, 1].mean() < top + _STRIP:
                boxes.append(box)
    return boxes


def _detect(pixels: Any) -> list[Box]:
    found = _engine()(pixels.copy(), use_det=True, use_cls=False, use_rec=False)
    boxes = getattr(found, "boxes", None)
    return [] if boxes is None else list(boxes.astype("float32"))


def _crops(pixels: Any, boxes: list[Box]) -> list[Any]:
    """Each box cut out and laid flat. An upright box is turned a quarter anticlockwise."""
    from rapidocr.utils.process_img import get_rotate_crop_image

    pixels = pixels.copy()  # contiguous, or OpenCV copies the picture for every box
    return [get_rotate_crop_image(pixels, box) for box in boxes]


def _read_lines(crops: list[Any]) -> list[tuple[str, float]]:
    result = _engine().recognize_txt(crops)
    return [(text.strip(), score) for text, score in zip(result.txts, result.scores, strict=True)]


def _size(box: Box) -> tuple[float, float]:
    return math.dist(box[0], box[1]), math.dist(box[0], box[3])


def _quarter_turns(pixels: Any, boxes: list[Box]) -> int:
    """How far to turn the picture anticlockwise: the way in which its lines read best.

    The engine can turn single lines itself, but then returns them in the wrong order.
    """
    sideways = sum(height - width for width, height in map(_size, boxes)) > 0
    along = [box for box in boxes if (_size(box)[1] >= 1.5 * _size(box)[0]) == sideways]
    if not along:
        return 0
    # A spread of lines, since some read the same both ways: 0000, or a row of dots.
    by_length = sorted(along, key=lambda box: -max(_size(box)))
    sample = by_length[:: math.ceil(len(along) / 12)]
    crops = [crop[:, : 7 * len(crop)] for crop in _crops(pixels, sample)]

    def legibility(samples: list[Any]) -> float:
        return sum(len(set(text)) * score**4 for text, score in _read_lines(samples))

    upside_down = legibility([crop[::-1, ::-1] for crop in crops]) > 1.1 * legibility(crops)
    return int(sideways) + 2 * upside_down


def _arrange(lines: list[tuple[Box, str]]) -> str:
    """Join what stands side by side into rows, allowing for the tilt of a hand-held photo."""
    if not lines:
        return ""
    widest = sorted((box for box, _ in lines), key=_size)[-(len(lines) // 3 + 1) :]
    tilt = statistics.median(math.atan2(b[1][1] - b[0][1], b[1][0] - b[0][0]) for b in widest)
    placed = []
    for box, text in lines:
        x, y = box.mean(axis=0)
        placed.append((y * math.cos(tilt) - x * math.sin(tilt), x, min(_size(box)), text))
    rows: list[list[tuple[float, str]]] = []
    row_level = -math.inf
    for level, x, height, text in sorted(placed):
        if level - row_level > height / 2:
            rows.append([])
            row_level = level
        rows[-1].append((x, text))
    return "\n".join("\t".join(text for _, text in sorted(row)) for row in rows)
