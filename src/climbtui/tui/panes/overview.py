"""What the desk says beside its list: the chosen climb, the plots, and what to do first."""

from __future__ import annotations

import time
from pathlib import Path
from typing import TYPE_CHECKING

from climbtui.base.errors import ClimbError
from climbtui.report.figures import difference_line
from climbtui.tui.panes.climbs import Listed
from climbtui.tui.panes.marks import verdict_badge
from climbtui.tui.panes.plot import Level, Plot, Point
from climbtui.tui.widgets.document import Paragraph, paragraphs
from climbtui.tui.widgets.typeset import fit, joined, prose

if TYPE_CHECKING:
    from climbtui.store.learnings import History


def details(row: Listed | None) -> list[Paragraph]:
    if row is None:
        return []
    if (head := row.headline) is None:
        return paragraphs(row.error, "bad")
    return [
        Paragraph(verdict_badge(head) + " " + prose(head.reason)),
        Paragraph(),
        Paragraph(head.title, "bold"),
        Paragraph(
            joined([head.workflow, head.id, f"commit {head.commit[:8]}" if head.commit else ""], "muted")
        ),
        *(Paragraph(difference_line(each), "muted") for each in head.sets if each.difference),
        *(paragraphs(head.commit_error, "bad") if head.commit_error else []),
    ]


def show_kept(plot: Plot, rows: list[Listed]) -> None:
    committed = [row.headline for row in rows if row.headline and row.headline.outcome == "committed"]
    points = []
    for head in sorted(committed, key=lambda head: head.created):
        day, tuning = time.strftime("%b %d", time.localtime(head.created)), head.sets[0]
        points.append(Point(tuning.candidate.mean_score or 0, day, tuning.baseline.mean_score))
    plot.show(points, "tuning score: ○ before, ● after", "No change is committed yet.")


def show_stability(plot: Plot, history: History | ClimbError) -> None:
    if isinstance(history, ClimbError):
        plot.show([], "", str(history))
        return
    base = history.baseline
    level = Level(base.mean_total, base.stdev_total or 0) if base else None
    points = [Point(run.total, run.date[:10], tone="accent") for run in history.runs]
    against = f"baseline ─ {level.mean:.2f} ± {level.spread:.2f}" if level else "no baseline"
    legend = ", ".join(filter(None, [history.stability, history.verdict, against]))
    plot.show(points, legend, "Run `climbtui stability` to measure noise and drift.", level)


def first_steps(config: Path | None) -> list[Paragraph]:
    def step(key: str, meaning: str) -> Paragraph:
        return Paragraph(meaning, lead=fit("", 2) + fit(key, 16, "key"))

    demo = step("climbtui demo", "A whole climb on a stand-in model. It needs no key.")
    if config is None:
        title = "There is no climb.yaml in this folder or above."
        steps = [step("climbtui init", "Write one, with tasks that run as written."), demo]
        lead_in = "Press q, then run one of these:"
    else:
        title = "No climbs yet."
        steps = [step("n", "Start one from your edits, a branch or a diff file."), demo]
        lead_in = "Edit your workflow's prompt, model or settings, then:"
    what = "A climb runs the committed and the changed version side by side, and keeps the change if it wins."
    gap = Paragraph()
    return [
        gap,
        Paragraph(title, "bold"),
        gap,
        Paragraph(what, "muted"),
        gap,
        Paragraph(lead_in),
        gap,
        *steps,
    ]
