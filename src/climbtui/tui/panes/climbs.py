"""The list of climbs: those that wait for an answer first, then the running ones, then the newest."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import NamedTuple

from rich.text import Text
from textual.binding import Binding
from textual.message import Message

from climbtui.base.text import counted
from climbtui.report.figures import money
from climbtui.report.model import Headline
from climbtui.store.climbs import StoredClimb
from climbtui.tui.panes.marks import set_scores, standing
from climbtui.tui.widgets.ask import Ask
from climbtui.tui.widgets.sheet import Sheet
from climbtui.tui.widgets.typeset import fit, safe


class Listed(NamedTuple):
    climb: StoredClimb
    headline: Headline | None  # None if it is damaged
    error: str = ""
    asks: bool = False  # a run in this process waits for an answer

    @property
    def urgency(self) -> int:
        if self.asks or (self.headline and self.headline.answerable):
            return 0
        return 1 if self.headline and self.headline.verdict is None else 2

    @property
    def state(self) -> Text:
        if self.asks:
            return safe("? has a question", "warn")
        return standing(self.headline) if self.headline else safe("! damaged", "bad")

    @property
    def words(self) -> str:
        head = self.headline
        told = [head.title, head.workflow, head.reason, when(head.created)] if head else [self.error]
        return " ".join([self.climb.id, self.state.plain, *told])


_FILTERS: dict[str, Callable[[Headline], bool]] = {
    "": lambda climb: True,
    "pending": lambda climb: climb.answerable,
    "committed": lambda climb: climb.outcome == "committed",
    "resumable": lambda climb: climb.resumable,
    "not kept": lambda climb: climb.verdict in ("discard", "refused") or climb.outcome == "rejected",
}


class ClimbsPane(Sheet):
    TITLE = "Climbs"
    BINDINGS = [
        Binding("enter", "screen.open", "Open", tooltip="Open the climb"),
        Binding("slash", "search", "Search", tooltip="Show only the climbs that hold some words"),
        Binding("f", "filter", "Filter", tooltip="Show all, pending, committed, resumable or not kept"),
    ]

    class Moved(Message):
        pass

    def __init__(self) -> None:
        super().__init__(id="climbs")
        self.rows: list[Listed] = []
        self._all: list[Listed] = []
        self._filter = self._words = ""
        self._chosen: str | None = None

    @property
    def chosen(self) -> Listed | None:
        return None if self.cursor is None else self.rows[self.cursor]

    def show(self, climbs: list[Listed]) -> None:
        self._all = sorted(climbs, key=lambda row: row.urgency)
        self._narrow()

    def _narrow(self) -> None:
        wanted, words = _FILTERS[self._filter], self._words.lower().split()
        self.rows = [
            row
            for row in self._all
            if (wanted(row.headline) if row.headline else not self._filter)
            and all(word in row.words.lower() for word in words)
        ]
        self.cursor = next((at for at, row in enumerate(self.rows) if row.climb.id == self._chosen), 0)
        self.changed()
        self.post_message(self.Moved())

    def cursor_moved(self) -> None:
        self._chosen = self.chosen.climb.id if self.chosen else None
        self.post_message(self.Moved())

    def summary(self) -> str:
        if self._filter or self._words:
            narrowed = " ".join(filter(None, [self._filter, self._words and f"with “{self._words}”"]))
            return f"{len(self.rows):,} of {len(self._all):,}, {narrowed}"
        pending = sum(row.urgency == 0 for row in self._all)
        return counted(len(self._all), "climb") + (f", {pending:,} pending" if pending else "")

    def count(self) -> int:
        return len(self.rows)

    def selectable(self, item: int) -> bool:
        return True

    def plain(self, item: int) -> str:
        return self.rows[item].climb.id

    def heading(self, width: int) -> list[Text]:
        if not self.rows:
            return [safe("No climb matches. Press f or / to widen the list." if self._all else "", "muted")]
        titles = ["verdict", "change", "tuning", "held out", "runs", "cost", "started", "id"]
        return [_row([safe(title, "muted") for title in titles], width)]

    def draw(self, item: int, width: int) -> list[Text]:
        row = self.rows[item]
        if (head := row.headline) is None:
            return [fit(row.state, 18) + fit(row.error, width - 18, "muted")]
        cost = money(head.usd, head.priced_calls, head.unknown_cost_calls)
        scores = [set_scores(head, place) for place in (0, 1)]
        rest = [f"{head.runs:,}", cost, when(head.created), head.id]
        return [_row([row.state, head.title, *scores, *(safe(text, "muted") for text in rest)], width)]

    def action_filter(self) -> None:
        names = list(_FILTERS)
        self._filter = names[(names.index(self._filter) + 1) % len(names)]
        self._narrow()

    def action_search(self) -> None:
        def narrow(words: str | None) -> None:
            self._words, self.window.top = words or "", (0, 0)
            self._narrow()

        self.app.push_screen(Ask("Search climbs", value=self._words, on_change=narrow), narrow)


def when(created: float) -> str:
    this_year = time.localtime(created).tm_year == time.localtime().tm_year
    return time.strftime("%b %d %H:%M" if this_year else "%b %d %Y", time.localtime(created))


def _row(cells: list[Text | str], width: int) -> Text:
    """Columns of no width are left out."""
    roomy, wide = width >= 100, width >= 130
    widths = [16, 0, 11, 11 * roomy, 5 * wide, 8, 12, 8 * wide]
    widths[1] = max(8, min(72, width - sum(column + 2 for column in widths if column)))
    sized = enumerate(zip(cells, widths, strict=True))
    return Text("  ").join(fit(cell, column, right=at in (4, 5)) for at, (cell, column) in sized if column)
