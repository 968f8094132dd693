"""A text to read, over the screen that opened it."""

from __future__ import annotations

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from climbtui.tui.screens.base import Dialog
from climbtui.tui.widgets.document import Document, Paragraph
from climbtui.tui.widgets.keybar import KeyBar


class Reading(Dialog):
    def __init__(self, title: str, content: list[Paragraph], *, small: bool = False) -> None:
        super().__init__()
        self.set_class(small, "small", update=False)
        self._document = Document(title, content)

    def compose(self) -> ComposeResult:
        with Vertical(id="frame") as frame:
            frame.border_title = Content(self._document.title)
            yield self._document
            yield KeyBar()
