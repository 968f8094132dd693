"""What the change loses and keeps, why a person must decide, and what to know before trusting the numbers."""

from __future__ import annotations

from typing import NamedTuple

from rich.text import Text
from textual.binding import Binding

from climbtui.base.text import counted, one_line
from climbtui.report.figures import once_each
from climbtui.report.model import Report
from climbtui.tui.panes.tasks import OpenPair
from climbtui.tui.widgets.document import Paragraph
from climbtui.tui.widgets.sheet import Sheet
from climbtui.tui.widgets.typeset import prose, safe
from climbtui.verdict.findings import Missing


class Entry(NamedTuple):
    paragraphs: list[Paragraph]
    pair: tuple[int, int | None] | None = None


class ProtectionsPane(Sheet):
    """With `risks_first`, as at the prompt, what is kept comes last."""

    TITLE = "Protections"
    BINDINGS = [Binding("enter", "open", "Open pair", tooltip="Show the pair of runs that shows it")]

    def __init__(self, title: str = "", *, risks_first: bool = False) -> None:
        super().__init__(title, id="protections")
        self._risks_first = risks_first
        self._entries: list[Entry] = []
        self._summary = ""

    def show(self, report: Report) -> None:
        missing, kept = list(map(_missing, once_each(report.missing))), _kept(report)
        doubts = [
            Entry([Paragraph(prose(reason), lead=safe("? ", "warn"))]) for reason in report.needs_person
        ]
        doubts += [Entry([Paragraph(prose(note), lead=safe("! ", "warn"))]) for note in report.notes]
        entries = missing + doubts + kept if self._risks_first else missing + kept + doubts
        counts = {
            "missing": len(missing),
            "kept": len(once_each(report.kept)),
            "to weigh": len(report.needs_person),
        }
        summary = ", ".join(f"{found:,} {what}" for what, found in counts.items() if found)
        if report.notes:
            summary += f"{', ' if summary else ''}{counted(len(report.notes), 'note')}"
        if (entries, summary) != (self._entries, self._summary):
            self._entries, self._summary, self.cursor = entries, summary, self.cursor or 0
            self.changed()

    def summary(self) -> str:
        return self._summary

    def count(self) -> int:
        return len(self._entries)

    def selectable(self, item: int) -> bool:
        return True

    def draw(self, item: int, width: int) -> list[Text]:
        return [line for paragraph in self._entries[item].paragraphs for line in paragraph.lines(width)]

    def plain(self, item: int) -> str:
        return "\n".join(str(paragraph.text) for paragraph in self._entries[item].paragraphs)

    def why_not(self, action: str) -> str | None:
        if action == "open" and (self.cursor is None or self._entries[self.cursor].pair is None):
            return "No single pair of runs shows this."
        return None

    def cursor_moved(self) -> None:
        self.refresh_bindings()

    def action_open(self) -> None:
        if self.cursor is not None and (pair := self._entries[self.cursor].pair):
            self.post_message(OpenPair(*pair))


def _missing(lost: Missing) -> Entry:
    if not lost.task:
        return Entry(
            [Paragraph(safe(lost.label, "bold") + safe(f" {lost.baseline}"), lead=safe("✗ ", "bad"))]
        )
    title = Text.assemble(safe(f"missing {lost.kind}", "bad"), " ", safe(lost.label, "bold"))
    facts = {"task": one_line(lost.task, 200), "baseline": lost.baseline, "candidate": lost.candidate}
    details = [Paragraph(text, lead=safe(f"  {name:<11}", "muted")) for name, text in facts.items() if text]
    return Entry([Paragraph(title, lead=safe("✗ ", "bad")), *details], lost.pair)


def _kept(report: Report) -> list[Entry]:
    pair = next(((cell.task, None) for cell in report.cells if cell.judged), None)
    if not report.kept and not report.missing:
        none = "The baseline records no check, review or approval." if pair else "None seen yet."
        return [Entry([Paragraph(none, "muted")])]
    return [
        Entry([Paragraph(safe(f"{kept.kind} ", "muted") + safe(kept.label), lead=safe("✓ ", "good"))], pair)
        for kept in once_each(report.kept)
    ]
