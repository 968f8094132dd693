"""One climb, live or past: the diff, the runs, the comparison and the protections."""

from __future__ import annotations

import asyncio
import threading

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding

from climbtui.base.errors import ClimbError
from climbtui.engine.watch import Controls, Observer
from climbtui.report.model import Report
from climbtui.tui.following import Following, Work
from climbtui.tui.panes.banner import banner, error_text
from climbtui.tui.panes.comparison import ComparisonPane
from climbtui.tui.panes.diff import DiffPane
from climbtui.tui.panes.protections import ProtectionsPane
from climbtui.tui.panes.runs import RunsPane
from climbtui.tui.screens.followed import FollowedPage
from climbtui.tui.screens.run_more import run_more
from climbtui.tui.widgets.canvas import Caption
from climbtui.tui.widgets.keybar import KeyBar

_POLL_SECONDS = 0.5


class ClimbScreen(FollowedPage):
    """It starts `work`, if given. With `ask`, a pending question is put at once; `more` resumes."""

    AUTO_FOCUS = "#runs"
    BINDINGS = [
        Binding("d", "decide", "Decide", id="warn.decide", tooltip="Answer the question that waits"),
        Binding("p", "pause", "Pause", tooltip="Start no new run, or go on again"),
        Binding("s", "stop", "Stop", tooltip="End the runs under way; the climb can be resumed"),
        Binding("m", "more", "Run more", tooltip="Go on with an unfinished or inconclusive climb"),
    ]

    def __init__(
        self, following: Following, *, work: Work | None = None, ask: bool = False, more: bool = False
    ) -> None:
        super().__init__(following)
        self._work, self._more = work, more
        self._put: object = None if ask else following.works_done  # the question that was put last
        self._shown: Report | None = None
        self._state: object = None

    def compose(self) -> ComposeResult:
        try:
            self._diff = self.following.climb.diff()
        except (ClimbError, OSError) as error:
            self._diff = ""
            self.desk.tell(f"The diff cannot be read: {error_text(error)}", bad=True)
        self._views = (DiffPane(self._diff), RunsPane(), ComparisonPane(), ProtectionsPane())
        self._banner = Caption(self._banner_lines)
        yield self._banner
        yield self.stacked(*self._views, current=self._views[1])
        yield KeyBar()

    def _banner_lines(self, width: int) -> list[Text]:
        return banner(self.following, width, 2 if self.app.size.height < 30 else 4)

    def on_mount(self) -> None:
        if self._work:
            self._measure_once_painted(self._work)
        elif not self.following.doing:
            self.following.look_again()
        self.catch_up()
        if self._more and not self.why_not("more"):
            self.call_after_refresh(self.action_more)
        self.run_worker(self._poll())

    def _measure_once_painted(self, work: Work) -> None:
        """The engine's start is busy, and would hold up the first frame."""
        painted = threading.Event()

        def later(observer: Observer, controls: Controls) -> Report:
            painted.wait(0.5)
            return work(observer, controls)

        self.following.measure(later)
        self.call_after_refresh(painted.set)

    async def _poll(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            if not self.following.doing:
                await asyncio.to_thread(self.following.look_again)

    def catch_up(self) -> None:
        following, report = self.following, self.following.report
        if report is not None and report is not self._shown:
            if report.missing and not (self._shown and self._shown.missing):
                self.action_pane(len(self._views))
            self._shown = report
            for view in self._views:
                view.show(report)
        self._banner.update()
        state = (following.doing, following.waiting, report and report.verdict)
        if state != self._state:
            self._state = state
            self.refresh_bindings()
        waiting = following.waiting
        if waiting is not None and waiting != self._put and self.is_active:
            self.action_decide()

    def why_not(self, action: str) -> str | None:
        following, report = self.following, self.following.report
        running = report is not None and report.verdict is None and not following.error
        if action in ("pause", "stop") and following.doing != "measuring":
            return "Another process runs this climb. Stop it there." if running else "No run is under way."
        if (
            action == "decide"
            and not following.asked
            and (following.doing or not (report and report.answerable))
        ):
            return "No question waits. Only a change that is kept can be committed."
        if action == "more" and (following.doing or running):
            return "The climb is still running."
        if action == "more" and not (report and report.resumable):
            return "Only an unfinished or inconclusive climb can run more."
        return super().why_not(action)

    def action_decide(self) -> None:
        from climbtui.tui.screens.prompt import KeepPrompt
        from climbtui.tui.screens.question import QuestionPrompt

        following, report = self.following, self.following.report
        self._put = following.waiting
        if following.asked or (report and report.verdict != "keep"):
            self.app.push_screen(QuestionPrompt(following))
        else:
            self.app.push_screen(KeepPrompt(following, self._diff))

    def action_pause(self) -> None:
        self.following.controls.toggle_hold()
        self.catch_up()

    def action_stop(self) -> None:
        self._put = self.following.works_done + 1  # whoever stops a climb wants no prompt
        self.following.stop()
        self.catch_up()

    def action_more(self) -> None:
        run_more(self.app, self.following)
