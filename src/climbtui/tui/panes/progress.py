"""How far a climb has come: runs, spend, time and the evidence."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from math import ceil

from rich.text import Text

from climbtui.base.text import counted, one_line
from climbtui.report.figures import SET_NAMES, dollars, duration, money
from climbtui.report.model import Report, RunCell
from climbtui.tui.panes.gauges import lean_line, meter
from climbtui.tui.panes.marks import RUN_MARKS
from climbtui.tui.widgets.typeset import joined, safe


def progress_lines(report: Report, width: int) -> list[Text]:
    if width < 84:
        return [joined([_runs(report), _spend(report), _time(report)]), _evidence(report, width)]
    _, most = report.forecast.runs
    done = 1 if report.verdict not in (None, "unfinished") else report.runs / max(most, report.runs + 2)
    spent = max(report.usd / (report.max_usd or 1), report.runs_started / (report.max_runs or float("inf")))
    return [
        _labelled("progress", meter(done, 33), joined([_runs(report), _time(report)])),
        _labelled(
            "budget", meter(spent, 33, "warn" if spent > 0.8 else "accent"), _spend(report, limits=True)
        ),
        _evidence(report, 33),
    ]


def activity(report: Report) -> Text:
    """What the runs under way are doing."""
    running = sum(cell.state == "running" for cell in report.cells)
    waiting = sum(cell.state == "waiting" for cell in report.cells)
    doing = steps_under_way(report.cells)
    limited = f"{RUN_MARKS['waiting'][0]} {counted(waiting, 'run')} waiting on a rate limit"
    under_way = f"{counted(running, 'run')} under way{doing and ': '}{doing}"
    return joined([safe(limited if waiting else "", "warn"), under_way if running else ""])


def steps_under_way(cells: Iterable[RunCell]) -> str:
    steps = Counter(one_line(cell.detail, 24) for cell in cells if cell.state == "running" and cell.detail)
    return ", ".join(step if count == 1 else f"{step} ×{count}" for step, count in sorted(steps.items()))


def seconds_left(report: Report) -> float | None:
    """Until the likely most runs, at the pace so far. None once the climb has outrun its forecast."""
    to_come = report.forecast.runs[1] - report.runs
    ended = sum(cell.score is not None for cell in report.cells)
    return to_come * report.seconds / ended if to_come > 0 and ended else None


def _labelled(label: str, gauge: Text, words: Text) -> Text:
    return Text.assemble((f"{label:<10}", "muted"), gauge, "  ", words)


def _runs(report: Report) -> str:
    fewest, most = report.forecast.runs
    if report.verdict or report.runs >= most:
        return f"{counted(report.runs, 'run')} judged"
    return (
        f"{report.runs:,} of {most:,} runs" if fewest == most else f"{report.runs:,} of up to {most:,} runs"
    )


def _spend(report: Report, *, limits: bool = False) -> Text:
    runs = f"{report.runs_started:,} of {report.max_runs:,} runs started" if report.max_runs else ""
    if not report.priced_calls:
        cost = "cost unknown" if report.unknown_cost_calls else "no cost recorded"
        return joined([runs if limits else "", cost])
    spent = money(report.usd, report.priced_calls, report.unknown_cost_calls)
    return joined([f"{spent} of {dollars(report.max_usd)}", runs if limits else ""])


def _time(report: Report) -> str:
    left = None if report.verdict else seconds_left(report)
    if left is None:
        return duration(report.seconds)
    return f"up to {duration(left) if left > 59 else f'{ceil(left)}s'} left"


def _evidence(report: Report, width: int) -> Text:
    if report.verdict == "refused":
        return Text.assemble(("evidence  ", "muted"), "No score can keep a change that is refused.")
    last = report.stage == report.sets[-1].set if report.sets else True
    goal = "keep" if last else "held out"
    stage = f"on the {SET_NAMES[report.stage].lower().replace(' ', '-')} tasks"
    room = min(width, 39) - len("discard  ") - len(goal)
    gauge = Text.assemble(("discard ", "muted"), lean_line(report.lean, room - 1 | 1), (f" {goal}", "muted"))
    gauge.pad_right(max(0, min(width, 39) - gauge.cell_len))
    return _labelled("evidence", gauge, safe(stage))
