"""What `--openapi` names: a document, or after `@` a file of settings.

The mark is needed because settings can send any variable to any host, which a file that passes
for a document must not.
"""

import inspect
import os
from pathlib import Path
from typing import Any

from callwright.errors import ConfigError
from callwright.journal.files import check_not_journal
from callwright.net.addresses import is_web_address
from callwright.remote.openapi import OpenAPI
from callwright.remote.openapi.parsing import parse
from callwright.remote.variables import expand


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
    try:
        settings = _expanded(settings, 3)
    except ValueError as error:
        raise ConfigError(f"Cannot use {path}: {error}") from None
    if not is_web_address(settings["spec"]):
        settings["spec"] = path.parent / os.path.expanduser(settings["spec"])
    return OpenAPI(**settings, workspace=workspace)


def _expanded(value: Any, depth: int) -> Any:
    if isinstance(value, dict) and depth:
        return {key: _expanded(member, depth - 1) for key, member in value.items()}
    if isinstance(value, list) and depth:
        return [_expanded(item, depth - 1) for item in value]
    return expand(value, strip=True) if isinstance(value, str) else value
