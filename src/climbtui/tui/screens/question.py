"""The prompt for a workflow's own question."""

from __future__ import annotations

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content

from climbtui.base.text import one_line
from climbtui.tui.following import Following
from climbtui.tui.screens.asking import Asking
from climbtui.tui.widgets.ask import Ask
from climbtui.tui.widgets.document import Document, Paragraph, paragraphs
from climbtui.tui.widgets.keybar import KeyBar
from climbtui.workflow.context import Reply


class QuestionPrompt(Asking):
    """From a run that waits now, or the one on which the climb paused."""

    DEFAULT_CLASSES = "dialog asking small"
    BINDINGS = [
        Binding("a", "answer(True, False)", "Yes", id="good.yes", tooltip="Say yes to this run"),
        Binding("r", "answer(False, False)", "No", id="bad.no", tooltip="Say no to this run, with a note"),
        Binding("A", "answer(True, True)", "Yes to all", tooltip="Say yes for the whole climb"),
        Binding("R", "answer(False, True)", "No to all", tooltip="Say no for the whole climb"),
        Binding("escape", "back", "Later", tooltip="Leave the question waiting"),
    ]

    def __init__(self, following: Following) -> None:
        super().__init__(following)
        self._asked = following.asked

    def compose(self) -> ComposeResult:
        with Vertical(id="frame") as frame:
            gate = f"The step {one_line(self._asked.question.gate)}" if self._asked else "The workflow"
            frame.border_title = Content(f"{gate} asks")
            yield Document("Question", self._content())
            yield KeyBar()

    def _content(self) -> list[Paragraph]:
        if self._asked is None:
            text = self.following.report.question if self.following.report else ""
            paused = "The climb paused here. Your answer holds for the whole climb."
            return [Paragraph(), *paragraphs(text or "", "bold"), Paragraph(), Paragraph(paused, "muted")]
        question = self._asked.question
        content = [Paragraph(), *paragraphs(question.text, "bold")]
        if question.about:
            content += [
                Paragraph(),
                Paragraph("The work:", "muted"),
                *paragraphs(question.about, lead=Text.assemble(("│ ", "faint"))),
            ]
        return content

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "answer":
            return self._asked is not None or not parameters[1]
        return super().check_action(action, parameters)

    def catch_up(self) -> None:
        report = self.following.report
        if self.following.asked is not self._asked or not (self._asked or (report and report.answerable)):
            self.leave()

    def action_answer(self, yes: bool, for_whole_climb: bool) -> None:
        def answer(note: str | None) -> None:
            if note is None:
                return
            if self._asked is None:
                self.following.approve() if yes else self.following.reject(note)
            elif self.following.asked is self._asked:
                self.following.reply(Reply(yes, note.strip(), for_whole_climb))
            self.leave()

        if yes:
            answer("")
        else:
            hint = "A review that sends the work back passes your note on."
            self.app.push_screen(Ask("No, with a note if you like", hint=hint, enter="say no"), answer)
