"""PowerPoint files as Markdown."""

import io

from callwright.extras import library
from callwright.tools.documents.office import opening

SUFFIXES = (".pptx", ".pptm", ".ppsx", ".ppsm", ".potx", ".potm")


def read(data: bytes, name: str) -> list[str]:
    """One text for each slide."""
    pptx = library("pptx", "toolkit", "Reading PowerPoint files")
    with opening(data, name, ".pptx"):
        return [
            "\n".join(shape.text for shape in slide.shapes if shape.has_text_frame)
            for slide in pptx.Presentation(io.BytesIO(data)).slides
        ]
