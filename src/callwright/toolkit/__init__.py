"""Ready-made tools. Each goes straight into `Agent(tools=[...])` and is imported on first use."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from callwright.errors import ConfigError

# Imported at once: after any import of the module `calculator`, a lazy name would be that module.
from .calculator import calculator

if TYPE_CHECKING:
    from .clock import Clock
    from .email import Email
    from .files import Files
    from .ocr import Ocr
    from .pdf import Pdf
    from .translate import Translate
    from .weather import Weather
    from .web import Web
    from .workspace import Workspace

__all__ = [
    "NAMES",
    "Clock",
    "Email",
    "Files",
    "Ocr",
    "Pdf",
    "Translate",
    "Weather",
    "Web",
    "Workspace",
    "calculator",
    "load",
]

NAMES = ("calculator", "weather", "email", "web", "pdf", "ocr", "translate", "files", "clock")
_USE_FILES = ("email", "pdf", "ocr", "files")


def load(name: str, workspace: Path | None = None) -> object:
    """The tools that `--tools NAME` stands for, set up from the environment."""
    if name not in NAMES:
        raise ConfigError(f"The toolkit has no {name!r}. Choose from: {', '.join(NAMES)}.")
    if name == "calculator":
        return calculator
    kind = __getattr__(name.capitalize())
    return kind(workspace=workspace) if name in _USE_FILES else kind()


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{name.lower()}", __name__), name)
