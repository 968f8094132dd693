"""The report as Markdown, for a pull request or a CI summary."""

from __future__ import annotations

import re

from climbtui.base.text import visible
from climbtui.report import figures
from climbtui.report.model import Report
from climbtui.report.text import comparison_rows, sections, shown_tasks

_FOLDED_FROM = 12  # tasks
_SHOWN_TASKS = 200  # a pull request's comment holds 65,536 characters


def format_markdown(report: Report) -> str:
    heading, *rows = comparison_rows(report)
    count = len(shown_tasks(report))
    tasks, totals = rows[: 2 * count], rows[2 * count :]
    lines = [f"## climbtui: {report.verdict or 'running'}", "", _escaped(report.reason), ""]
    lines += [*(f"- {_escaped(figures.difference_line(row))}" for row in report.sets), ""]
    if len(report.tasks) < _FOLDED_FROM:
        lines += _table(heading, rows)
    else:
        which = "Each task that ran" if count <= _SHOWN_TASKS else f"The first {_SHOWN_TASKS} tasks"
        lines += [*_table(heading, totals), "", f"<details><summary>{which}</summary>", ""]
        lines += [*_table(heading, tasks[: 2 * _SHOWN_TASKS]), "", "</details>"]
    for title, items in sections(report):
        lines += ["", f"### {title}", "", *(f"- {_escaped(item)}" for item in items)]
    footer = f"Climb {report.id}: {report.title}. {figures.spent_line(report)} {figures.outcome_line(report)}"
    return "\n".join([*lines, "", _escaped(footer)])


def _table(heading: list[str], rows: list[list[str]]) -> list[str]:
    lines = [f"| {' | '.join(map(_escaped, row))} |" for row in (heading, *rows)]
    lines.insert(1, "|---|---|---|" + "--:|" * len(figures.STATS_HEADINGS))
    return lines


def _escaped(text: str) -> str:
    """Text that renders as itself: no tag, link, image, emphasis, formula or table cell comes of it."""
    text = re.sub(r"[\\`*_\[\]<>|~&$#@!]|:(?=//)|(?<=www)\.", r"\\\g<0>", visible(text).replace("\n", "\\n"))
    return re.sub(r"^(\d*)([-+.)])(?= )", r"\1\\\2", text)
