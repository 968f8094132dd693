"""The report's table: each set's totals, then each task, baseline against candidate."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from rich.text import Text
from textual.binding import Binding

from climbtui.report.figures import SET_NAMES, duration, money, shown_label
from climbtui.report.model import SetRow, Stats, TaskRow
from climbtui.tui.panes.gauges import LABEL_TONES, difference_bar, interval_line
from climbtui.tui.panes.marks import score, signed
from climbtui.tui.panes.tasks import TaskSheet
from climbtui.tui.widgets.typeset import fit, joined, safe


class Measure(NamedTuple):
    heading: str
    width: int  # of one version's figure
    text: Callable[[Stats], str]


_MEASURES = [
    Measure("pass rate", 4, lambda stats: f"{stats.pass_rate:.0%}"),
    Measure("cost", 8, lambda s: money(s.mean_usd or 0, s.priced_calls, s.unknown_cost_calls)),
    Measure("rounds", 3, lambda stats: f"{stats.mean_rounds:.1f}"),
    Measure("time", 6, lambda stats: duration(stats.mean_seconds or 0)),
    Measure("runs", 3, lambda stats: str(stats.runs)),
    Measure("unpriced", 3, lambda stats: str(stats.unknown_cost_calls)),
]
_SCORE = Measure("score", 4, lambda stats: score(stats.mean_score))


def _gain(row: TaskRow) -> float | None:
    before, after = row.baseline.mean_score, row.candidate.mean_score
    return None if before is None or after is None else after - before


_ORDERS: dict[str, Callable[[TaskRow], float]] = {
    "worst first": lambda row: _gain(row) or 0,
    "best first": lambda row: -(_gain(row) or 0),
    "lowest score first": lambda row: row.candidate.mean_score or 0,
    "dearest first": lambda row: -(row.candidate.mean_usd or 0),
    "slowest first": lambda row: -(row.candidate.mean_seconds or 0),
    "as given": lambda row: 0,
}
_TRAITS = {
    "worse": ("▼ worse", "bad"),
    "flaky": ("~ flaky", "warn"),
    "always fails": ("never passes", "muted"),
}
_REMARK = len("IMPROVEMENT") + 1
_INTERVAL = len("−0.00 to +0.00")


class Columns(NamedTuple):
    name: int
    bar: int
    remark: int
    measures: list[Measure]


class ComparisonPane(TaskSheet):
    TITLE = "Comparison"
    BINDINGS = [
        Binding("o", "order", "Order", tooltip="Sort the tasks another way"),
        Binding(
            "right,l", "measures(1)", "More columns", tooltip="Show the next columns: cost, rounds, time"
        ),
        Binding("left,h", "measures(-1)", "Earlier columns", show=False, tooltip="Show the earlier columns"),
    ]

    def __init__(self, title: str = "") -> None:
        super().__init__(title, id="comparison")
        self._order = next(iter(_ORDERS))
        self._page = 0  # 0 has the drawn difference; each later one starts at a further measure

    def ordered(self, tasks: list[int]) -> list[int]:
        rows, key = self.report.tasks if self.report else [], _ORDERS[self._order]
        if self._order == "as given":
            return tasks
        return sorted(tasks, key=lambda task: (_gain(rows[task]) is None, key(rows[task])))

    def summary(self) -> str:
        return super().summary() or f"baseline → candidate, {self._order}"

    def heading(self, width: int) -> list[Text]:
        if self.report is None:
            return []
        columns = self._columns(width)
        titles = [fit("", columns.name), _title(_SCORE), fit("diff", 5, right=True)]
        if columns.bar:
            titles += [
                safe(f"{'−1':<{columns.bar // 2}}0{'+1':>{columns.bar // 2}}"),
                fit("", columns.remark),
            ]
        line = Text("  ").join([*titles, *map(_title, columns.measures)])
        line.stylize("muted")
        lines = [line, *(self._set_line(row, columns) for row in self.report.sets)]
        if self.size.height > 10:
            lines += [*self._per_run(columns, width), safe("─" * width, "faint")]
        return lines

    def _per_run(self, columns: Columns, width: int) -> list[Text]:
        assert self.report
        before, after = self.report.sets[0].baseline, self.report.sets[0].candidate
        if not before.runs:
            return []
        changes = [
            Text.assemble(
                (f"{each.heading} {each.text(before)}", "muted"), (" → ", "faint"), each.text(after)
            )
            for each in _MEASURES[1:4]
            if each.text(before) != "-" or each.text(after) != "-"
        ]
        while joined(changes).cell_len > width - columns.name - 2:
            changes.pop()
            if not changes:
                return []
        return [fit("per tuning run", columns.name, "bold") + "  " + joined(changes)]

    def draw(self, item: int, width: int) -> list[Text]:
        assert self.report
        columns, row = self._columns(width), self.report.tasks[self.tasks[item]]
        gain = _gain(row)
        bar = Text() if gain is None else difference_bar(gain, columns.bar or 1, 1)
        traits = Text(" ").join(safe(*_TRAITS[trait]) for trait in _TRAITS if trait in row.traits)
        name = self.task_name(self.tasks[item], columns.name)
        if "worse" in row.traits:
            name.stylize("bad", 2)
        return [_line(name, row, gain, bar, traits, columns)]

    def action_order(self) -> None:
        orders = list(_ORDERS)
        self._order = orders[(orders.index(self._order) + 1) % len(orders)]
        self.arrange_tasks()
        self.action_top()

    def action_measures(self, step: int) -> None:
        width = self.size.width - 3
        shown = self._columns(width).measures
        if step < 0:
            self._page = 0 if self._page <= 1 else 1
        elif _MEASURES[-1] in shown:
            self._page = 0
        else:
            self._page = self._page + len(shown) if self._page else 1
        self.changed()

    def _set_line(self, row: SetRow, columns: Columns) -> Text:
        name = fit(f"all {SET_NAMES[row.set].lower()}", columns.name, "bold")
        if (difference := row.difference) is None:
            return name + safe("  not run" + ("" if self.report and self.report.verdict else " yet"), "muted")
        remark = safe(shown_label(row), LABEL_TONES[difference.label])
        if columns.remark > _REMARK + _INTERVAL:
            remark = fit(remark, _REMARK) + safe(
                f" {signed(difference.low)} to {signed(difference.high)}", "muted"
            )
        return _line(
            name, row, difference.mean, interval_line(difference, columns.bar or 1, 1), remark, columns
        )

    def _columns(self, width: int) -> Columns:
        name = self.name_width(max(14, width // 4))
        room = width - name - (2 + _span(_SCORE)) - 7
        bar = remark = 0
        if not self._page:
            remark = _REMARK + 1 + _INTERVAL if room >= 42 else len("▼ worse ~ flaky")
            bar = max(5, min(21 if room > 80 else 15, room - remark - 4)) - 1 | 1
            room -= bar + remark + 4
        measures = []
        for measure in _MEASURES[max(0, self._page - 1) :]:
            if room < _span(measure) + 2:
                break
            room -= _span(measure) + 2
            measures.append(measure)
        return Columns(max(name, self.name_width(name + room)), bar, remark, measures)


def _span(measure: Measure) -> int:
    return 2 * measure.width + 3


def _title(measure: Measure) -> Text:
    return Text(measure.heading.center(_span(measure)))


def _both(measure: Measure, row: SetRow | TaskRow) -> Text:
    if not (row.baseline.runs and row.candidate.runs):
        return safe("–".center(_span(measure)), "faint")
    before, after = measure.text(row.baseline), measure.text(row.candidate)
    return Text.assemble(
        fit(before, measure.width, "muted", right=True), (" → ", "faint"), fit(after, measure.width)
    )


def _line(
    name: Text, row: SetRow | TaskRow, gain: float | None, bar: Text, remark: Text, columns: Columns
) -> Text:
    tone = "muted" if not round(gain or 0, 2) else "good" if (gain or 0) > 0 else "bad"
    cells = [name, _both(_SCORE, row), fit("" if gain is None else signed(gain), 5, tone, right=True)]
    if columns.bar:
        cells += [fit(bar, columns.bar), fit(remark, columns.remark)]
    return Text("  ").join([*cells, *(_both(measure, row) for measure in columns.measures)])
