"""Read the text in pictures in a workspace."""

import os

from callwright.errors import ToolError
from callwright.toolkit.files import OCR_TIMEOUT, read_text, reads_path
from callwright.toolkit.workspace import Workspace
from callwright.tools.context import ToolContext
from callwright.tools.decorator import tool
from callwright.tools.documents.images import SUFFIXES
from callwright.tools.tool import touching


class Ocr:
    """The OCR tool. It works offline."""

    def __init__(self, workspace: Workspace | str | os.PathLike[str] | None = None) -> None:
        self.workspace = Workspace.of(workspace)

    @touching(reads_path)
    @tool(repeatable=True, untrusted=True, timeout=OCR_TIMEOUT)
    def ocr_image(self, path: str, context: ToolContext | None = None) -> str:
        """Read the Chinese and English text in a photo, scan or screenshot.

        Args:
            path: The picture, for example "receipt.jpg".
        """
        if not path.lower().endswith((*SUFFIXES, ".pdf")):
            raise ToolError(f"{path!r} is not a picture. Give a .png, .jpg, .webp or .tif file.")
        return read_text(self.workspace, path, "", context)
