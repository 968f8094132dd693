"""Reports on disk. They spare a reader the replay of the records, and keep a verdict as it was given."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from climbtui.report.model import Headline, Report
from climbtui.store import journal as entries
from climbtui.store.climbs import Damaged, StoredClimb


def save_report(climb: StoredClimb, report: Report) -> None:
    climb.write("report.json", report)
    climb.write("headline.json", msgspec.convert(report, Headline, from_attributes=True))


def forget_report(climb: StoredClimb) -> None:
    """Call before the journal changes: a kill then leaves no list showing what is no longer so."""
    (climb.folder / "headline.json").unlink(missing_ok=True)


def read_headline(climb: StoredClimb) -> Headline:
    with suppress(Damaged):
        headline = climb.read("headline.json", Headline)
        if headline.verdict or climb.is_live():
            return headline
    return read_report(climb)


def read_report(climb: StoredClimb, *, held: bool = False) -> Report:
    """`held` says that the caller holds the climb, so no one is measuring it."""
    live = not held and climb.is_live()
    with suppress(Damaged):
        report, journal = climb.read("report.json", Report), climb.journal()
        if live or (report.verdict and _has_stopped(journal)):
            return with_outcome(replace(report, records=str(climb.runs_folder)), journal)
    from climbtui.report.build import build_report
    from climbtui.store.state import ClimbState

    state = ClimbState(climb)
    state.close()
    return build_report(state, climb.journal(), 0.0 if live else None)


def _has_stopped(journal: Sequence[entries.Entry]) -> bool:
    """False after a kill, when the stored report may be that of an earlier sitting."""
    return not isinstance(
        next(e for e in reversed(journal) if not isinstance(e, entries.Replied)), entries.Started
    )


def with_outcome(report: Report, journal: Sequence[entries.Entry]) -> Report:
    """The report, with what has become of the change since it was measured."""
    if report.verdict is None:
        return report
    match journal[-1]:
        case entries.Committed(commit=commit, branch=branch):
            return replace(report, outcome="committed", commit=commit, branch=branch, commit_error=None)
        case entries.Rejected(note=note):
            return replace(report, outcome="rejected", answer_note=note, commit_error=None)
        case entries.NotCommitted(error=error):
            return replace(report, outcome="not_applied", commit_error=error)
        case entries.Replied() if report.paused:
            return replace(report, outcome="not_applied", question=None)
    pending = report.paused or (report.verdict == "keep" and not report.measure_only)
    return replace(report, outcome="pending") if pending else report
