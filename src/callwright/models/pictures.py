"""Converts and shrinks a picture for a provider, with Pillow."""

import base64
import io
from importlib.util import find_spec
from typing import TYPE_CHECKING

from callwright.errors import MissingExtra
from callwright.messages import Media
from callwright.models.rules import MediaRules

if TYPE_CHECKING:
    from PIL.Image import Image

# Not all that Pillow opens: for some formats it runs other programs. HEIF needs a plug-in.
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "AVIF", "ICO", "HEIF")
_PNG_MODES = ("1", "L", "LA", "P", "RGB", "RGBA", "I;16")
# No model looks at more, and each try at a smaller file costs by the pixel.
_ENOUGH_PIXELS = 4096


class Unreadable(Exception):
    pass


def fit_picture(media: Media, rules: MediaRules) -> Media:
    """The same object, if it breaks no rule."""
    heavy = 0 < rules.size < len(media.data)
    unfit = heavy or (rules.pictures and media.mime not in rules.pictures)
    if not (unfit or (rules.pixels and find_spec("PIL"))):
        return media
    if not find_spec("PIL"):
        raise MissingExtra("images", "Shrinking it" if heavy else f"Converting {media.mime}")
    from PIL import Image, ImageOps

    try:
        Image.init()
        formats = [name for name in _FORMATS if name in Image.OPEN]
        with Image.open(io.BytesIO(base64.b64decode(media.data)), formats=formats) as opened:
            unfit = unfit or max(opened.size) > rules.pixels
            if not unfit:
                return media
            if opened.format == "TIFF" and getattr(opened, "n_frames", 1) > 1:
                raise Unreadable("it has several pages; save each as PNG or JPEG")
            mime, data = _encoded(ImageOps.exif_transpose(opened), rules, media.mime)
    except Unreadable:
        raise
    except Exception as error:  # Each decoder has its own, for a damaged file.
        if not (unfit or isinstance(error, Image.DecompressionBombError)):
            return media  # The provider may make more of it.
        raise Unreadable(
            f"this {media.mime} cannot be converted; save it as a PNG or JPEG of usual size"
        ) from None
    return Media.of(data, mime, media.name)


def _encoded(picture: "Image", rules: MediaRules, was: str) -> tuple[str, bytes]:
    """As PNG, which keeps small print sharp, unless it was a photo or that is too heavy."""
    picture = picture if picture.mode in _PNG_MODES else picture.convert("RGB")
    side, as_png = rules.pixels or max(picture.size), was not in ("image/jpeg", "image/heic")
    while True:
        picture.thumbnail((side, side))
        file = io.BytesIO()
        if as_png:
            picture.save(file, "PNG")
        else:
            _on_white(picture).save(file, "JPEG", quality=85)
        if not 0 < rules.size < (file.tell() + 2) // 3 * 4:
            return f"image/{'png' if as_png else 'jpeg'}", file.getvalue()
        longer = max(picture.size)
        side, as_png = min(_ENOUGH_PIXELS, longer if as_png else longer * 3 // 4), False


def _on_white(picture: "Image") -> "Image":
    from PIL import Image

    white = Image.new("RGBA", picture.size, "white")
    return Image.alpha_composite(white, picture.convert("RGBA")).convert("RGB")
