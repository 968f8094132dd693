"""Frees disk, and keeps everything that still waits for something."""

from __future__ import annotations

import time
from contextlib import suppress
from dataclasses import dataclass

from climbtui.base.errors import ClimbError
from climbtui.base.files import remove
from climbtui.repo.area import sweep_areas
from climbtui.report.improve import read_loop_report
from climbtui.report.stored import read_headline
from climbtui.store.climbs import Store, StoredClimb
from climbtui.store.improve import StoredLoop, loop_of, loops_in

_DAY = 86_400
_HOUR = 3_600  # for which sweeps stay, so that a `stability` that has just begun loses nothing


@dataclass(frozen=True)
class Cleaned:
    climbs: int
    kept: int
    size: int  # bytes
    areas: int  # of stale checkouts


def clean(store: Store, older_than_days: float, *, dry_run: bool = False) -> Cleaned:
    before, climbs = time.time() - older_than_days * _DAY, store.climbs()
    loops = [loop for loop in loops_in(store) if _has_ended(loop, before)]
    # A loop that can go on reads what it has spent and tried from its climbs.
    done = [climb for climb in climbs if _is_done(climb, before) and loop_of(climb) in (None, *loops)]
    settled = min(before, time.time() - _HOUR)
    sweeps = [StoredClimb(each) for each in store.sweeps.glob("*") if each.stat().st_mtime < settled]
    going = [each for each in (*loops, *done, *sweeps, *store.drafts()) if not each.is_live()]
    size = sum(file.lstat().st_size for each in going for file in each.folder.rglob("*") if not file.is_dir())
    for each in () if dry_run else going:
        # Unlisted first, so that a kill leaves no half a climb.
        remove(each.folder.rename(each.folder.with_name(f"draft.{each.id}")))
    return Cleaned(len(done), len(climbs) - len(done), size, 0 if dry_run else sweep_areas())


def _is_done(climb: StoredClimb, before: float) -> bool:
    with suppress(ClimbError):  # a damaged climb may still hold paid runs
        headline = read_headline(climb)
        waiting = headline.verdict is None or headline.answerable or headline.resumable
        return not waiting and headline.created <= before and not climb.is_live()
    return False


def _has_ended(loop: StoredLoop, before: float) -> bool:
    with suppress(ClimbError):
        report = read_loop_report(loop)
        waiting = any(proposal.waits or proposal.fate == "queued" for proposal in report.proposals)
        over = report.ending in ("rounds", "patience", "solved") and not loop.is_live()
        return over and not waiting and loop.manifest().created <= before
    return False
