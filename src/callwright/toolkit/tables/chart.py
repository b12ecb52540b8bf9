"""A result as a bar, line or pie chart, drawn with the packaged font and none of the system's."""

import datetime
import io
import math
import re
import threading
from decimal import Decimal
from pathlib import Path
from typing import Any

from callwright.errors import ToolError
from callwright.extras import library

MAX_POINTS = {"bar": 60, "pie": 20, "line": 10_000}
MAX_SERIES = 10  # as many as there are colours

_LONGEST_LABEL = 30  # characters
_ROOM = 80  # Latin letters that fit side by side under the chart
_DRAWING = threading.Lock()  # Matplotlib is not safe in threads.

Series = dict[str, list[Decimal | None]]


def draw(
    names: list[str], rows: list[list[Any]], kind: str, title: str, font: Path | None
) -> tuple[bytes, str]:
    """The PNG, and remarks on it."""
    if kind not in MAX_POINTS:
        raise ToolError(f"There is no {kind!r} chart. Choose from: {', '.join(MAX_POINTS)}.")
    places, series, measure = _series(names, rows)
    _check(kind, places, series)
    with _DRAWING:
        figure = library("matplotlib.figure", "tables", "Drawing charts").Figure(
            figsize=(8, 4.8), dpi=160, layout="constrained"
        )
        axes, labels = figure.subplots(), [_label(place) for place in places]
        text = {"fontproperties": _font(font, [title, names[0], measure, *labels, *series])}
        text["parse_math"] = False  # "$5 to $6" is no formula
        if kind == "pie":
            handles, legend = _pie(axes, labels, next(iter(series.values())), text)
        else:
            handles = (_bars if kind == "bar" else _lines)(axes, places, series, text)
            legend = list(series) if len(series) > 1 else []
            _frame(axes, names[0], measure, text)
        if legend:
            key = figure.legend(handles, legend, loc="outside right center", frameon=False)
            for entry in key.get_texts():
                entry.set(**text)
        axes.set_title(" ".join(title.split()), wrap=True, **text).set_size(14)
        figure.savefig(picture := io.BytesIO(), format="png", metadata={"Software": None})
    return picture.getvalue(), f"It shows {', '.join(series)} by {names[0]}."


def _label(value: Any) -> str:
    text = " ".join(("(empty)" if value is None else str(value)).split())
    text = "".join(filter(str.isprintable, text))
    return text if len(text) <= _LONGEST_LABEL else f"{text[: _LONGEST_LABEL - 11]}…{text[-10:]}"


def _series(names: list[str], rows: list[list[Any]]) -> tuple[list[Any], Series, str]:
    """The places along the axis, each series' values there, and what they measure."""
    if not rows:
        raise ToolError("The result has no rows, so there is nothing to draw.")
    columns = [list(column) for column in zip(*rows, strict=True)]
    numeric = [
        at
        for at, cells in enumerate(columns)
        if at and {type(cell) for cell in cells} - {type(None)} == {Decimal}
    ]
    repeats = len(set(columns[0])) < len(rows)
    if len(names) == 3 and 2 in numeric and (repeats or 1 not in numeric):
        values = {(place, group): value for place, group, value in rows}
        groups, places = dict.fromkeys(columns[1]), list(dict.fromkeys(columns[0]))
        if repeats and len(values) == len(rows):
            _check("line", places, groups)
            series = {_label(g): [values.get((place, g)) for place in places] for g in groups}
            if len(series) == len(groups):
                return places, series, names[2]
    if not numeric:
        raise ToolError(
            f"A chart needs labels in the first column and numbers after it, and this result has "
            f"{', '.join(names)}. Query as in SELECT region, sum(amount) ... GROUP BY region."
        )
    if repeats:
        raise ToolError(f"{names[0]} repeats. Query again with GROUP BY, for one row a label.")
    measure = names[numeric[0]] if len(numeric) == 1 else ""
    return columns[0], {names[at]: columns[at] for at in numeric}, measure


def _check(kind: str, places: list[Any], series: dict[Any, Any]) -> None:
    if len(places) > MAX_POINTS[kind]:
        raise ToolError(
            f"A {kind} chart holds {MAX_POINTS[kind]:,} labels, not {len(places):,}. "
            "Query again with GROUP BY or LIMIT."
        )
    if len(series) > (most := 1 if kind == "pie" else MAX_SERIES):
        raise ToolError(f"A {kind} chart holds {most} series, not {len(series)}. Select fewer.")


