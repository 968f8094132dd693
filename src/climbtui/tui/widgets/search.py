"""Looks for some text among a pane's items, in either case, going round at the ends."""

from __future__ import annotations

from collections.abc import Callable

from rich.text import Text

from climbtui.base.text import visible


class Search:
    def __init__(self) -> None:
        self.text = ""
        self.found = False
        self._at = -1

    def begin(self, text: str, item: int) -> None:
        self.text, self.found, self._at = text, False, item - 1

    def next(self, step: int, count: int, plain: Callable[[int], str]) -> int | None:
        for distance in range(1, count + 1) if self.text else ():
            item = (self._at + step * distance) % count
            if self._is_in(visible(plain(item))):
                self.found, self._at = True, item
                return item
        return None

    def first_line(self, lines: list[Text]) -> int:
        return next((number for number, line in enumerate(lines) if self._is_in(line.plain)), 0)

    def _is_in(self, text: str) -> bool:
        return self.text.lower() in text.lower()
