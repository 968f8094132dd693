"""The loop's two questions: whether to run a proposal, and whether to commit one."""

from __future__ import annotations

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container, Vertical
from textual.content import Content

from climbtui.base.errors import ClimbError
from climbtui.engine.improve.loop import answer_proposals
from climbtui.report.improve import ProposalRow
from climbtui.tui.following import Following
from climbtui.tui.improve.following import LoopFollowing
from climbtui.tui.improve.panes import doubts, reasoning
from climbtui.tui.panes.diff import DiffPane
from climbtui.tui.panes.marks import badge
from climbtui.tui.screens.asking import Asking
from climbtui.tui.screens.prompt import KeepPrompt
from climbtui.tui.widgets.ask import Ask
from climbtui.tui.widgets.canvas import Caption
from climbtui.tui.widgets.document import Document, Paragraph
from climbtui.tui.widgets.keybar import KeyBar
from climbtui.tui.widgets.sheet import Sheet
from climbtui.tui.widgets.typeset import prose, wrap


def _why(row: ProposalRow) -> Document:
    title = [Paragraph(f"{row.label} {row.title}", "bold"), *doubts(row), Paragraph()]
    return Document("Why it was proposed", [*title, *reasoning(row)], id="why")


class ProposalPrompt(KeepPrompt):
    """The prompt for any keep, with the proposer's reasoning under the diff."""

    BINDINGS = KeepPrompt.BINDINGS

    def __init__(self, following: Following, row: ProposalRow) -> None:
        super().__init__(following, following.climb.diff())
        self._row = row

    def stacked(self, *panes: Sheet, current: Sheet) -> Container:
        panes[0].styles.row_span = 1
        return super().stacked(*panes[:2], _why(self._row), *panes[2:], current=current)


class RunPrompt(Asking):
    """For a proposal outside `auto`, whose code has not run."""

    AUTO_FOCUS = "#diff"
    DEFAULT_CSS = "RunPrompt.-wide #panes { grid-size: 2 1; grid-columns: 3fr 2fr; }"
    BINDINGS = [
        Binding("a", "allow", "Run it", id="good.allow", tooltip="Measure it; a keep still comes to you"),
        Binding("r", "skip", "Skip it", id="bad.skip", tooltip="Never run it, and tell the proposer why"),
        Binding("escape", "back", "Later", tooltip="Leave the question pending"),
    ]

    def __init__(self, loop: LoopFollowing, row: ProposalRow) -> None:
        super().__init__(loop.own)
        self._loop, self._row = loop, row

    def compose(self) -> ComposeResult:
        diff = DiffPane(self._loop.loop.patch(self._row.label), "What it changes")
        with Vertical(id="frame") as frame:
            frame.border_title = Content(f"Run proposal {self._row.label}?")
            yield Caption(self._warning)
            yield self.stacked(diff, _why(self._row), current=diff)
            yield KeyBar()

    def _warning(self, width: int) -> list[Text]:
        words = prose("It is outside `auto`. Its runs would have your files and keys, as any run does.")
        return wrap(words, width, badge("not run yet", "warn") + " ")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "report" and super().check_action(action, parameters)

    def catch_up(self) -> None:
        if not any(p.label == self._row.label and p.fate == "unseen" for p in self._loop.report.proposals):
            self.leave()

    def action_allow(self) -> None:
        self._answer([self._row.label], [], "")

    def action_skip(self) -> None:
        def noted(note: str | None) -> None:
            if note is not None:
                self._answer([], [self._row.label], note.strip())

        self.app.push_screen(Ask("Skip it, with a note for the proposer if you like", enter="skip"), noted)

    def _answer(self, allow: list[str], skip: list[str], note: str) -> None:
        try:
            answer_proposals(self._loop.loop, allow, skip, note)
        except (ClimbError, OSError) as error:
            self.desk.tell(str(error), bad=True)
        self.leave()
