"""The prompt for a kept change: what changed, whether it is better, and what could go wrong."""

from __future__ import annotations

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content

from climbtui.base.text import one_line
from climbtui.tui.following import Following
from climbtui.tui.panes.comparison import ComparisonPane
from climbtui.tui.panes.diff import DiffPane
from climbtui.tui.panes.marks import badge, verdict_badge
from climbtui.tui.panes.protections import ProtectionsPane
from climbtui.tui.screens.asking import Asking
from climbtui.tui.widgets.ask import Ask
from climbtui.tui.widgets.canvas import Caption
from climbtui.tui.widgets.keybar import KeyBar
from climbtui.tui.widgets.typeset import at_most, prose, safe, wrap


class KeepPrompt(Asking):
    AUTO_FOCUS = "#diff"
    BINDINGS = [
        Binding("a", "approve", "Approve", id="good.approve", tooltip="Make the change one commit"),
        Binding("r", "reject", "Reject", id="bad.reject", tooltip="Commit nothing, with a note if you like"),
        Binding("escape", "back", "Later", tooltip="Leave the question pending"),
        Binding("b", "branch", "New branch", tooltip="Commit on a new branch, from the measured commit"),
    ]

    def __init__(self, following: Following, diff: str) -> None:
        super().__init__(following)
        assert following.report
        self._report = following.report
        self._views = (
            DiffPane(diff, "What changed"),
            ComparisonPane("Is it better"),
            ProtectionsPane("What could go wrong", risks_first=True),
        )

    def compose(self) -> ComposeResult:
        for view in self._views:
            view.show(self._report)
        with Vertical(id="frame") as frame:
            place = f" to {one_line(self._report.branch, 40)}" if self._report.branch else ""
            frame.border_title = Content(f"Commit this change{place}?")
            yield Caption(self._verdict_lines)
            yield self.stacked(*self._views, current=self._views[0])
            yield KeyBar()

    def _verdict_lines(self, width: int) -> list[Text]:
        report, most = self._report, 3 if self.app.size.height < 30 else 6
        if report.commit_error:
            lines = wrap(safe(report.commit_error), width, badge("not committed", "bad") + " ")
            advice = safe("Press a to try again, or b to commit on a new branch.", "warn")
            return [*at_most(lines, most, width, "v reads on"), advice]
        return at_most(
            wrap(prose(report.reason), width, verdict_badge(report) + " "), most, width, "v reads on"
        )

    def catch_up(self) -> None:
        report = self.following.report
        if not (report and report.answerable):  # another process answered it
            self.leave()

    def action_approve(self) -> None:
        self._approve(None)

    def _approve(self, branch: str | None) -> None:
        self.following.approve(branch)
        self.leave()

    def action_branch(self) -> None:
        def named(branch: str | None) -> None:
            if branch:
                self._approve(branch.strip())

        ask = Ask(
            "Commit on a new branch",
            value=f"climb/{self._report.id}",
            hint="It starts at the commit that was measured. Your branch and files stay as they are.",
            enter="commit",
            problem=lambda name: None if name.strip() else "Give the branch a name.",
        )
        self.app.push_screen(ask, named)

    def action_reject(self) -> None:
        def noted(note: str | None) -> None:
            if note is not None:
                self.following.reject(note.strip())
                self.leave()

        self.app.push_screen(Ask("Reject, with a note if you like", enter="reject"), noted)
