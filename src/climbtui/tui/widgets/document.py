"""A sheet of wrapped paragraphs."""

from __future__ import annotations

from typing import NamedTuple

from rich.text import Text

from climbtui.tui.widgets.sheet import Sheet
from climbtui.tui.widgets.typeset import safe, wrap


class Paragraph(NamedTuple):
    text: Text | str = ""  # a string is made safe only when it comes into view
    style: str = ""
    lead: Text | str = ""
    hang: Text | None = None  # what further lines start with, if not spaces

    def lines(self, width: int) -> list[Text]:
        text = safe(self.text, self.style) if isinstance(self.text, str) else self.text
        return wrap(text, width, self.lead, self.hang)


def paragraphs(text: str, style: str = "", lead: Text | str = "") -> list[Paragraph]:
    """One for each line of `text`, all behind the same lead."""
    hang = Text.assemble(lead)
    return [Paragraph(line, style, hang, hang) for line in text.rstrip("\n").split("\n")]


class Document(Sheet):
    def __init__(self, title: str = "", content: list[Paragraph] | None = None, *, id: str | None = None):
        super().__init__(title, id=id)
        self.content = content or []

    def set_content(self, content: list[Paragraph]) -> None:
        self.content = content
        self.changed()

    def count(self) -> int:
        return len(self.content)

    def draw(self, item: int, width: int) -> list[Text]:
        return self.content[item].lines(width)

    def plain(self, item: int) -> str:
        return str(self.content[item].text)
