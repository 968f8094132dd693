"""Makes sure that committing a change would cost none of the user's uncommitted work."""

from __future__ import annotations

import os
from pathlib import Path

from climbtui.base.errors import BadInput
from climbtui.repo.change import Change
from climbtui.repo.git import Entry
from climbtui.repo.repository import SUBMODULE, Repository


def fingerprints(repository: Repository, change: Change, workflow: str) -> dict[str, str]:
    """The state of each touched file and of the workflow file. Staging the change does not alter it."""
    disk, staged = _state(repository, change, workflow)
    return {path: f"{_written(entry)} {_written(staged.get(path))}".strip() for path, entry in disk.items()}


def refuse_uncommitted(repository: Repository, change: Change, workflow: str) -> None:
    """A touched file must be as committed, or as the change makes it."""
    disk, staged = _state(repository, change, workflow)
    for file in change.files:
        if disk[file.path] not in (file.old, file.new) or file.path in staged:
            what = "uncommitted edits" if file.old else "an uncommitted file in its place"
            raise BadInput(f"The change touches {file.path}, which has {what}. Commit or stash that first.")
        if file.new and not file.old and (other := _in_the_way(repository.root, file.path, change)):
            raise BadInput(f"The change adds {file.path}, but {other} is in the way. Move that first.")


def _state(
    repository: Repository, change: Change, workflow: str
) -> tuple[dict[str, Entry | None], dict[str, Entry | None]]:
    """What is on disk, and what is staged where that is neither version's."""
    committed = {file.path: file.old for file in change.files}
    wanted = {file.path: file.new for file in change.files}
    disk = repository.on_disk({workflow: None} | committed)
    differences = repository.git.differences(change.base)
    return disk, {path: new for path, _, new in differences if path in wanted and new != wanted[path]}


def _in_the_way(root: Path, path: str, change: Change) -> str | None:
    if any(file.path == path and file.new and file.new.mode == SUBMODULE for file in change.files):
        return None
    deleted = {file.path for file in change.files if not file.new}
    above = (folder for folder in Path(path).parents if os.path.lexists(root / folder))
    found = [folder for folder in above if (root / folder).is_symlink() or not (root / folder).is_dir()]
    if (root / path).is_dir() and not (root / path).is_symlink():
        found += [file.relative_to(root) for file in (root / path).rglob("*") if not file.is_dir()]
    return next((file.as_posix() for file in found if file.as_posix() not in deleted), None)


def _written(entry: Entry | None) -> str:
    return " ".join(entry or ())
