"""A widget that paints whole lines of text."""

from __future__ import annotations

from collections.abc import Callable

from rich.text import Text
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from climbtui.tui.looks import painter


class Canvas(Widget):
    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._frame: list[Text] = []
        self._frame_size: Size | None = None

    def paint(self, width: int, height: int) -> list[Text]:
        raise NotImplementedError

    def repaint(self) -> None:
        self._frame_size = None
        self.refresh()

    def render_line(self, y: int) -> Strip:
        size = self.size
        if self._frame_size != size:
            self._frame, self._frame_size = self.paint(*size), size
        line = Text.assemble(self._frame[y]) if y < len(self._frame) else Text()
        strip = Strip(line.render(painter(self.app.theme)))
        return strip.adjust_cell_length(size.width).apply_style(self.rich_style)


class Caption(Canvas):
    """A few lines that take the height that they need."""

    DEFAULT_CSS = "Caption { height: auto; padding: 0 1; }"

    def __init__(self, lines: Callable[[int], list[Text]], *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._lines = lines

    def paint(self, width: int, height: int) -> list[Text]:
        return self._lines(width)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines(width))

    def update(self) -> None:
        lines = self._lines(self.size.width or self.app.size.width)
        if len(lines) != self.size.height:
            self.refresh(layout=True)
        if lines != self._frame:
            self.repaint()
