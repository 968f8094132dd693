"""The report as plain text, and as a commit's message."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from climbtui.base.text import counted, one_line, visible
from climbtui.report import figures
from climbtui.report.model import Report, SetRow, TaskRow
from climbtui.verdict.findings import Missing

_MANY_TASKS = 30  # past this, a commit's message holds the totals alone
_ABSOLUTE_PATH = re.compile(r"(?<![\w.:/~>-])/(?:[^\s/`]+/)+")


def format_report(report: Report, width: int | None = None) -> str:
    """If the table is wider than `width`, each task's name gets a line of its own."""
    lines = [f"Climb {report.id}: {report.title}", "", *_table(report, with_tasks=True, width=width), ""]
    if unrun := len(report.tasks) - len(shown_tasks(report)):
        lines.insert(-1, f"Not listed: {counted(unrun, 'task')} with no judged run.")
    lines += [*map(figures.difference_line, report.sets), "", figures.verdict_line(report)]
    for heading, items in sections(report):
        lines += ["", f"{heading}:", *(f"  - {item}" for item in items)]
    lines += ["", figures.spent_line(report), f"Records: {report.records}"]
    # Only the outcome may span lines, indented, so that no text can pose as a line of the report.
    first, *rest = figures.outcome_line(report).split("\n")
    lines += [first, *(f"    {line}" for line in rest)]
    return "\n".join(visible(line).replace("\n", "\\n").rstrip() for line in lines)


def commit_message(report: Report) -> str:
    name = one_line(posixpath.basename(report.workflow))
    subject = f"feat(workflow): improve {name}, tuning score {figures.score_change(report.sets[0])}"
    table = _table(report, with_tasks=len(report.tasks) <= _MANY_TASKS)
    differences = map(figures.difference_line, report.sets)
    lines = [subject, "", *table, "", *differences, "", report.reason, "", f"Climb: {report.id}"]
    return "".join(_ABSOLUTE_PATH.sub("…/", visible(line)).rstrip() + "\n" for line in lines)


def sections(report: Report) -> list[tuple[str, list[str]]]:
    """The lists that follow the verdict, leaving out the empty ones."""
    lists = [
        ("Missing", _missing_lines(report.missing)),
        ("A person must decide", report.needs_person),
        ("Notes", report.notes),
    ]
    return [(heading, items) for heading, items in lists if items]


def shown_tasks(report: Report) -> list[TaskRow]:
    """A large suite is sampled, and rows for the tasks that never ran would bury the rest."""
    return [row for row in report.tasks if row.candidate.runs or len(report.tasks) <= _MANY_TASKS]


def comparison_rows(report: Report, *, with_tasks: bool = True) -> Iterator[list[str]]:
    """The heading, a row for each task and version, then each set's totals."""
    yield ["Task", "Set", "Version", *figures.STATS_HEADINGS]
    rows: list[TaskRow | SetRow] = [*(shown_tasks(report) if with_tasks else []), *report.sets]
    for row in rows:
        name = one_line(_ABSOLUTE_PATH.sub("…/", row.task[:400]), 32) if isinstance(row, TaskRow) else "Total"
        yield [name, figures.SET_NAMES[row.set].lower(), "baseline", *figures.stats_cells(row.baseline)]
        yield ["", "", "candidate", *figures.stats_cells(row.candidate)]


def _missing_lines(missing: list[Missing]) -> list[str]:
    """One line for each protection, with the tasks that show its loss."""
    tasks: dict[tuple[str, str], list[Missing]] = {}
    for each in figures.once_each(missing):
        tasks.setdefault((each.kind, each.label), []).append(each)
    return [
        f"{first.kind} `{first.label}` on `{one_line(first.task, 40)}`"
        f"{f' and {len(rest)} more' if rest else ''}: "
        f"the baseline {first.baseline}; the candidate {first.candidate}"
        if first.task
        else f"{first.label} {first.baseline}"
        for first, *rest in tasks.values()
    ]


def _table(report: Report, *, with_tasks: bool, width: int | None = None) -> list[str]:
    from rich.cells import cell_len

    rows = list(comparison_rows(report, with_tasks=with_tasks))
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(index: int, cell: str) -> str:
        gap = " " * (widths[index] - cell_len(cell))
        return cell + gap if index < 3 else gap + cell

    if width is None or sum(widths) + 2 * (len(widths) - 1) <= width:
        return ["  ".join(padded(*cell) for cell in enumerate(row)) for row in rows]
    lines = []
    for number, row in enumerate(rows):
        lines += [f"{row[0]} ({row[1]})"] if number and row[1] else []
        lines.append("".join(f"  {padded(*cell)}" for cell in list(enumerate(row))[2:]))
    return lines
