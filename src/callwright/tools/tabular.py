"""Database rows, arrays and data frames as Python's own values. No such package is imported."""

import math
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from callwright.tools.iterators import Missing

_MAX_CELLS = 32 * 2**20  # More could not fit in a result.


@dataclass(frozen=True, slots=True)
class Row:
    """Not a dict, since a join may give two columns one name."""

    members: Iterable[tuple[Any, Any]]


def unpack(value: Any) -> Any:
    """One level of `value` as plainer values; `value` itself if it is none of these kinds."""
    kind = type(value)
    packages = {str(base.__module__).partition(".")[0] for base in kind.__mro__}
    if packages & {"sqlite3", "asyncpg"} and hasattr(kind, "keys"):
        return Row(zip(value.keys(), value, strict=True))
    if "sqlalchemy" in packages and hasattr(kind, "_fields"):
        return Row(zip(value._fields, value, strict=True))
    shape = value.shape if hasattr(kind, "shape") else None
    if isinstance(shape, tuple) and math.prod(n or 0 for n in shape) > _MAX_CELLS:
        return Missing(f"its shape, {tuple(shape)}, is too large")
    if "numpy" in packages and hasattr(kind, "tolist"):
        return _from_numpy(value)
    if "numpy" in packages and isinstance(value, sys.modules["numpy"].dtype):
        return str(value)
    if "pandas" in packages:
        return _from_pandas(value)
    # Polars, Arrow, PyTorch and the standard library's `array`.
    for method in ("to_dicts", "to_pylist", "as_py", "tolist", "to_list"):
        if hasattr(kind, method) and kind is not memoryview:
            return getattr(value, method)()
    return value


def _from_numpy(value: Any) -> Any:
    numpy, dtype = sys.modules["numpy"], value.dtype
    if value is getattr(sys.modules.get("numpy.ma"), "masked", None):
        return None
    # `tolist` would drop field names, turn times into bare numbers, and 0.1 into 0.100000001.
    if not (dtype.names or dtype.kind in "Mm" or dtype.char in "efgG"):
        return value.tolist()
    if value.ndim:
        return list(numpy.asarray(value) if isinstance(value, numpy.matrix) else value)
    if dtype.names:
        return Row((name, value[name]) for name in dtype.names)
    if isinstance(value, numpy.ndarray):
        return value[()]
    text = str(value)
    return None if text == "NaT" else float(text) if dtype.char in "ef" else text


def _from_pandas(value: Any) -> Any:
    pandas = sys.modules["pandas"]
    if value is pandas.NA or value is pandas.NaT:
        return None
    if isinstance(value, pandas.DataFrame):
        frame = value if _counts_rows(value.index) else value.reset_index(allow_duplicates=True)
        rows = zip(*(_cells(column) for _, column in frame.items()), strict=True)
        names = _column_names(frame.columns, len(frame.columns) - len(value.columns))
        return [Row(zip(names, row, strict=True)) for row in rows]
    if isinstance(value, pandas.Series):
        return _from_series(value)
    if isinstance(value, pandas.Timestamp) and value.nanosecond:
        return value.isoformat()
    if isinstance(value, pandas.Timedelta) and value.nanoseconds:
        return value.isoformat()
    return value.tolist() if hasattr(type(value), "tolist") else value


def _column_names(columns: Any, from_index: int) -> list[Any]:
    """A pivot's columns have a name of their own, which gives "year=2025" for 2025."""

    def named(label: Any) -> tuple[Any, ...]:
        parts = zip(columns.names, label if columns.nlevels > 1 else [label], strict=True)
        return tuple(part if level is None else f"{level}={part}" for level, part in parts)

    own = [label[0] if columns.nlevels > 1 else label for label in columns[:from_index]]
    is_named = any(level is not None for level in columns.names)
    return own + [named(label) if is_named else label for label in columns[from_index:]]


def _from_series(series: Any) -> Any:
    index, name = series.index, series.name
    if any(level is not None for level in index.names):
        return series.to_frame("value" if name is None else name)
    cells = _cells(series)
    values = cells if _counts_rows(index) else Row(zip(index, cells, strict=True))
    return values if name is None else Row([(name, values)])


def _cells(series: Any) -> list[Any]:
    # `tolist` would turn a float32's 0.1 into 0.100000001.
    is_narrow = str(series.dtype).lower() in ("float16", "float32")
    return list(series.array) if is_narrow else list(series.tolist())


def _counts_rows(index: Any) -> bool:
    """Whether the index says only 0, 1, 2, which a list says too."""
    unnamed = index.names == [None] and index.dtype.kind in "iu"
    return bool(unnamed and index.equals(sys.modules["pandas"].RangeIndex(len(index))))
