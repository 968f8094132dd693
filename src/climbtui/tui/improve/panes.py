"""The rounds with each proposal's fate, and what is known of one proposal."""

from __future__ import annotations

from collections.abc import Iterator

from rich.text import Text
from textual.binding import Binding
from textual.message import Message

from climbtui.base.text import counted
from climbtui.report.figures import difference_line
from climbtui.report.improve import Fate, LoopReport, ProposalRow, RoundRow
from climbtui.report.improve_text import survey_line
from climbtui.tui.panes.marks import badge, set_scores
from climbtui.tui.panes.plot import Point
from climbtui.tui.widgets.document import Paragraph, paragraphs
from climbtui.tui.widgets.sheet import Sheet
from climbtui.tui.widgets.typeset import fit, joined, prose, safe

_SIGNS: dict[Fate, tuple[str, str]] = {
    "running": ("●", "accent"),
    "queued": ("○", "accent"),
    "committed": ("✓", "good"),
    "kept": ("✓", "good"),
    "pending": ("?", "warn"),
    "unseen": ("?", "warn"),
    "unfinished": ("…", "warn"),
    "inconclusive": ("≈", "warn"),
    "outdone": ("↷", "muted"),
    "deferred": ("↷", "muted"),
    "refused": ("⊘", "bad"),
    "overfitted": ("⊘", "bad"),
    "broken": ("!", "bad"),
    "discarded": ("✗", "muted"),
    "rejected": ("✗", "muted"),
}
_NO_RUNS = ("·", "muted")
_BAR = Text.assemble(("│ ", "faint"))
_DIFF_TONES = {"+": "good", "-": "bad", "@": "muted"}


class RoundsPane(Sheet):
    TITLE = "Rounds"
    BINDINGS = [Binding("enter", "screen.open", "Open", tooltip="Open the proposal's climb")]

    class Moved(Message):
        pass

    def __init__(self) -> None:
        super().__init__(id="rounds")
        self._items: list[RoundRow | ProposalRow] = []
        self._keeps_up = True  # with the newest proposal, until the person picks another

    @property
    def chosen(self) -> ProposalRow | None:
        row = None if self.cursor is None else self._items[self.cursor]
        return row if isinstance(row, ProposalRow) else None

    def show(self, report: LoopReport) -> None:
        rows: list[RoundRow | ProposalRow] = []
        for round in report.rounds:
            rows += [round, *round.proposals]
        if rows != self._items:
            self._items = rows
            self.changed()
            if self._keeps_up:
                self.select(self._newest)

    @property
    def _newest(self) -> int | None:
        return max(filter(self.selectable, range(self.count())), default=None)

    def cursor_moved(self) -> None:
        self._keeps_up = self.cursor == self._newest
        self.post_message(self.Moved())

    def summary(self) -> str:
        fates = [row.fate for row in self._items if isinstance(row, ProposalRow)]
        return f"{counted(len(fates), 'proposal')}, {fates.count('committed')} committed" if fates else ""

    def count(self) -> int:
        return len(self._items)

    def selectable(self, item: int) -> bool:
        return isinstance(self._items[item], ProposalRow)

    def plain(self, item: int) -> str:
        row = self._items[item]
        return (
            f"{row.label} {row.fate} {row.title}" if isinstance(row, ProposalRow) else f"Round {row.number}"
        )

    def heading(self, width: int) -> list[Text]:
        return [
            _columns([safe(word, "muted") for word in ("", "fate", "change", "tuning", "held out")], width)
        ]

    def draw(self, item: int, width: int) -> list[Text]:
        row = self._items[item]
        if isinstance(row, RoundRow):
            title = safe(f"Round {row.number}  ", "bold") + safe(survey_line(row), "muted")
            return [Text(), title] if item else [title]
        sign, tone = _SIGNS.get(row.fate, _NO_RUNS)
        title = safe(row.title, "" if tone != "muted" else "muted")
        cells = [safe(row.label, "muted"), safe(f"{sign} {row.fate}", tone), title]
        return [_columns([*cells, set_scores(row.climb, 0), set_scores(row.climb, 1)], width)]


def _columns(cells: list[Text], width: int) -> Text:
    widths = [4, 14, 0, 11, 11 * (width >= 72)]
    widths[2] = max(8, width - sum(column + 2 for column in widths if column))
    return Text("  ").join(fit(cell, column) for cell, column in zip(cells, widths, strict=True) if column)


def score_points(report: LoopReport) -> list[Point]:
    """One for each round: what its commit did to the tuning score, or else where the score stood."""
    points = []
    for round in report.rounds:
        label = f"round {round.number}"
        if won := [p.climb.sets[0] for p in round.proposals if p.climb and p.fate == "committed"]:
            points.append(Point(won[0].candidate.mean_score or 0, label, won[0].baseline.mean_score))
        elif round.score is not None:
            points.append(Point(round.score, label, tone="muted"))
    return points


def details(row: ProposalRow, patch: str) -> Iterator[Paragraph]:
    yield Paragraph(badge(row.fate, _SIGNS.get(row.fate, _NO_RUNS)[1]) + " " + safe(row.title, "bold"))
    if row.reason:
        yield Paragraph(prose(row.reason))
    if climb := row.climb:
        yield from (Paragraph(difference_line(each), "muted") for each in climb.sets if each.difference)
        yield Paragraph(
            joined([f"climb {climb.id}", (climb.commit and f"commit {climb.commit[:8]}") or ""], "muted")
        )
    yield from doubts(row) if row.waits else ()
    if hunks := patch.partition("\n--- ")[2]:
        yield Paragraph()
        lines = f"--- {hunks}".rstrip("\n").split("\n")
        yield from (Paragraph(line, _DIFF_TONES.get(line[:1], "")) for line in lines)
    yield Paragraph()
    yield from reasoning(row)


def doubts(row: ProposalRow) -> Iterator[Paragraph]:
    return (Paragraph(prose(why), lead=safe("! ", "warn")) for why in row.needs_person)


def reasoning(row: ProposalRow) -> Iterator[Paragraph]:
    """The proposer's own words, which nothing has checked, and the runs that it cites."""
    if row.reasoning:
        yield from paragraphs(row.reasoning, lead=_BAR)
    else:
        yield Paragraph("The proposer gave no reasons.", "muted")
    for run in row.cites:
        yield Paragraph()
        yield Paragraph(str(run.task["task"]), lead=safe(f"{run.name} ✗ ", "bad"))
        yield from paragraphs(run.output.strip() or "(no output)", lead=Text("     ") + _BAR)
        for found in filter(None, [run.summary, *run.findings]):
            yield from paragraphs(found, "muted", "     ")
