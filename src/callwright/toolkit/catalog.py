"""The toolkit's tools by the names that `--tools` takes, which are their modules' names."""

from importlib import import_module
from pathlib import Path

from callwright.errors import ConfigError

NAMES = ("calculator", "weather", "email", "web", "pdf", "ocr", "translate", "files", "clock")
_USE_FILES = ("email", "pdf", "ocr", "files")


def load(name: str, workspace: Path | None = None) -> object:
    """The tools that `--tools NAME` stands for, set up from the environment."""
    if name not in NAMES:
        raise ConfigError(f"The toolkit has no {name!r}. Choose from: {', '.join(NAMES)}.")
    module = import_module(f"callwright.toolkit.{name}")
    if name == "calculator":
        return module.calculator
    kind = getattr(module, name.capitalize())
    return kind(workspace=workspace) if name in _USE_FILES else kind()
