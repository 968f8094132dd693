"""Which lines of a long list are in view. Only the items in view are ever drawn."""

from __future__ import annotations

from collections.abc import Callable

from rich.text import Text

Place = tuple[int, int]  # an item, and a line within it


class Window:
    """Items have any number of lines, so its place is an item and a line, never a count of lines."""

    def __init__(self, lines_of: Callable[[int], list[Text]]) -> None:
        self._lines_of = lines_of
        self.top: Place = (0, 0)
        self.count = 0
        self.height = 1

    def scroll(self, lines: int) -> None:
        self.top = self._walk(self.top, lines)

    def reveal(self, item: int) -> None:
        self.top = min((item, 0), max(self.top, self._walk((item + 1, 0), -self.height)))

    def ends_below(self, item: int) -> bool:
        return self._walk(self.top, self.height) < (item + 1, 0)

    def places(self) -> list[Place]:
        """The lines in view, after pulling the top back so that no room is left empty."""
        places = self._from_top()
        if len(places) < self.height and self.top != (0, 0):
            self.top = self._walk((self.count, 0), -self.height)
            places = self._from_top()
        return places

    def thumb(self, places: list[Place]) -> range:
        """The rows of the scroll bar's thumb: none if everything is in view."""
        if not places:
            return range(0)
        start = self._share(*places[0]) if self.top != (0, 0) else 0
        end = self._share(places[-1][0], places[-1][1] + 1)
        if start == 0 and (end == 1 or len(places) < self.height):
            return range(0)
        size = max(1, int((end - start) * self.height))
        first = self.height - size if end == 1 else int(start * self.height)
        return range(first, first + size)

    def _share(self, item: int, line: int) -> float:
        return (item + line / len(self._lines_of(item))) / self.count

    def _from_top(self) -> list[Place]:
        item, first = self.top
        places: list[Place] = []
        while item < self.count and (room := self.height - len(places)) > 0:
            places += [(item, line) for line in range(first, min(len(self._lines_of(item)), first + room))]
            item, first = item + 1, 0
        return places

    def _walk(self, place: Place, lines: int) -> Place:
        item, line = place[0], place[1] + lines
        while line < 0 and item > 0:
            item -= 1
            line += len(self._lines_of(item))
        while item < self.count and line >= (height := len(self._lines_of(item))) and line > 0:
            item, line = item + 1, line - height
        return item, max(line, 0)
