"""One run's record: how it ended and why, its output, its steps, and what it did to the files."""

from __future__ import annotations

from collections.abc import Iterator

from rich.text import Text

from climbtui.base.text import clip, counted
from climbtui.records.events import Event
from climbtui.records.lines import Record
from climbtui.records.summary import RunSummary
from climbtui.report.figures import duration, money
from climbtui.tui.panes.marks import RUN_MARKS, badge
from climbtui.tui.panes.story import quoted, story
from climbtui.tui.widgets.document import Paragraph, paragraphs
from climbtui.tui.widgets.typeset import joined, safe

_CAUSES = {"crash": "crashed", "signal": "was killed", "timeout": "timed out"}
_PATCH_STYLES = {"+": "good", "-": "bad", "@": "muted", "d": "bold"}


def record_content(record: Record, *, live: bool = False, folded: bool = False) -> list[Paragraph]:
    """Unless the run is `live`, a record with no end was cut short. `folded` shortens long prompts."""
    last = {event["kind"]: event for event in record.events}
    work = last.get("run:output", {})
    return [
        *_ending(RunSummary(record.events), live),
        *(Paragraph(line, "warn", safe("! ", "warn")) for line in record.broken),
        *_section("Output", quoted(work.get("output")) or ([Paragraph("  none", "muted")] if work else [])),
        *_section("Standard error", quoted(work.get("stderr"))),
        *_section("Steps", list(story(record.events, folded))),
        *_section("Files", list(_files(last.get("run:files", {})))),
    ]


def _ending(run: RunSummary, live: bool) -> Iterator[Paragraph]:
    _, tone, words = RUN_MARKS[run.state]
    if run.state in ("running", "waiting") and not live:
        tone, words = "muted", "no end recorded"
    facts: list[Text | str] = [
        safe("" if run.score is None else f"score {run.score:.2f}", "bold"),
        _CAUSES.get(run.cause or "", ""),
        "" if run.facts().goal_met else "goal not met",
        counted(run.rounds, "round") if run.rounds > 1 else "",
        money(run.usd, run.priced_calls, run.unknown_cost_calls) if run.priced_calls else "",
        "cost unknown" if run.unknown_cost_calls and not run.priced_calls else "",
        duration(run.duration_ms / 1000) if run.duration_ms else "",
    ]
    yield Paragraph(badge(words, tone) + " " + joined(facts, "muted"))
    if run.message:
        yield from paragraphs(clip(run.message, 20_000), "" if run.state == "pass" else tone)


def _section(title: str, content: list[Paragraph]) -> list[Paragraph]:
    return [Paragraph(), Paragraph(title, "key"), *content] if content else []


def _files(event: Event) -> Iterator[Paragraph]:
    for name, tone in (("added", "good"), ("changed", "warn"), ("deleted", "bad")):
        paths = event.get(name)
        for path in paths if isinstance(paths, list) else []:
            yield Paragraph(str(path), lead=safe(f"  {name:<8}", tone))
    if patch := event.get("patch"):
        yield Paragraph()
        for line in str(patch).rstrip("\n").split("\n"):
            yield Paragraph(line, _PATCH_STYLES.get(line[:1], ""), "  ")
