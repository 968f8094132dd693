"""Sets text in lines and columns. Text from users and models enters the screen through `safe`."""

from __future__ import annotations

from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from climbtui.base.text import one_line, visible

_MEASURER = Console()
_LONGEST_PROSE = 10_000  # a longer line is data, and looking for its words would stall the screen


def safe(text: str, style: str = "") -> Text:
    """No markup is read, and what could move the cursor or hide text is written as its escape."""
    return Text.assemble((visible(text).expandtabs(4), style))


def prose(text: str, style: str = "") -> Text:
    """A sentence of the report's, with what it quotes in backticks set off."""
    sentence = safe(text, style)
    sentence.highlight_regex("`[^`]+`", "string")
    return sentence


def fit(text: Text | str, width: int, style: str = "", *, right: bool = False) -> Text:
    """Exactly `width` cells."""
    cell = safe(one_line(text, width + 1), style) if isinstance(text, str) else text.copy()
    if right:
        cell.pad_left(max(0, width - cell.cell_len))
    cell.truncate(max(width, 1), overflow="ellipsis", pad=True)
    return cell


def spread(left: Text, right: Text, width: int) -> Text:
    """`left`, with `right` at the far edge. The left gives way."""
    return fit(left, width - right.cell_len - 2) + "  " + right


def joined(parts: Iterable[Text | str], style: str = "") -> Text:
    return Text.assemble((" · ", "faint")).join(
        safe(part, style) if isinstance(part, str) else part for part in parts if part
    )


def wrap(text: Text, width: int, lead: Text | str = "", hang: Text | None = None) -> list[Text]:
    """`text` after `lead`. Further lines start with `hang`, or with as many spaces as the lead has cells."""
    first = Text.assemble(lead)
    rest = Text(" " * first.cell_len) if hang is None else hang
    room = max(width - first.cell_len, 4)
    if len(text) > _LONGEST_PROSE and "\n" not in text:
        step = room if text.plain.isascii() else room // 2
        lines = list(text.divide(range(step, len(text), step)))
    elif "\n" in text or text.cell_len > room:
        lines = list(text.wrap(_MEASURER, room, overflow="fold"))
    else:
        lines = [text]
    return [(rest if number else first) + line for number, line in enumerate(lines)]


def at_most(lines: list[Text], count: int, width: int, more: str) -> list[Text]:
    """The first lines. If some are left out, the last one ends in `more`, which says how to read on."""
    if len(lines) <= count:
        return lines
    return [*lines[: count - 1], spread(lines[count - 1] + " …", safe(more, "muted"), width)]
