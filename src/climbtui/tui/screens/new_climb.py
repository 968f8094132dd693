"""Asks what a new climb is to measure, and begins it."""

from __future__ import annotations

import asyncio
from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical

from climbtui.base.errors import ClimbError
from climbtui.base.files import read_bytes
from climbtui.engine.request import ChangeSource, ClimbRequest
from climbtui.store.climbs import StoredClimb
from climbtui.tui.screens.base import Dialog
from climbtui.tui.widgets.ask import Ask
from climbtui.tui.widgets.document import Document, Paragraph, paragraphs
from climbtui.tui.widgets.keybar import KeyBar


class NewClimb(Dialog):
    """Gives the climb, begun and with no run started, or None."""

    DEFAULT_CLASSES = "dialog small short"
    BINDINGS = [
        Binding("e", "edits", "Edits", tooltip="Your uncommitted edits to tracked files"),
        Binding("b", "branch", "Branch", tooltip="A branch's changes since it forked"),
        Binding("f", "file", "Diff file", tooltip="A diff in a file"),
    ]

    def __init__(self, config: Path) -> None:
        super().__init__()
        self._config = config
        self._busy = False
        self._menu = Document("New climb", self._choices())

    def compose(self) -> ComposeResult:
        with Vertical(id="frame") as frame:
            frame.border_title = "New climb"
            yield self._menu
            yield KeyBar()

    def _choices(self) -> list[Paragraph]:
        choices = [
            Paragraph(binding.tooltip, lead=Text.assemble((f"  {binding.key}  ", "key")))
            for binding in Binding.make_bindings(self.BINDINGS)
        ]
        return [
            Paragraph(),
            Paragraph("Which change is to be measured?", "bold"),
            Paragraph(),
            *choices,
            Paragraph(),
        ]

    def why_not(self, action: str) -> str | None:
        return (
            "The change is being read."
            if self._busy and action in ("edits", "branch", "file", "back")
            else None
        )

    def action_edits(self) -> None:
        self._begin("", "")

    def action_branch(self) -> None:
        ask = Ask("Branch or revision", enter="start")
        self.app.push_screen(
            ask, lambda name: self._begin(name.strip(), "") if name and name.strip() else None
        )

    def action_file(self) -> None:
        ask = Ask("Diff file", hint=f"Relative to {Path.cwd()}", enter="start")
        self.app.push_screen(
            ask, lambda name: self._begin("", name.strip()) if name and name.strip() else None
        )

    def _begin(self, branch: str, file: str) -> None:
        async def begin() -> None:
            try:
                climb = await asyncio.to_thread(_begin_climb, self._config, branch, file)
            except (ClimbError, OSError) as error:
                self._menu.set_content([*self._choices(), *paragraphs(str(error), "bad")])
                self._menu.action_bottom()
                return
            finally:
                self._busy = False
            while not self.is_active:  # the help is open over it
                await asyncio.sleep(0.1)
            self.dismiss(climb)

        self._busy = True
        self._menu.set_content([*self._choices(), Paragraph("Reading the change…", "muted")])
        self.run_worker(begin())


def _begin_climb(config: Path, branch: str, file: str) -> StoredClimb:
    from climbtui.engine.begin import begin_climb
    from climbtui.repo.diffs import DIFF_LIMIT

    change = ChangeSource(from_rev=branch or None)
    if file:
        path = Path(file).expanduser() if file.startswith("~/") else Path(file)
        change = ChangeSource(diff=read_bytes(path, DIFF_LIMIT), diff_name=file)
    return begin_climb(ClimbRequest(config, change))
