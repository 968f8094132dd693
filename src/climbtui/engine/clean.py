"""Frees disk, and keeps every climb that still waits for something."""

from __future__ import annotations

import time
from contextlib import suppress
from dataclasses import dataclass

from climbtui.base.errors import ClimbError
from climbtui.base.files import remove
from climbtui.repo.area import sweep_areas
from climbtui.report.stored import read_headline
from climbtui.store.climbs import Store, StoredClimb

_DAY = 86_400


@dataclass(frozen=True)
class Cleaned:
    removed: list[str]  # ids
    kept: int
    size: int  # bytes of the removed climbs
    areas: int  # of stale checkouts


def clean(store: Store, older_than_days: float, *, dry_run: bool = False) -> Cleaned:
    climbs = store.climbs()
    done = [climb for climb in climbs if _is_done(climb, time.time() - older_than_days * _DAY)]
    size = sum(
        file.lstat().st_size for climb in done for file in climb.folder.rglob("*") if not file.is_dir()
    )
    if not dry_run:
        for climb in [*done, *(draft for draft in store.drafts() if not draft.is_live())]:
            # Unlisted first, so that a kill leaves no half a climb.
            remove(climb.folder.rename(climb.folder.with_name(f"draft.{climb.id}")))
    return Cleaned(
        [climb.id for climb in done], len(climbs) - len(done), size, 0 if dry_run else sweep_areas()
    )


def _is_done(climb: StoredClimb, before: float) -> bool:
    with suppress(ClimbError):  # a damaged climb may still hold paid runs
        headline = read_headline(climb)
        waiting = headline.verdict is None or headline.answerable or headline.resumable
        return not waiting and headline.created <= before and not climb.is_live()
    return False
