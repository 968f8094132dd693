"""A small plot of values in order."""

from __future__ import annotations

from typing import NamedTuple

from rich.text import Text

from climbtui.tui.widgets.sheet import Sheet
from climbtui.tui.widgets.typeset import fit, joined, prose, safe, spread, wrap

_LOWEST = 6  # rows; with fewer, the values are written out


class Point(NamedTuple):
    value: float
    label: str  # on the axis, if it is the first or the last
    start: float | None = None  # what it rose from
    tone: str = "good"


class Level(NamedTuple):
    """A baseline, and how far from it is noise."""

    mean: float
    spread: float


class Plot(Sheet):
    def __init__(self, title: str, *, id: str) -> None:
        super().__init__(title, id=id)
        self._empty = ""
        self._points: list[Point] = []
        self._level: Level | None = None
        self._legend = ""

    def show(self, points: list[Point], legend: str, empty: str, level: Level | None = None) -> None:
        self._points, self._legend, self._level, self._empty = points, legend, level, empty
        self.changed()

    def summary(self) -> str:
        return self._legend if self._points and self.size.height < _LOWEST else ""

    def count(self) -> int:
        return 0

    def whole_text(self) -> str:
        return "\n".join(f"{point.label}\t{point.value:g}" for point in self._points)

    def paint(self, width: int, height: int) -> list[Text]:
        if not self._points:
            return wrap(prose(self._empty, "muted"), width - 1, " ")
        if height < _LOWEST:
            latest = self._points[-max(1, width // 14) :]
            return [Text(" ") + joined(_written(point) for point in latest)]
        legend = wrap(safe(self._legend, "muted"), width - 1, " ")[:2]
        return legend + plot(self._points, self._level, width - 1, height - len(legend))


def _written(point: Point) -> Text:
    before = "" if point.start is None else f"{point.start:.2f} → "
    return safe(before, "muted") + safe(f"{point.value:.2f}", point.tone)


def plot(points: list[Point], level: Level | None, width: int, height: int) -> list[Text]:
    """The latest points that fit. The axis is from 0 to 1 for scores with no baseline."""
    margin, rows = 8, height - 1
    points = points[-max(1, (width - margin) // 2) :]
    values = [value for point in points for value in (point.value, point.start) if value is not None]
    values += [level.mean - level.spread, level.mean + level.spread] if level else []
    scores = all(0 <= point.value <= 1 for point in points) and (not level or min(values) == max(values))
    low, high = (0.0, 1.0) if scores else (min(values), max(values))
    low, high = (low - 1, high + 1) if low == high else (low, high)

    def row_of(value: float) -> int:
        return round(min(max((high - value) / (high - low), 0), 1) * (rows - 1))

    room = max(2, width - margin)
    grid = [[(" ", "")] * room for _ in range(rows)]
    labels = {0: high, rows - 1: low}
    if level:
        for edge in (-1, 1):
            grid[row_of(level.mean + edge * level.spread)] = [("┄", "faint")] * room
        grid[row_of(level.mean)] = [("─", "muted")] * room
        labels[row_of(level.mean)] = level.mean
    gap = min(8, room // len(points))
    for place, point in enumerate(points):
        column, at = place * gap + gap // 2, row_of(point.value)
        if point.start is not None:
            start = row_of(point.start)
            for row in range(min(at, start), max(at, start)):
                grid[row][column] = ("│", point.tone)
            grid[start][column] = ("○", "muted")
        grid[at][column] = ("●", point.tone)
    lines = [
        Text.assemble(
            fit(f"{labels[row]:.2f}" if row in labels else "", margin - 2, "muted", right=True),
            (" ┤" if row in labels else " │", "faint"),
            *cells,
        )
        for row, cells in enumerate(grid)
    ]
    first, last = (
        safe(points[0].label, "muted"),
        safe(points[-1].label if points[-1].label != points[0].label else "", "muted"),
    )
    span = min(room, max(gap * len(points), first.cell_len + last.cell_len + 2))
    return [*lines, Text(" " * margin) + spread(first, last, span)]
