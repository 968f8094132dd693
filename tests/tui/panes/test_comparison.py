from msgspec.structs import replace

from climbtui.report.model import RunCell, Stats, TaskRow
from climbtui.report.stored import read_report, save_report
from tests.tui.person import QUICK, SMALL, measured, reviewing


def stats(score, usd=0.01):
    return Stats(40, score, score, 1.0, usd, 40, 0, 2.0)


def with_300_tasks(project):
    """A real climb whose stored report is then made large, as running it would take a minute."""
    climb = measured(project.versions(**QUICK))
    rows = [TaskRow(f"ticket {n} " + "words " * 30, "tuning", stats(0.5), stats(0.6)) for n in range(300)]
    rows[217] = replace(rows[217], candidate=stats(0.1), traits=["worse"])
    rows[140] = replace(rows[140], candidate=stats(0.6, usd=3), traits=["flaky"])
    cells = [
        RunCell(250, attempt, version, "pass", float(attempt != 5), True, f"try {attempt}", "")
        for attempt in range(1, 41)
        for version in ("baseline", "candidate")
    ]
    save_report(climb, replace(read_report(climb), tasks=rows, cells=cells))
    return climb


async def test_300_tasks_are_sorted_filtered_and_searched_at_80_columns(project):
    async with reviewing(with_300_tasks(project), SMALL) as person:
        await person.sees("300 tasks, latest first", "▌  ticket 250", "…✗✓✓", "#5 try 5")
        await person.press("3")
        await person.sees("worst first", "▌  ticket 217")
        assert "0.50 → 0.10  −0.40" in person.line_with("ticket 217")
        assert "▼ worse" in person.line_with("ticket 217")
        await person.press("o", "o", "o", "right")
        await person.sees("dearest first", "▌  ticket 140", "$0.0100 → $3.00")
        await person.press("right")
        await person.sees("rounds", "2.0s → 2.0s")
        await person.press("slash")
        await person.enters("ticket 299")
        await person.sees("▌  ticket 299")
        await person.press("f")
        await person.sees("2 of 300 tasks", "ticket 140", "ticket 217")
