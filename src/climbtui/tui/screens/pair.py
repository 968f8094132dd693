"""One pair: the baseline's run and the candidate's, side by side."""

from __future__ import annotations

import asyncio
from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container

from climbtui.base.errors import ClimbError
from climbtui.base.text import one_line
from climbtui.records.lines import read_record
from climbtui.records.run_id import VERSIONS
from climbtui.report.figures import SET_NAMES
from climbtui.report.model import Report, RunCell
from climbtui.tui.following import Following
from climbtui.tui.panes.record import record_content
from climbtui.tui.panes.tasks import Pairs, pairs_by_task, telling_attempt
from climbtui.tui.screens.followed import FollowedPage
from climbtui.tui.screens.reading import Reading
from climbtui.tui.widgets.canvas import Caption
from climbtui.tui.widgets.document import Document, Paragraph, paragraphs
from climbtui.tui.widgets.keybar import KeyBar
from climbtui.tui.widgets.typeset import at_most, joined, safe, wrap


class PairScreen(FollowedPage):
    AUTO_FOCUS = "#candidate"
    BINDINGS = [
        Binding(
            "left,h", "attempt(-1)", "Other pairs", key_display="←→", tooltip="Show the task's earlier pair"
        ),
        Binding("right,l", "attempt(1)", "Later pair", show=False, tooltip="Show the task's later pair"),
        Binding("p", "prompts", "Prompts", tooltip="Show long prompts in full, or fold them"),
        Binding("t", "task", "Task", tooltip="Read the whole task"),
    ]

    def __init__(self, following: Following, task: int, attempt: int | None) -> None:
        super().__init__(following)
        self._index = task
        self._attempt = attempt or telling_attempt(self._pairs())
        self._sides = {version: Document(version.capitalize(), id=version) for version in VERSIONS}
        self._caption = Caption(self._heading)
        self._shown: object = None
        self._folded = True

    @property
    def _report(self) -> Report:
        assert self.following.report
        return self.following.report

    def _pairs(self) -> Pairs:
        return pairs_by_task(cell for cell in self._report.cells if cell.task == self._index).get(
            self._index, {}
        )

    def compose(self) -> ComposeResult:
        yield self._caption
        yield Container(*self._sides.values(), id="panes", classes="pair")
        yield KeyBar()

    def _heading(self, width: int) -> list[Text]:
        row, pairs = self._report.tasks[self._index], self._pairs()
        task = safe(one_line(row.task, 4 * width), "bold")
        judged = all(cell.judged for cell in pairs.get(self._attempt, {}).values())
        facts = [f"pair {self._attempt} of {max(pairs, default=0)}", SET_NAMES[row.set].lower(), *row.traits]
        place = joined([*facts, "" if judged else "not judged"], "muted")
        waits = safe("A question waits: press esc.", "warn") if self.following.asked else ""
        title = wrap(task, width, safe("▲ ", "accent"))
        return [*at_most(title, 2, width, "t reads on"), Text("  ") + joined([place, waits])]

    def catch_up(self) -> None:
        self._caption.update()
        pair = self._pairs().get(self._attempt, {})
        if pair != self._shown:
            self._shown = pair
            self.run_worker(self._read([pair.get(version) for version in VERSIONS]), exclusive=True)

    async def _read(self, cells: list[RunCell | None]) -> None:
        for side, cell in zip(self._sides.values(), cells, strict=True):
            side.set_content(
                await asyncio.to_thread(_content, Path(self._report.records), cell, self._folded)
            )

    def action_attempt(self, step: int) -> None:
        further = [
            attempt for attempt in sorted(self._pairs())[::step] if (attempt - self._attempt) * step > 0
        ]
        if further:
            self._attempt = further[0]
            for side in self._sides.values():
                side.window.top = (0, 0)
            self.catch_up()

    def action_prompts(self) -> None:
        self._folded, self._shown = not self._folded, None
        self.catch_up()

    def action_task(self) -> None:
        self.app.push_screen(Reading("Task", paragraphs(self._report.tasks[self._index].task), small=True))


def _content(folder: Path, cell: RunCell | None, folded: bool) -> list[Paragraph]:
    if cell is None:
        return [Paragraph("This run has not started.", "muted")]
    try:
        return record_content(
            read_record(folder / cell.record), live=cell.state in ("running", "waiting"), folded=folded
        )
    except ClimbError as error:
        return paragraphs(str(error), "bad")
