"""What a person asks for when they start or resume a climb."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class ChangeSource:
    """At most one of these. With none, the change is the uncommitted edits to tracked files."""

    diff: bytes | None = None
    diff_name: str = "the diff"
    from_rev: str | None = None
    base_rev: str | None = None
    only: tuple[Path, ...] = ()  # narrows the uncommitted edits


@dataclass(frozen=True)
class Overrides:
    """Options that win over climb.yaml."""

    mode: str | None = None
    jobs: int | None = None
    max_runs: int | None = None
    max_usd: float | None = None
    cluster: str | None = None


@dataclass(frozen=True)
class Callbacks:
    """Python functions in place of `run:` and `score:`. A climb does not store them."""

    load: Callable[[Path, dict[str, Any]], Any] | None = None
    score: Callable[[dict[str, Any]], float] | None = None

    @property
    def names(self) -> list[str]:
        return [name for name, function in vars(self).items() if function]


@dataclass(frozen=True)
class ClimbRequest:
    config: Path | None  # climb.yaml; None when `keys` says it all
    change: ChangeSource = ChangeSource()
    overrides: Overrides = Overrides()
    dry_run: bool = False
    keys: Mapping[str, Any] = field(default_factory=dict)  # climb.yaml's keys, given from Python
    folder: Path | None = None  # what paths are relative to when there is no climb.yaml
    callbacks: Callbacks = Callbacks()
