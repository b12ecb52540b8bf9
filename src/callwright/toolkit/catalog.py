"""The toolkit's tools by the names that `--tools` takes."""

from importlib import import_module
from pathlib import Path

from callwright.errors import ConfigError

# The names that `load` and `--tools` take.
NAMES = (
    *("calculator", "weather", "email", "web", "pdf", "ocr", "translate", "files", "clock"),
    *("tables", "python", "ask_user"),
)
_FUNCTIONS = {"calculator": "calculator", "ask_user": "questions"}
_USE_FILES = ("email", "pdf", "ocr", "files", "tables", "python")


def load(name: str, workspace: Path | None = None) -> object:
    """The tools that `--tools NAME` stands for, set up from the environment."""
    if name not in NAMES:
        raise ConfigError(f"The toolkit has no {name!r}. Choose from: {', '.join(NAMES)}.")
    module = import_module(f"callwright.toolkit.{_FUNCTIONS.get(name, name)}")
    if name in _FUNCTIONS:
        return getattr(module, name)
    kind = getattr(module, name.capitalize())
    return kind(workspace=workspace) if name in _USE_FILES else kind()
