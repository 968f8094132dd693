"""A climb from Python."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from climbtui.base.files import read_bytes
from climbtui.config.find import find_config
from climbtui.engine import answer
from climbtui.engine.begin import begin_climb
from climbtui.engine.climb import resume_climb, run_climb
from climbtui.engine.request import Callbacks, ChangeSource, ClimbRequest, Overrides
from climbtui.engine.watch import Controls, Observer
from climbtui.repo.diffs import DIFF_LIMIT
from climbtui.report.model import Report
from climbtui.report.text import format_report
from climbtui.runners.loaded import pack
from climbtui.store.climbs import Store, StoredClimb

StrPath = str | os.PathLike[str]
Load = Callable[[Path, dict[str, Any]], Any]
Score = Callable[[dict[str, Any]], float]


@dataclass(frozen=True)
class Request:
    """What a person needs in order to decide."""

    report: Report
    comparison: str
    diff: str
    reasons: list[str]


Approve = Callable[[Request], bool | None]


def climb(
    *,
    file: StrPath | None = None,
    change: StrPath | bytes | None = None,
    tasks: Mapping[str, Any] | None = None,
    load: Load | None = None,
    score: Score | str | Sequence[str] | Mapping[str, Any] | None = None,
    approve: Approve | None = None,
    config: StrPath | None = None,
    from_rev: str | None = None,
    base: str | None = None,
    only: Sequence[StrPath] = (),
    dry_run: bool = False,
    **keys: Any,
) -> Report:
    """Run one climb and return its report. Raises `BadInput` if nothing could run.

    With `file`, the workflow file, no climb.yaml is read unless `config` names one, and paths are relative
    to that file's folder. `change` is a diff or a diff file; without it, the uncommitted edits. Any other
    keyword, such as `mode`, `auto`, `runs` or `budget`, is the key of that name in climb.yaml.
    """
    path = Path(config).absolute() if config else None if file else find_config(Path.cwd())
    folder = path.parent if path else Path(file or "").absolute().parent
    keys |= {
        "workflow": file and os.path.relpath(file, folder),
        "tasks": tasks,
        "score": None if callable(score) else score,
    }
    source = ChangeSource(**_diff(change), from_rev=from_rev, base_rev=base, only=tuple(map(Path, only)))
    callbacks = Callbacks(load, score if callable(score) else None)
    given = {key: value for key, value in keys.items() if value is not None}
    if load:
        pack(load, folder)  # one that cannot be sent is bad input, before anything is stored
    stored = begin_climb(ClimbRequest(path, source, Overrides(), dry_run, given, folder, callbacks))
    return _asked(stored, run_climb(stored, Observer(), Controls(), callbacks), approve)


def resume(
    id: str,
    *,
    folder: StrPath | None = None,
    load: Load | None = None,
    score: Score | None = None,
    approve: Approve | None = None,
    jobs: int | None = None,
    max_runs: int | None = None,
    max_usd: float | None = None,
) -> Report:
    """Go on with an unfinished or inconclusive climb. `folder` is the one that holds `.climb`."""
    stored = Store.around(Path(folder or "").absolute()).find(id)
    overrides = Overrides(jobs=jobs, max_runs=max_runs, max_usd=max_usd)
    return _asked(
        stored, resume_climb(stored, Observer(), Controls(), overrides, Callbacks(load, score)), approve
    )


def _diff(change: StrPath | bytes | None) -> dict[str, Any]:
    if change is None or isinstance(change, bytes):
        return {"diff": change}
    if isinstance(change, str) and ("\n" in change or not change):
        return {"diff": change.encode()}
    return {"diff": read_bytes(Path(change), DIFF_LIMIT), "diff_name": os.fspath(change)}


def _asked(stored: StoredClimb, report: Report, approve: Approve | None) -> Report:
    if approve is None or report.verdict != "keep" or report.outcome != "pending":
        return report
    said = approve(Request(report, format_report(report), stored.diff(), report.needs_person))
    if said is None:
        return report
    if not isinstance(said, bool):  # "no" is true
        raise TypeError(f"`approve` must return True, False or None, not {said!r}. The question is pending.")
    return answer.approve(stored) if said else answer.reject(stored)
