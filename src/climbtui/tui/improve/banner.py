"""The lines at the head of a loop: what it works on, where it stands and what it has spent."""

from __future__ import annotations

from rich.text import Text

from climbtui.base.text import counted
from climbtui.report.figures import dollars, duration, money
from climbtui.report.improve import LoopReport
from climbtui.report.improve_text import result_line
from climbtui.tui.improve.following import LoopFollowing
from climbtui.tui.panes.banner import error_text, masthead
from climbtui.tui.panes.gauges import meter
from climbtui.tui.panes.marks import badge
from climbtui.tui.widgets.typeset import at_most, joined, prose, safe, wrap

_ENDINGS = {
    "waiting": ("waiting", "warn"),
    "budget": ("budget spent", "warn"),
    "interrupted": ("stopped", "warn"),
    "failed": ("unfinished", "bad"),
}


def loop_banner(following: LoopFollowing, width: int) -> list[Text]:
    report = following.report
    lead, words = _standing(following)
    return [
        masthead(f"Improve {report.workflow}", [f"{report.mode} mode", report.id], width),
        *at_most(wrap(words, width, lead + " "), 2, width, "v reads on"),
        _spending(report),
    ]


def _standing(following: LoopFollowing) -> tuple[Text, Text]:
    report, controls = following.report, following.own.controls
    if following.error:
        return badge("error", "bad"), safe(error_text(following.error))
    if following.answering:
        return badge("answering", "accent"), safe("Carrying out your answer…")
    if not following.running and report.ending:
        word, tone = _ENDINGS.get(report.ending, ("done", "good" if report.commits else "muted"))
        result = "" if report.ending in ("waiting", "failed") else f"{result_line(report)} "
        return badge(word, tone), prose(result + report.reason)
    if controls.stop.is_set():
        return badge("stopping", "warn"), safe("Ending the runs under way. Finished runs are kept.")
    if following.own.asked:
        return badge("question", "warn"), safe("A run waits for your answer. Press d to give it.")
    if controls.hold.is_set():
        return badge("paused", "warn"), safe("No new run or call starts until you press p.")
    doing = "Starting." if report.ending else report.reason
    return badge(f"round {max(1, len(report.rounds))} of {report.max_rounds}", "accent"), safe(doing)


def _spending(report: LoopReport) -> Text:
    spent = report.spent
    cost = money(spent.usd, spent.priced_calls, spent.unknown_cost_calls)
    used = max(spent.usd / report.max_usd, spent.runs / report.max_runs if report.max_runs else 0)
    parts = [
        f"{cost} of {dollars(report.max_usd)}" if spent.priced_calls else "cost unknown" * bool(spent.runs),
        f"{spent.runs:,} of {report.max_runs:,} runs" if report.max_runs else counted(spent.runs, "run"),
        f"{spent.shared_runs:,} saved by sharing" if spent.shared_runs else "",
        duration(report.seconds),
    ]
    return meter(used, 12) + " " + joined(parts, "muted")
