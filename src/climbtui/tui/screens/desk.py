"""Past climbs: review one, answer it, resume it, or start another."""

from __future__ import annotations

import asyncio
from functools import partial
from pathlib import Path

from textual.app import ComposeResult
from textual.binding import Binding

from climbtui.base.errors import ClimbError
from climbtui.store.climbs import StoredClimb
from climbtui.tui.panes.banner import masthead
from climbtui.tui.panes.climbs import ClimbsPane, Listed
from climbtui.tui.panes.overview import details, first_steps, show_kept, show_stability
from climbtui.tui.panes.plot import Plot
from climbtui.tui.screens.base import Page
from climbtui.tui.screens.listing import Listing
from climbtui.tui.widgets.canvas import Caption
from climbtui.tui.widgets.document import Document
from climbtui.tui.widgets.keybar import KeyBar

_FIRST_SCREENFUL = 30  # read before the first frame; the rest follow it
_POLL_SECONDS = 0.5


class DeskScreen(Page):
    AUTO_FOCUS = ""  # the list, or the welcome if there is nothing to list
    BINDINGS = [
        Binding("d", "open('decide')", "Decide", id="warn.decide", tooltip="Answer the climb's question"),
        Binding("m", "open('more')", "Run more", tooltip="Go on with an unfinished or inconclusive climb"),
        Binding("n", "new", "New climb", tooltip="Measure your edits, a branch or a diff file"),
    ]

    def __init__(self, config: Path | None) -> None:
        super().__init__()
        self._config = config
        self._rows: list[Listed] = []
        self._history: object = None
        self._list = ClimbsPane()
        self._details = Document("Verdict", id="details")
        self._kept = Plot("Kept changes", id="kept")
        self._stability = Plot("Stability", id="stability")

    def compose(self) -> ComposeResult:
        place = [str(self._config.parent.resolve().name)] if self._config else []
        yield Caption(lambda width: [masthead("climbtui", place, width)])
        yield Document("Welcome", first_steps(self._config), id="welcome")
        yield self.stacked(self._list, self._details, self._kept, self._stability, current=self._list)
        yield KeyBar()

    def on_mount(self) -> None:
        listing = Listing(self._config, self.desk.followed) if self._config else None
        self._show(listing.read(_FIRST_SCREENFUL) if listing else [])
        if listing:
            self.call_after_refresh(lambda: self.run_worker(self._keep_current(listing)))

    async def _keep_current(self, listing: Listing) -> None:
        while True:
            if self.is_active and (rows := await asyncio.to_thread(listing.read)) != self._rows:
                self._show(rows)
            if self.is_active and (history := await asyncio.to_thread(listing.history)) != self._history:
                self._history = history
                show_stability(self._stability, history)
                self._set_empty()
            await asyncio.sleep(_POLL_SECONDS)

    def _show(self, rows: list[Listed]) -> None:
        self._rows = rows
        self._list.show(rows)
        show_kept(self._kept, rows)
        self._set_empty()

    def _set_empty(self) -> None:
        empty = (
            not self._rows and not self._stability.whole_text() and not isinstance(self._history, ClimbError)
        )
        if empty != self.has_class("-empty") or self.focused is None:
            self.set_class(empty, "-empty")
            self.set_focus(self.query_one("#welcome") if empty else self._list)

    def on_climbs_pane_moved(self) -> None:
        self._details.set_content(details(self._list.chosen))
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("enlarge", "pane", "next_pane") and self.has_class("-empty"):
            return False
        return super().check_action(action, parameters)

    def why_not(self, action: str) -> str | None:
        row = self._list.chosen
        if action == "new" and self._config is None:
            return "There is no climb.yaml. Quit, and run `climbtui init`."
        if action == "open('decide')" and not (row and row.urgency == 0):
            return "No question waits on this climb."
        if action == "open('more')" and not (row and row.headline and row.headline.resumable):
            return "Only an unfinished or inconclusive climb can run more."
        return None

    def action_open(self, then: str = "") -> None:
        from climbtui.tui.screens.climb import ClimbScreen

        if (row := self._list.chosen) is None:
            return
        if row.headline is None:
            self.desk.tell(row.error, bad=True)
            return
        self._list.cursor_moved()
        screen = ClimbScreen(self.desk.follow(row.climb), ask=then == "decide", more=then == "more")
        self.app.push_screen(screen)

    def action_new(self) -> None:
        from climbtui.tui.screens.new_climb import NewClimb

        assert self._config
        self.app.push_screen(NewClimb(self._config), self._start)

    def _start(self, climb: StoredClimb | None) -> None:
        from climbtui.engine.climb import run_climb
        from climbtui.tui.screens.climb import ClimbScreen

        if climb:
            self.app.push_screen(
                ClimbScreen(self.desk.follow(climb), work=partial(run_climb, climb), ask=True)
            )
