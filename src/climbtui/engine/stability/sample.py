"""What a source of runs gives, and tells while it works."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from climbtui.base.errors import ClimbError
from climbtui.engine.stability.chain import Chain
from climbtui.report.stability import Progress, Source, Suite, figure
from climbtui.store.learnings import StoredRun
from climbtui.verdict.stability import total_of

OnProgress = Callable[[Progress], None]


@dataclass(frozen=True)
class Sample:
    source: Source
    chain: Chain
    runs: list[StoredRun]  # with their findings, and whatever else the source knows of them
    suite: Suite | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def totals(self) -> list[float]:
        return [total_of(run.findings or {}) for run in self.runs]


class Unfinished(ClimbError):
    """A sample that lacks a run is never judged: those that are missing may be the bad ones."""

    def __init__(self, cause: str, totals: Sequence[float] = (), records: object = None) -> None:
        parts = [f"{cause.rstrip('.')}.", "Nothing was compared, and the baseline is as it was."]
        parts += [f"Totals so far: {', '.join(map(figure, totals))}."] if totals else []
        super().__init__(" ".join([*parts, *([f"Records: {records}"] if records else [])]))


class Interrupted(Unfinished):
    exit_status = 130


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
