"""Sets up matplotlib and pandas if the code imports them, and saves the figures that it leaves."""

import hashlib
import io
import os
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any


def prepare() -> None:
    sys.meta_path.insert(0, _AfterImport())
    # matplotlib runs fc-list, which complains if it has no settings.
    Path(os.environ.setdefault("FONTCONFIG_FILE", "/tmp/.fonts.conf")).write_text("<fontconfig/>")


def show(*_: Any, **__: Any) -> None:
    """A figure is named by its content, so a call that is made again adds no second copy."""
    if not (pyplot := sys.modules.get("matplotlib.pyplot")):
        return
    figures = [pyplot.figure(number) for number in pyplot.get_fignums()]
    pyplot.close("all")
    for figure in figures:
        if figure.axes and not hasattr(figure, "_is_saved"):
            figure.savefig(picture := io.BytesIO(), format="png", bbox_inches="tight")
            digest = hashlib.sha256(picture.getvalue()).hexdigest()[:8]
            Path(f"/workspace/figure-{digest}.png").write_bytes(picture.getvalue())


def _add_fonts(fonts: Any) -> None:
    """They stand behind whichever font the code or a style asks for."""
    import logging

    paths = sorted(map(str, Path("/fonts").iterdir()))
    for path in paths:
        fonts.fontManager.addfont(path)
    ours = ["DejaVu Sans", *(fonts.get_font(path).family_name for path in paths)]
    asked = fonts.FontProperties.get_family
    fonts.FontProperties.get_family = lambda self: list(dict.fromkeys([*asked(self), *ours]))
    logging.getLogger(fonts.__name__).setLevel(logging.ERROR)


def _note_saves(module: Any) -> None:
    save = module.Figure.savefig

    def savefig(self: Any, fname: Any, *args: Any, **kwargs: Any) -> None:
        save(self, fname, *args, **kwargs)
        if Path(str(fname)).resolve().match("*.png") and not str(fname).startswith("/tmp/"):
            self._is_saved = True

    savefig.__doc__, savefig.__qualname__ = save.__doc__, save.__qualname__
    module.Figure.savefig = savefig


def _widen_tables(pandas: Any) -> None:
    pandas.set_option("display.width", 200, "display.max_columns", 50)


_SET_UP: dict[str, Callable[[Any], None]] = {
    "matplotlib.font_manager": _add_fonts,
    "matplotlib.figure": _note_saves,
    "matplotlib.pyplot": lambda pyplot: setattr(pyplot, "show", show),
    "pandas": _widen_tables,
}


class _AfterImport:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if not (name in _SET_UP and (spec := PathFinder.find_spec(name, path)) and spec.loader):
            return None
        load = spec.loader.exec_module

        def exec_module(module: Any) -> None:
            load(module)
            _SET_UP[name](module)

        spec.loader.exec_module = exec_module  # type: ignore[method-assign]
        return spec
