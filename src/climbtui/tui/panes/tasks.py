"""A sheet with a row for each task, on which Enter opens a pair."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from rich.text import Text
from textual.binding import Binding
from textual.message import Message

from climbtui.base.text import one_line
from climbtui.records.run_id import Version
from climbtui.report.model import Report, RunCell
from climbtui.tui.widgets.sheet import Sheet
from climbtui.tui.widgets.typeset import fit, safe

Pairs = dict[int, dict[Version, RunCell]]  # by attempt


class OpenPair(Message):
    """With no attempt, the task's most telling pair."""

    def __init__(self, task: int, attempt: int | None = None) -> None:
        super().__init__()
        self.index, self.attempt = task, attempt


def pairs_by_task(cells: Iterable[RunCell]) -> dict[int, Pairs]:
    tasks: dict[int, Pairs] = defaultdict(lambda: defaultdict(dict))
    for cell in cells:
        tasks[cell.task][cell.attempt][cell.version] = cell
    return {task: dict(pairs) for task, pairs in tasks.items()}


def telling_attempt(pairs: Pairs) -> int:
    """One that could not run, else where the candidate lost most, else where it scored least."""

    def rank(attempt: int) -> tuple[int, float, float, int]:
        pair = pairs[attempt]
        scores = {version: cell.score for version, cell in pair.items() if cell.score is not None}
        if any(cell.state in ("error", "paused") for cell in pair.values()):
            return 0, 0, 0, attempt
        if len(scores) < 2:
            return 2, 0, 0, attempt
        return 1, scores["candidate"] - scores["baseline"], scores["candidate"], attempt

    return min(pairs, key=rank, default=1)


class TaskSheet(Sheet):
    BINDINGS = [
        Binding("enter", "open", "Open pair", tooltip="Show both versions' runs side by side"),
        Binding("f", "filter", "Filter", tooltip="Show all tasks, or only the worse, flaky and failing ones"),
    ]

    def __init__(self, title: str = "", *, id: str) -> None:
        super().__init__(title, id=id)
        self.report: Report | None = None
        self.tasks: list[int] = []  # in the order shown
        self.only_troubled = False
        self.cursor = 0
        self._longest_name = 0
        self._moved = False

    @property
    def task_index(self) -> int | None:
        return self.tasks[self.cursor] if self.cursor is not None and self.cursor < len(self.tasks) else None

    def ordered(self, tasks: list[int]) -> list[int]:
        return tasks

    def show(self, report: Report) -> None:
        if self.report is None:
            self._longest_name = max((len(one_line(row.task)) for row in report.tasks), default=0)
        self.report = report
        self.arrange_tasks()

    def arrange_tasks(self) -> None:
        """Once the person has chosen a task, the cursor stays on it wherever it moves."""
        rows = self.report.tasks if self.report else []
        troubled = {"worse", "flaky", "always fails"}
        before = self.task_index
        self.tasks = self.ordered(
            [task for task, row in enumerate(rows) if not self.only_troubled or troubled & set(row.traits)]
        )
        follow = self._moved and before in self.tasks
        place = self.tasks.index(before) if follow and before is not None else 0
        moved, self.cursor = place != self.cursor, place
        self.changed()
        if moved and follow:
            self.select(place)

    def cursor_moved(self) -> None:
        self._moved = True

    def name_width(self, most: int) -> int:
        return max(len("per tuning run"), min(self._longest_name + 2, most))

    def task_name(self, task: int, width: int) -> Text:
        assert self.report
        row = self.report.tasks[task]
        return safe("◇ " if row.set == "held_out" else "  ", "keyword") + fit(row.task, width - 2)

    def summary(self) -> str:
        if self.only_troubled and self.report:
            return f"{len(self.tasks):,} of {len(self.report.tasks):,} tasks: worse, flaky or failing"
        return ""

    def count(self) -> int:
        return len(self.tasks)

    def selectable(self, item: int) -> bool:
        return True

    def plain(self, item: int) -> str:
        assert self.report
        return self.report.tasks[self.tasks[item]].task

    def chosen_attempt(self) -> int | None:
        return None

    def action_open(self) -> None:
        if self.task_index is not None:
            self.post_message(OpenPair(self.task_index, self.chosen_attempt()))

    def action_filter(self) -> None:
        self.only_troubled = not self.only_troubled
        self.arrange_tasks()
