"""A page that shows one climb, and keeps up with it."""

from __future__ import annotations

import traceback

from textual.binding import Binding

from climbtui.base.errors import ClimbError
from climbtui.report.figures import outcome_line, verdict_line
from climbtui.tui.following import Following
from climbtui.tui.panes.tasks import OpenPair
from climbtui.tui.screens.base import Page
from climbtui.tui.screens.reading import Reading
from climbtui.tui.widgets.document import paragraphs


class FollowedPage(Page):
    BINDINGS = [Binding("v", "report", "Report", show=False, tooltip="Read the whole report, and any error")]

    def __init__(self, following: Following) -> None:
        super().__init__()
        self.following = following

    def catch_up(self) -> None:
        """Show the climb as it is now."""

    def on_mount(self) -> None:
        self.desk.climb_changed.subscribe(self, self._climb_changed)

    def _climb_changed(self, following: Following) -> None:
        if following is self.following and self.is_current:
            self.catch_up()

    def on_screen_resume(self) -> None:
        self.catch_up()

    def on_open_pair(self, message: OpenPair) -> None:
        from climbtui.tui.screens.pair import PairScreen

        report = self.following.report
        if report and any(cell.task == message.index for cell in report.cells):
            self.app.push_screen(PairScreen(self.following, message.index, message.attempt))
        else:
            self.desk.tell("No run has started on this task.")

    def action_report(self) -> None:
        from climbtui.report.text import format_report

        error, report = self.following.error, self.following.report
        content = []
        if error:
            told = str(error) if isinstance(error, ClimbError) else "".join(traceback.format_exception(error))
            content += [*paragraphs(told, "bad"), *paragraphs("")]
        if report:  # first, since a banner that is cut short leads here
            content += [*paragraphs(verdict_line(report), "bold"), *paragraphs(f"{outcome_line(report)}\n ")]
        content += paragraphs(
            format_report(report, self.size.width - 10) if report else "No run has started."
        )
        self.app.push_screen(Reading("Report", content))
