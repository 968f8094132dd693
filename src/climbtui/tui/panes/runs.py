"""The runs: a row for each task, a sign for each run of each version."""

from __future__ import annotations

from rich.text import Text
from textual.binding import Binding

from climbtui.base.text import counted, one_line
from climbtui.records.run_id import VERSIONS, Version
from climbtui.report.model import Report
from climbtui.tui.panes.marks import RUN_MARKS, run_mark
from climbtui.tui.panes.progress import progress_lines, steps_under_way
from climbtui.tui.panes.tasks import Pairs, TaskSheet, pairs_by_task, telling_attempt
from climbtui.tui.widgets.typeset import fit, joined, safe

_MANY = 30  # tasks


class RunsPane(TaskSheet):
    TITLE = "Runs"
    BINDINGS = [
        Binding(
            "left,h", "attempt(-1)", "Pick a run", key_display="←→", tooltip="Select the task's earlier run"
        ),
        Binding("right,l", "attempt(1)", "Later run", show=False, tooltip="Select the task's later run"),
    ]

    def __init__(self) -> None:
        super().__init__(id="runs")
        self._pairs: dict[int, Pairs] = {}
        self._latest: dict[int, int] = {}  # each task's last place among the runs
        self._most_attempts = 0
        self._attempt: int | None = None  # None until the person picks one

    def show(self, report: Report) -> None:
        self._pairs = pairs_by_task(report.cells)
        self._most_attempts = max(map(max, self._pairs.values()), default=0)
        self._latest = {cell.task: place for place, cell in enumerate(report.cells)}
        super().show(report)

    def ordered(self, tasks: list[int]) -> list[int]:
        """In a large suite the runs under way would mostly be out of view, so they come first."""
        return sorted(tasks, key=lambda task: -self._latest.get(task, -1)) if len(tasks) > _MANY else tasks

    def summary(self) -> str:
        tasks = self.report.tasks if self.report else []
        held_out = sum(row.set == "held_out" for row in tasks)
        sets = (
            f"{counted(len(tasks), 'task')}, {held_out:,} held out ◇"
            if held_out
            else counted(len(tasks), "task")
        )
        return super().summary() or (sets + (", latest first" if len(tasks) > _MANY else "") if tasks else "")

    def heading(self, width: int) -> list[Text]:
        if self.report is None:
            return [safe("Starting…", "muted")]
        lines = progress_lines(self.report, width)
        if self.size.height <= len(lines) + 1:
            return lines
        name, signs = self._columns(width)
        titles = f"{'  task':<{name}}  {'baseline':<{signs}}  candidate"
        return [*lines, *([Text()] if self.size.height > 12 else []), safe(titles, "muted")]

    def draw(self, item: int, width: int) -> list[Text]:
        task = self.tasks[item]
        pairs = self._pairs.get(task, {})
        name, signs = self._columns(width)
        chosen = self.chosen_attempt() if item == self.cursor and self.has_focus else None
        baseline, candidate = (_signs(pairs, version, signs, chosen) for version in VERSIONS)
        row = Text("  ").join([self.task_name(task, name), baseline, candidate, _doing(pairs, chosen)])
        return [fit(row, width)]

    def chosen_attempt(self) -> int | None:
        pairs = self._pairs.get(self.task_index, {}) if self.task_index is not None else {}
        return (self._attempt or telling_attempt(pairs)) if pairs else None

    def cursor_moved(self) -> None:
        super().cursor_moved()
        self._attempt = None

    def action_attempt(self, step: int) -> None:
        if (attempt := self.chosen_attempt()) and self.task_index is not None:
            self._attempt = min(max(attempt + step, 1), max(self._pairs[self.task_index]))
            self.changed()

    def _columns(self, width: int) -> tuple[int, int]:
        name = self.name_width(width * 2 // 5)
        most = (width - name - 6 - min(width // 5, 30)) // 2
        return name, max(len("candidate"), min(-(-self._most_attempts // 8) * 8, most))


def _signs(pairs: Pairs, version: Version, width: int, chosen: int | None) -> Text:
    """The latest runs that fit, or else those round the chosen one."""
    last = max(pairs, default=0)
    first = max(1, last - width + 1)
    if chosen and chosen <= first:
        first = max(1, chosen - 1)
    signs = Text()
    for attempt in range(first, min(last + 1, first + width)):
        cell = pairs.get(attempt, {}).get(version)
        more = (attempt == first > 1) or (attempt == first + width - 1 < last)
        signs.append(*(("…", "muted") if more else run_mark(cell) if cell else (" ", "")))
        if attempt == chosen:
            signs.stylize("reverse", len(signs) - 1)
    return fit(signs, width)


def _doing(pairs: Pairs, chosen: int | None) -> Text:
    """The step that each run under way is on; else how the chosen pair's candidate ended."""
    live = [cell for pair in pairs.values() for cell in pair.values() if cell.state in ("running", "waiting")]
    if live:
        limited = "rate limit" if any(cell.state == "waiting" for cell in live) else ""
        return joined([safe(limited, "warn"), safe(steps_under_way(live), "accent")])
    if cell := pairs.get(chosen or 0, {}).get("candidate"):
        return safe(f"#{chosen} {one_line(cell.detail, 120) or RUN_MARKS[cell.state][2]}", "muted")
    return Text()