def _font(own: Path | None, texts: list[str]) -> Any:
    """The first font that has every character."""
    from matplotlib import font_manager, get_data_path

    packaged = library("pylopdf_fonts_zh_cn", "tables", "Drawing charts").sans_path()
    european = Path(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
    characters = {c for c in "".join(texts) if not c.isspace()}
    lacking = []
    for path in filter(None, [own, packaged, european]):
        known = font_manager.get_font(str(path)).get_charmap()
        lacking.append(sorted(c for c in characters if ord(c) not in known))
        if not lacking[-1]:
            return font_manager.FontProperties(fname=path, size=10)
    raise ToolError(
        f"The chart's font lacks {' '.join(min(lacking, key=len)[:20])}. Reword the labels, or "
        "have the program pass a font file that has them, as in Tables(font='MyFont.ttf')."
    )


def _floats(values: list[Decimal | None]) -> list[float]:
    return [math.nan if value is None else float(value) for value in values]


def _figure(value: float) -> str:
    if abs(value) < 1:
        return f"{value:.3g}"
    return f"{value:,.0f}" if abs(value) >= 10**4 else re.sub(r"\.?0+$", "", f"{value:,.2f}")


def _length(text: str) -> int:
    return len(text.encode("gb18030", "replace")) + 2


def _bars(axes: Any, places: list[Any], series: Series, text: dict[str, Any]) -> list[Any]:
    """They lie on their side where the labels would not fit under them."""
    labels, count = [_label(place) for place in places], len(places) * len(series)
    sideways = max(map(_length, labels)) * len(labels) > _ROOM
    width, handles = 0.75 / len(series), []
    shown = [["" if v is None else _figure(float(v)) for v in each] for each in series.values()]
    longest = max(len(figure) for each in shown for figure in each)
    for number, values in enumerate(series.values()):
        middles = [at + (number - (len(series) - 1) / 2) * width for at in range(len(places))]
        handles.append((axes.barh if sideways else axes.bar)(middles, _floats(values), width))
        if count <= 60 if sideways else count * (longest + 2) <= _ROOM:
            for figure in axes.bar_label(handles[-1], shown[number], padding=2, **text):
                figure.set_size(8)
    (axes.yaxis if sideways else axes.xaxis).set_ticks(range(len(labels)), labels, **text)
    axes.margins(**{"x": 0.15, "y": 0.02} if sideways else {"y": 0.1})
    if sideways:
        axes.invert_yaxis()
        axes.figure.set_figheight(max(4.8, 1 + 0.22 * min(60, count)))
    return handles


def _lines(axes: Any, places: list[Any], series: Series, text: dict[str, Any]) -> list[Any]:
    """Dates and numbers are put in order, and keep their distances."""
    positions: list[float] = list(range(len(places)))
    if all(isinstance(place, datetime.date) for place in places):
        moments = (datetime.datetime.fromisoformat(str(place)) for place in places)
        positions = [moment.replace(tzinfo=datetime.UTC).timestamp() for moment in moments]
    elif all(isinstance(place, Decimal) for place in places):
        positions = _floats(places)
    order = sorted(range(len(places)), key=positions.__getitem__)
    along, marker = [positions[at] for at in order], "o" if len(places) <= 40 else ""
    handles = [
        axes.plot(along, _floats([values[at] for at in order]), marker=marker, markersize=4)[0]
        for values in series.values()
    ]
    gap = (along[-1] - along[0]) * max(_length(_label(p)) for p in places) / (_ROOM * 0.9)
    ticks: dict[float, str] = {}
    for at in order:
        if not ticks or positions[at] - next(reversed(ticks)) >= gap:
            ticks[positions[at]] = _label(places[at])
    axes.xaxis.set_ticks(list(ticks), list(ticks.values()), **text)
    return handles


def _frame(axes: Any, by: str, measure: str, text: dict[str, Any]) -> None:
    sideways = axes.yaxis_inverted()
    labels, values = (axes.yaxis, axes.xaxis) if sideways else (axes.xaxis, axes.yaxis)
    labels.set_label_text(_label(by), **text)
    values.set_label_text(_label(measure), **text)
    values.set_major_formatter(lambda value, _: f"{value:,.15g}" if abs(value) > 1e-12 else "0")
    values.get_major_locator().set_params(nbins=5 if sideways else 8)
    for figure in values.get_ticklabels():
        figure.set(**text)
    values.grid(color="#DDDDDD")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)


def _pie(
    axes: Any, labels: list[str], values: list[Decimal | None], text: dict[str, Any]
) -> tuple[list[Any], list[str]]:
    """The names go in the legend, where thin slices cannot crowd them."""
    from matplotlib import colormaps

    sizes = [float(value or 0) for value in values]
    if min(sizes) < 0 or not (whole := sum(sizes)):
        raise ToolError("A pie cannot show negative numbers, or only zeros. Use a bar chart.")
    shades = [colormaps["tab20"](at) for at in (*range(0, 20, 2), *range(1, 20, 2))]
    wedges, *_ = axes.pie(
        sizes,
        colors=shades,
        autopct=lambda share: f"{share:.1f}%" if share >= 4 else "",
        pctdistance=0.75,
        startangle=90,
        counterclock=False,
        wedgeprops={"edgecolor": "white"},
        textprops=text,
    )
    shares = zip(labels, sizes, strict=True)
    return wedges, [f"{label}  {_figure(size)} ({size / whole:.1%})" for label, size in shares]
