"""Turn what a model wrote into a file, in the format that the file's name asks for."""

from pathlib import Path

from callwright.errors import ToolError
from callwright.toolkit.workspace import Workspace
from callwright.toolkit.writing import pdf, sheets, word
from callwright.toolkit.writing.atomic import Overtaken, place
from callwright.toolkit.writing.pictures import Pictures
from callwright.tools.touches import cleared

MAX_TEXT = 20_000_000  # characters
MAX_FORMATTED = {".pdf": 500_000, ".docx": 2_000_000, ".xlsx": 2_000_000}

# Text saved under these names would be a file that no program opens.
_UNWRITABLE = """.doc .xls .xlsm .ppt .pptx .odt .ods .wps .zip .png .jpg .jpeg .gif .webp"""


def save(target: Path, content: str, workspace: Workspace, font: Path | None) -> str:
    """Write the whole file or nothing. Returns remarks for the model, if there are any."""
    suffix = target.suffix.lower()
    if suffix in _UNWRITABLE.split():
        raise ToolError(
            f"{suffix} files cannot be written. Use .txt, .md, .csv, .xlsx, .docx or .pdf."
        )
    limit = MAX_FORMATTED.get(suffix, MAX_TEXT)
    if len(content) > limit:
        raise ToolError(f"The content is over {limit:,} characters. Split it into several files.")
    try:
        data, remarks = content.encode(), ""
    except UnicodeEncodeError as error:
        raise ToolError(f"Character {error.start + 1} is half an emoji. Remove it.") from None
    pictures = Pictures(content, target, workspace)
    if suffix == ".pdf":
        data, remarks = pdf.from_markdown(content, font, pictures)
    elif suffix == ".docx":
        data = word.from_markdown(content, pictures)
    elif suffix == ".xlsx":
        data, remarks = sheets.xlsx(content)
    elif suffix in (".csv", ".tsv"):
        data, remarks = sheets.safe_csv(content)
    put(target, data)
    return " ".join(filter(None, [remarks, *pictures.remarks]))


def put(target: Path, data: bytes) -> None:
    """Inside a run, only over what was there when the call was let through."""
    if target.exists() and not target.is_file():
        raise ToolError(f"{target.name} is a folder or a device. Give a file name.")
    try:
        place(target, data, cleared.get({}).get(str(target)))
    except Overtaken:
        raise ToolError(
            f"Not saved: something else has just written to {target.name}. "
            "Read it before you replace it, or choose another name."
        ) from None
    except OSError as error:
        raise ToolError(
            f"{target.name} could not be written: {error.strerror}. "
            "Close it if another program has it open, or choose another path."
        ) from None
