"""The signs and words for verdicts and runs. Each has its own shape, so none depends on colour."""

from __future__ import annotations

from rich.text import Text

from climbtui.records.summary import State
from climbtui.report.model import Headline, RunCell
from climbtui.tui.widgets.typeset import safe

RUN_MARKS: dict[State, tuple[str, str, str]] = {
    "pass": ("✓", "good", "passed"),
    "fail": ("✗", "bad", "failed"),
    "running": ("●", "accent", "running"),
    "waiting": ("◔", "warn", "waits on a rate limit"),
    "paused": ("?", "warn", "paused"),
    "error": ("!", "warn", "could not run"),
    "cancelled": ("·", "muted", "cancelled"),
}
PARTIAL_SCORES = "▂▃▄▅▆▇"

_VERDICTS = {
    None: ("●", "accent", "running"),
    "keep": ("✓", "good", "keep"),
    "discard": ("✗", "bad", "discard"),
    "refused": ("⊘", "bad", "refused"),
    "inconclusive": ("≈", "warn", "inconclusive"),
    "unfinished": ("…", "warn", "unfinished"),
}


def run_mark(cell: RunCell) -> tuple[str, str]:
    """A sign and its style. A run that ended shows its score, which is what the verdict reads."""
    if cell.state not in ("pass", "fail") or cell.score is None:
        return RUN_MARKS[cell.state][:2]
    if 0 < cell.score < 1:
        sign, style = PARTIAL_SCORES[int(cell.score * len(PARTIAL_SCORES))], "string"
    else:
        sign, style, _ = RUN_MARKS["pass" if cell.score else "fail"]
    return sign, style if cell.judged else "muted"


def badge(words: str, tone: str) -> Text:
    return safe(f" {words.upper()} ", f"{tone}.badge")


def verdict_badge(climb: Headline) -> Text:
    _, tone, word = _VERDICTS[climb.verdict]
    return badge(word, tone)


def standing(climb: Headline) -> Text:
    """Where a climb stands, in a word or two."""
    if climb.answerable:
        return safe("? keep, pending" if climb.verdict == "keep" else "? has a question", "warn")
    if climb.outcome == "committed":
        return safe("✓ committed", "good")
    if climb.outcome == "rejected":
        return safe("✗ rejected", "muted")
    sign, tone, word = _VERDICTS[climb.verdict]
    return safe(f"{sign} {word}", "muted" if climb.verdict == "discard" else tone)


def signed(value: float) -> str:
    return f"{value:+.2f}".replace("-", "−") if round(value, 2) else "0.00"


def score(value: float | None) -> str:
    return "–" if value is None else f"{value:.2f}"


def set_scores(climb: Headline | None, place: int) -> Text:
    """The tuning set's, at 0, or the held-out set's, before and after."""
    if climb is None or place >= len(climb.sets) or not (row := climb.sets[place]).candidate.runs:
        return safe("–", "faint")
    return Text.assemble(
        (score(row.baseline.mean_score), "muted"), (" → ", "faint"), score(row.candidate.mean_score)
    )
