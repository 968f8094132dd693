"""Takes the runs from an audit's result files."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from climbtui.base.errors import BadInput
from climbtui.base.files import read_bytes
from climbtui.base.text import counted, one_line
from climbtui.engine.stability.chain import Chain
from climbtui.engine.stability.inputs import INPUT_LIMIT, check_enough, decode, findings_of
from climbtui.engine.stability.sample import Sample, timestamp
from climbtui.store.learnings import StoredRun


def sample_history(files: Sequence[Path], chain: Chain, latest: int | None) -> Sample:
    """One file gives its `run_history`; several give a run each."""
    files = list({path.resolve(): path for path in files}.values())
    runs = [run for path in files for run in _runs_in(path, alone=len(files) == 1)]
    name = str(files[0]) if len(files) == 1 else "--history"
    check_enough(len(runs), f"{name} has")

    notes = []
    try:
        runs = sorted(runs, key=lambda run: datetime.fromisoformat(run.date or "").timestamp())
    except ValueError as error:  # 01/02/2026 could be either of two days
        if latest or len({run.chain_hash for run in runs}) > 1:
            raise BadInput(
                f"Cannot tell which runs of {name} are the latest. {error}. Write dates as 2026-01-31."
            ) from None
    ours = {replace(chain, pinned=pinned).hash for pinned in (True, chain.pinned)}
    same = [run for run in runs if run.chain_hash in ours]
    if not same:
        if chain.parts:
            notes.append("No run has the hash of the --hash files, so nothing shows that they ran on these.")
        newest = runs[-1].chain_hash
        same = [run for run in runs if run.chain_hash == newest]
        chain = chain.with_parts({"the runs' own chain_hash": newest} if newest else {})
    check_enough(len(same), f"Runs under different hashes are never pooled, and under its latest {name} has")
    if others := len(runs) - len(same):
        notes.append(f"Left out {counted(others, 'run')} under another chain hash.")
    return Sample("history", chain, same[-latest:] if latest else same, notes=notes)


def _runs_in(path: Path, *, alone: bool) -> list[StoredRun]:
    document = decode(read_bytes(path, INPUT_LIMIT), str(path))
    if not isinstance(document, dict):
        raise BadInput(f"{path} is not a JSON object. Give an audit's result, with its `run_history`.")
    written = timestamp(path.stat().st_mtime)
    if not alone:
        return [_run(document, str(path), written)]
    entries = document.get("run_history")
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise BadInput(f"{path} has no `run_history` list of runs. Add one, or name several result files.")
    return [_run(entry, f"{path}, run {n}", written) for n, entry in enumerate(entries, 1)]


def _run(entry: dict[str, Any], where: str, written: str) -> StoredRun:
    def text(*keys: str) -> str | None:
        return next((one_line(str(entry[key]), 200) for key in keys if entry.get(key)), None)

    return StoredRun(
        run_id=entry["run_id"] if type(entry.get("run_id")) is int else text("run_id"),
        date=text("date") or written,
        mode=text("mode"),
        chain_hash=text("chain_hash", "prompt_chain_hash"),
        git_sha=text("git_sha"),
        findings=findings_of(entry, where),
    )
