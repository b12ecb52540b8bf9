"""Read and make PDF files in a workspace."""

from callwright.errors import ToolError
from callwright.toolkit.files import (
    OCR_TIMEOUT,
    WritingTools,
    read_text,
    reads_path,
    saving_tool,
    writes_path,
)
from callwright.tools.context import ToolContext
from callwright.tools.decorator import tool
from callwright.tools.tool import touching


class Pdf(WritingTools):
    """The PDF tools. `font` is a font file to use ahead of the packaged Noto Sans SC."""

    @touching(reads_path)
    @tool(repeatable=True, untrusted=True, timeout=OCR_TIMEOUT)
    def read_pdf(self, path: str, pages: str | int = "", context: ToolContext | None = None) -> str:
        """Read the text of a PDF file, scanned pages included.

        Args:
            path: The file, for example "report.pdf".
            pages: For example "2" or "1-3,7". Leave out to read them all.
        """
        return read_text(self.workspace, path, pages, context)

    @touching(writes_path)
    @saving_tool
    def make_pdf(self, path: str, markdown: str, context: ToolContext | None = None) -> str:
        """Make a PDF file from Markdown, in Chinese or English.

        Args:
            path: The file to make, for example "report.pdf".
            markdown: The document's full text, with any headings, lists, tables and pictures.
        """
        if self.workspace.locate(path).suffix.lower() != ".pdf":
            raise ToolError(f"The path must end in .pdf, and {path!r} does not.")
        return self._save(path, markdown, context)
