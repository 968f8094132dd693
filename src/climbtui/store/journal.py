"""What happened to a climb, other than its runs."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct


class Started(Struct, frozen=True, tag="started"):
    """Measuring began or went on, on these terms."""

    mode: Literal["attended", "auto"]
    jobs: int
    max_usd: float
    max_runs: int | None
    max_unpriced_runs: int  # the limit in place of `max_runs`, on runs whose cost is not known
    cap_factor: int = 1
    cluster: str | None = None
    changed_since: list[str] = []  # yardstick files that differ on disk from the climb's copies


class Stopped(Struct, frozen=True, tag="stopped"):
    cause: Literal["decided", "failed", "budget", "interrupted", "error"]
    message: str
    seconds: float


class Replied(Struct, frozen=True, tag="replied"):
    """A person's answer to a workflow's own question."""

    gate: str
    question: str
    about: str | None  # a digest of the work that it was about; None for the whole climb
    yes: bool
    note: str = ""


class Rejected(Struct, frozen=True, tag="rejected"):
    note: str = ""


class Committed(Struct, frozen=True, tag="committed"):
    commit: str
    branch: str | None


class NotCommitted(Struct, frozen=True, tag="not_committed"):
    error: str


Entry = Started | Stopped | Replied | Rejected | Committed | NotCommitted
