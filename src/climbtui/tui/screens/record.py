"""Any run record, by itself."""

from __future__ import annotations

from pathlib import Path

from textual.app import ComposeResult
from textual.containers import Container

from climbtui.base.text import counted
from climbtui.records.lines import Record
from climbtui.tui.panes.banner import masthead
from climbtui.tui.panes.record import record_content
from climbtui.tui.screens.base import Page
from climbtui.tui.widgets.canvas import Caption
from climbtui.tui.widgets.document import Document
from climbtui.tui.widgets.keybar import KeyBar


class RecordScreen(Page):
    def __init__(self, path: Path, record: Record) -> None:
        super().__init__()
        self._path, self._record = path, record

    def compose(self) -> ComposeResult:
        events = counted(len(self._record.events), "event")
        yield Caption(lambda width: [masthead(self._path.name, [events], width)])
        yield Container(Document("Record", record_content(self._record)), id="panes")
        yield KeyBar()
