"""Imports of optional libraries, which name the extra to install when they fail."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from callwright.errors import ConfigError, MissingExtra


@contextmanager
def needing(extra: str, feature: str) -> Iterator[None]:
    """For import statements. A library that is too old fails like one that is absent."""
    try:
        yield
    except MissingExtra:
        raise
    except ImportError as error:
        raise MissingExtra(extra, feature) from error


def library(module: str, extra: str, feature: str) -> Any:
    """For untyped libraries with native code, which can be installed and still not load."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtra(extra, feature) from error
    except ImportError as error:
        raise ConfigError(f"{feature} needs {module}, which does not load: {error}") from error
