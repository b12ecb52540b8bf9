"""What `--openapi` names: a document, or after `@` a file of settings.

The mark is needed because settings can send any variable to any host, which a file that passes
for a document must not.
"""

import inspect
import os
import re
from pathlib import Path
from typing import Any

from callwright.errors import ConfigError
from callwright.journal.files import check_not_journal
from callwright.net.addresses import is_web_address
from callwright.net.credentials import register_settings
from callwright.remote.openapi import OpenAPI
from callwright.remote.openapi.parsing import parse


def from_flag(value: str, workspace: Path | None) -> OpenAPI:
    if not value.startswith("@"):
        return OpenAPI(value, workspace=workspace)
    path = Path(value[1:]).expanduser()
    check_not_journal(str(path))
    try:
        settings = parse(path.read_bytes(), str(path))
    except OSError as error:
        raise ConfigError(f"Cannot read {path}: {error.strerror}.") from None
    known = inspect.signature(OpenAPI).parameters.keys() - {"workspace"}
    if not (isinstance(settings, dict) and isinstance(settings.get("spec"), str)):
        raise ConfigError(f'{path} must have "spec": the path or the URL of the document.')
    if unknown := settings.keys() - known:
        raise ConfigError(f"{path} has {min(unknown)!r}. It may have: {', '.join(sorted(known))}.")
    settings = _expanded(settings, path, 3)
    if not is_web_address(settings["spec"]):
        settings["spec"] = path.parent / os.path.expanduser(settings["spec"])
    return OpenAPI(**settings, workspace=workspace)


def _expanded(value: Any, path: Path, depth: int) -> Any:
    def variable(found: re.Match[str]) -> str:
        if not (given := os.environ.get(found[1], "").strip()):
            raise ConfigError(f"{path} needs the variable {found[1]}. Set it.")
        register_settings([(found[1], given)])
        return given

    if isinstance(value, dict) and depth:
        return {key: _expanded(member, path, depth - 1) for key, member in value.items()}
    if isinstance(value, list) and depth:
        return [_expanded(item, path, depth - 1) for item in value]
    return re.sub(r"\$\{(\w+)\}", variable, value) if isinstance(value, str) else value
