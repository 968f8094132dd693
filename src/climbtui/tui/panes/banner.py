"""The lines at the head of a climb: what it is, and where it stands."""

from __future__ import annotations

from rich.text import Text

from climbtui.base.errors import ClimbError
from climbtui.base.text import one_line
from climbtui.report.figures import outcome_line
from climbtui.report.model import Report
from climbtui.tui.following import Following
from climbtui.tui.panes.marks import badge, verdict_badge
from climbtui.tui.panes.progress import activity
from climbtui.tui.widgets.typeset import at_most, fit, joined, prose, safe, spread, wrap


def masthead(subject: str, details: list[str], width: int) -> Text:
    left = Text.assemble(("▲ ", "accent"), safe(one_line(subject, width), "bold"))
    right = joined((one_line(detail, 40) for detail in details), "muted")
    while len(details) > 1 and left.cell_len + right.cell_len + 2 > width:
        details = details[1:]
        right = joined((one_line(detail, 40) for detail in details), "muted")
    return spread(left, right, width)


def banner(following: Following, width: int, most: int) -> list[Text]:
    report = following.report
    details = [report.workflow, f"{report.mode} mode", report.id] if report else [following.climb.id]
    lines = [masthead(report.title if report else "climbtui", details, width)]
    for lead, words in _statements(following):
        lines += at_most(wrap(words, width, lead + " "), most, width, "v reads on")
    return lines


def error_text(error: Exception) -> str:
    return str(error) if isinstance(error, ClimbError) else f"{type(error).__name__}: {error}"


def _statements(following: Following) -> list[tuple[Text, Text]]:
    report = following.report
    if following.error:
        error = (badge("error", "bad"), safe(error_text(following.error)))
        return [error, *(_outcome(report, error[0].cell_len) if report and report.verdict else [])]
    if following.doing == "committing":
        return [(badge("committing", "accent"), safe("Running the repository's hooks…"))]
    if report is None:
        return [(badge("starting", "accent"), safe("Making checkouts…" if following.doing else "", "muted"))]
    if following.doing == "measuring" or report.verdict is None:
        return [_under_way(following, report)]
    verdict = (verdict_badge(report), prose(report.reason))
    return [verdict, *_outcome(report, verdict[0].cell_len)]


def _under_way(following: Following, report: Report) -> tuple[Text, Text]:
    if following.controls.stop.is_set() and following.doing:
        return badge("stopping", "warn"), safe("Ending the runs under way. Finished runs are kept.")
    if following.asked:
        return badge("question", "warn"), safe("A run waits for your answer. Press d to give it.")
    if following.controls.hold.is_set() and following.doing:
        return badge("paused", "warn"), joined(["No new run starts until you press p", activity(report)])
    elsewhere = "" if following.doing else "In another process"
    return badge("running", "accent"), joined([elsewhere, activity(report)])


def _outcome(report: Report, indent: int) -> list[tuple[Text, Text]]:
    if report.commit_error and report.answerable:
        sign, tone, words = "✗", "bad", f"Not committed: {report.commit_error}"
    elif report.answerable:
        sign, tone, words = "?", "warn", "It waits for your answer. Press d to decide."
    elif report.resumable:
        sign, tone, words = "→", "muted", "Press m to run more. No finished run is repeated."
    elif report.outcome == "committed":
        sign, tone, words = "✓", "good", outcome_line(report)
        words = f"{words.removesuffix('.')} on {report.branch}." if report.branch else words
    else:
        sign, tone, words = "→", "muted", outcome_line(report)
    return [(fit(sign, indent, tone, right=True), safe(words, tone))] if words else []
