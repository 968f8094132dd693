"""The figures and sentences that every display of a report shares."""

from __future__ import annotations

from typing import TypeVar

from climbtui.base.text import counted
from climbtui.report.model import Forecast, Headline, Kept, Report, SetRow, Stats
from climbtui.verdict.findings import Missing

Labelled = TypeVar("Labelled", Missing, Kept)

STATS_HEADINGS = ["Runs", "Pass", "Score", "Rounds", "Cost", "No cost", "Time"]
SET_NAMES = {"tuning": "Tuning", "held_out": "Held out"}


def dollars(usd: float) -> str:
    if 0 < usd < 0.0001:
        return "<$0.0001"
    return f"${usd:,.4f}" if 0 < usd < 0.1 else f"${usd:,.2f}"


def money(usd: float, priced_calls: int, unknown_calls: int) -> str:
    """A cost that is not known is never shown as $0, and one known in part ends in `+`."""
    if not priced_calls:
        return "unknown" if unknown_calls else "-"
    return dollars(usd) + ("+" if unknown_calls else "")


def duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.2f}s" if seconds < 1 else f"{seconds:.1f}s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}m{rest:02}s" if minutes < 60 else f"{minutes // 60}h{minutes % 60:02}m"


def stats_cells(stats: Stats) -> list[str]:
    if not stats.runs:
        return ["0", *"-" * 6]
    return [
        str(stats.runs),
        f"{stats.pass_rate:.0%}",
        f"{stats.mean_score:.2f}",
        f"{stats.mean_rounds:.1f}",
        money(stats.mean_usd or 0, stats.priced_calls, stats.unknown_cost_calls),
        str(stats.unknown_cost_calls),
        duration(stats.mean_seconds or 0),
    ]


def score_change(row: SetRow) -> str:
    if not row.baseline.runs:
        return "-"
    return f"{row.baseline.mean_score:.2f} to {row.candidate.mean_score:.2f}"


def difference_line(row: SetRow) -> str:
    if (found := row.difference) is None or not row.baseline.runs:
        return f"{SET_NAMES[row.set]}: not run"
    interval = f"interval {found.low:+.2f} to {found.high:+.2f}"
    change = f"{score_change(row)}, {found.mean:+.2f} ({interval})"
    return f"{SET_NAMES[row.set]}: {change} {shown_label(row)}".rstrip()


def shown_label(row: SetRow) -> str:
    """Held-out pairs stop once a loss is ruled out, which is seldom enough of them to prove a gain."""
    if (found := row.difference) is None:
        return ""
    return "" if row.set == "held_out" and found.label == "NOISE" and found.mean > 0 else found.label


def once_each(protections: list[Labelled]) -> list[Labelled]:
    """A plain check has two labels, `N (command)` and `N requires (command)`. A reader needs one."""
    labels = {each.label for each in protections}
    twins = ((each, each.label.replace(" requires (", " (", 1)) for each in protections)
    return [each for each, twin in twins if twin == each.label or twin not in labels]


def verdict_line(report: Headline) -> str:
    return f"{report.verdict.upper()}: {report.reason}" if report.verdict else f"RUNNING: {report.reason}"


def outcome_line(report: Headline) -> str:
    """What became of the change, and what to type next."""
    if report.outcome == "committed":
        return f"Committed as {(report.commit or '')[:10]}."
    if report.outcome == "rejected":
        note = report.answer_note if isinstance(report, Report) else ""
        return f"Rejected: {note}" if note else "Rejected. Nothing was applied."
    if report.commit_error:
        return f"Not committed. {report.commit_error}"
    if report.answerable:
        answer = f"`climbtui approve {report.id}` or `climbtui reject {report.id}`"
        return (
            f"The workflow asks: {report.question} Answer with {answer}."
            if report.question
            else f"Waiting for a person: {answer}."
        )
    if report.resumable:
        return f"Nothing was applied. `climbtui resume {report.id}` goes on."
    return "Measured only. Nothing was applied." if report.measure_only else "Nothing was applied."


def spent_line(report: Headline) -> str:
    runs = f"{counted(report.runs_started, 'run')} ({report.runs:,} judged) in {duration(report.seconds)}"
    unknown = f"{counted(report.unknown_cost_calls, 'call')} with no cost figure"
    if not report.priced_calls:
        return f"Spent {runs}; cost unknown" + (f": {unknown}." if report.unknown_cost_calls else ".")
    return f"Spent {dollars(report.usd)} on {runs}" + (
        f", and {unknown}." if report.unknown_cost_calls else "."
    )


def forecast_line(forecast: Forecast) -> str:
    def span(low: str, high: str) -> str:
        return low if low == high else f"{low} to {high}"

    parts = [f"{span(*map(str, forecast.runs))} runs"]
    if forecast.usd:
        parts.append(span(*map(dollars, forecast.usd)))
    if forecast.seconds:
        parts.append(span(*map(duration, forecast.seconds)))
    return f"Likely: {', '.join(parts)}."
