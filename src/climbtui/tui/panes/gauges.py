"""Numbers drawn as lines."""

from __future__ import annotations

from rich.text import Text

from climbtui.verdict.rules.contract import Difference

LABEL_TONES = {"IMPROVEMENT": "good", "NOISE": "warn", "REGRESSION": "bad"}


def meter(share: float, width: int, tone: str = "accent") -> Text:
    filled = round(min(max(share, 0), 1) * width)
    return Text.assemble(("━" * filled, tone), ("─" * (width - filled), "faint"))


def lean_line(lean: float, width: int) -> Text:
    """A pointer between -1 and 1, with a trail from the middle."""
    cells, at = _axis(width), _column(lean, width)
    tone = "good" if at > width // 2 else "bad" if at < width // 2 else "muted"
    for column in range(min(at, width // 2) + 1, max(at, width // 2)):
        cells[column] = ("━", tone)
    cells[at] = ("●", tone)
    return Text.assemble(*cells)


def interval_line(difference: Difference, width: int, reach: float) -> Text:
    """The difference and its interval, on an axis from -reach to reach."""
    cells, tone = _axis(width, " "), LABEL_TONES[difference.label]
    low, high = (_column(end / reach, width) for end in (difference.low, difference.high))
    for column in range(low, high + 1):
        cells[column] = ("┼" if column == width // 2 else "─", tone)
    cells[low], cells[high] = ("├", tone), ("┤", tone)
    cells[_column(difference.mean / reach, width)] = ("●", tone)
    return Text.assemble(*cells)


def difference_bar(difference: float, width: int, reach: float) -> Text:
    cells, at = _axis(width, " "), _column(difference / reach, width)
    for column in range(min(at, width // 2), max(at, width // 2) + 1):
        if column != width // 2:
            cells[column] = ("━", "good" if difference > 0 else "bad")
    return Text.assemble(*cells)


def _axis(width: int, ground: str = "─") -> list[tuple[str, str]]:
    zero = "┊" if ground == " " else "┼"
    return [(zero, "muted") if column == width // 2 else (ground, "faint") for column in range(width)]


def _column(share: float, width: int) -> int:
    """`width` is odd, so that zero has a column."""
    return width // 2 + round(min(max(share, -1), 1) * (width // 2))
