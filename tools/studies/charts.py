"""Draws bars and lines as SVG."""

import math
from collections.abc import Iterable
from html import escape

from exhibits import Bars, Lines, StudyError

_WIDTH = 780
_MARGIN = 16
_LETTER_WIDTH = 6.8  # a little above the mean, since SVG cannot measure text
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#7f7f7f", "#332288")
_GRID = "#e4e4e4"


def _text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" dy="4" text-anchor="{anchor}">{escape(words)}</text>'


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{colour}"/>'


def _line(points: Iterable[tuple[float, float]], colour: str, width: int = 1) -> str:
    corners = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{corners}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def _figure(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _ticks(values: list[float]) -> list[float]:
    """Round figures that span zero and all the values."""
    low, high = min(0, *values), max(0, *values)
    if low == high:
        return [0, 1]
    decade = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(decade * factor for factor in (1, 2, 5, 10) if decade * factor * 6 >= high - low)
    return [step * index for index in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _legend(names: list[str], top: float) -> tuple[list[str], float]:
    """The shapes, and where they end. A single series needs none."""
    if len(names) == 1:
        return [], top
    shapes = []
    x, y = float(_MARGIN), top + 8
    for name, colour in zip(names, _COLOURS, strict=False):
        width = 34 + _LETTER_WIDTH * len(name)
        if x + width > _WIDTH:
            x, y = _MARGIN, y + 18
        shapes += [_box(x, y - 6, 12, 12, colour), _text(x + 17, y, name)]
        x += width
    return shapes, y + 18


def _bars(chart: Bars, top: float) -> tuple[list[str], float]:
    rows = list(zip(*chart.series.values(), strict=True))
    if any(value < 0 for row in rows for value in row):
        raise StudyError(f"'{chart.title}' has a negative bar; draw it as Lines")
    ticks = _ticks([sum(row) if chart.stacked else max(row) for row in rows])
    left = _MARGIN + 8 + _LETTER_WIDTH * max(map(len, chart.labels))
    scale = (_WIDTH - 60 - left) / ticks[-1]
    lanes = 1 if chart.stacked else len(chart.series)
    thickness = 16 if lanes == 1 else 13
    pitch = lanes * thickness + 8
    bottom = top + pitch * len(rows)

    shapes = [_line([(left + tick * scale, top), (left + tick * scale, bottom)], _GRID) for tick in ticks]
    shapes += [_text(left + tick * scale, bottom + 12, _figure(tick), "middle") for tick in ticks]
    shapes.append(_text(left + ticks[-1] * scale / 2, bottom + 30, chart.unit, "middle"))
    for index, (label, row) in enumerate(zip(chart.labels, rows, strict=True)):
        shapes.append(_text(left - 8, top + pitch * (index + 0.5), label, "end"))
        for series, value in enumerate(row):
            start = sum(row[:series]) if chart.stacked else 0
            y = top + pitch * index + 4 + (0 if chart.stacked else series * thickness)
            shapes.append(_box(left + start * scale, y, value * scale, thickness - 1, _COLOURS[series]))
            if not chart.stacked or series == len(row) - 1:
                shapes.append(_text(left + (start + value) * scale + 4, y + thickness / 2, _figure(start + value)))
    return shapes, bottom + 46


def _lines(chart: Lines, top: float) -> tuple[list[str], float]:
    ticks = _ticks([value for values in chart.series.values() for value in values if value is not None])
    left, right, height = 64, _WIDTH - _MARGIN, 260
    bottom = top + 26 + height

    def x(index: int) -> float:
        return left + (right - left) * (index + 0.5) / len(chart.labels)

    def y(value: float) -> float:
        return bottom - height * (value - ticks[0]) / (ticks[-1] - ticks[0])

    shapes = [_text(_MARGIN, top + 6, chart.unit), _text((left + right) / 2, bottom + 32, chart.axis, "middle")]
    shapes += [_line([(left, y(tick)), (right, y(tick))], "#888888" if tick == 0 else _GRID) for tick in ticks]
    shapes += [_text(left - 6, y(tick), _figure(tick), "end") for tick in ticks]
    shapes += [_text(x(index), bottom + 14, label, "middle") for index, label in enumerate(chart.labels)]
    for values, colour in zip(chart.series.values(), _COLOURS, strict=False):
        points = [(x(index), y(value)) for index, value in enumerate(values) if value is not None]
        shapes.append(_line(points, colour, 2))
        shapes += [f'<circle cx="{cx:.1f}" cy="{cy:.1f}" r="3.5" fill="{colour}"/>' for cx, cy in points]
    return shapes, bottom + 48


def draw(chart: Bars | Lines) -> str:
    if not chart.labels or not 0 < len(chart.series) <= len(_COLOURS):
        raise StudyError(f"'{chart.title}' needs a label, and 1 to {len(_COLOURS)} series")
    for name, values in chart.series.items():
        if len(values) != len(chart.labels):
            raise StudyError(f"'{chart.title}' has {len(chart.labels)} labels, but {len(values)} values for {name}")
    legend, top = _legend(list(chart.series), 40)
    shapes, height = _bars(chart, top) if isinstance(chart, Bars) else _lines(chart, top)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height:.0f}" font-family="sans-serif"'
            ' font-size="12">',
            _box(0, 0, _WIDTH, height, "white"),
            f'<text x="{_MARGIN}" y="25" font-size="14" font-weight="bold">{escape(chart.title)}</text>',
            *legend,
            *shapes,
            "</svg>\n",
        ]
    )
