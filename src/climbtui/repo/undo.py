"""Notes, written before the commit touches anything, from which any process can put it all back."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

import msgspec

from climbtui.base.files import lay_over, remove, write_whole
from climbtui.repo.change import Change
from climbtui.repo.git import Difference, Entry, joined
from climbtui.repo.repository import Repository


class _Plan(msgspec.Struct):
    ref: str
    written: list[Difference]
    staged: list[Difference]  # each path's entry in the index, before and after
    new_folders: list[str]
    temporary: bool  # made in a work tree that is thrown away
    commit: str | None = None


class Undo:
    def __init__(self, repository: Repository, notes: Path, plan: _Plan) -> None:
        self._repository, self._notes, self._plan = repository, notes, plan

    @classmethod
    def prepare(
        cls,
        repository: Repository,
        notes: Path,
        ref: str,
        change: Change,
        written: list[Difference],
        *,
        temporary: bool,
    ) -> Undo:
        index = repository.git.index_entries()
        staged = [Difference(file.path, index.get(file.path), file.new) for file in change.files]
        folders = {folder.as_posix() for file in written for folder in Path(file.path).parents}
        new_folders = sorted((f for f in folders if not (repository.root / f).is_dir()), reverse=True)
        undo = cls(repository, notes, _Plan(ref, written, staged, new_folders, temporary))
        notes.mkdir(exist_ok=True)
        undo._copy([file.path for file in written], notes / "written")
        undo._save()
        return undo

    @staticmethod
    def note_work_tree(notes: Path, folder: Path) -> None:
        notes.mkdir(exist_ok=True)
        write_whole(notes / "work-tree", os.fsencode(folder))

    @classmethod
    def recover(cls, repository: Repository, notes: Path) -> tuple[str, str] | None:
        """After a kill: the commit and its ref if it landed whole; else undo what was done."""
        if (notes / "work-tree").exists():
            repository.git.maybe("worktree", "remove", "-ff", os.fsdecode((notes / "work-tree").read_bytes()))
        if not (notes / "plan.json").exists():
            return None
        plan = msgspec.json.decode((notes / "plan.json").read_bytes(), type=_Plan)
        undo = cls(repository, notes, plan)
        if plan.commit and undo.landed():
            return plan.commit, plan.ref
        undo.roll_back()
        return None

    def expect(self, commit: str) -> None:
        self._plan.commit = commit
        self._save()

    def landed(self) -> bool:
        commit, git = self._plan.commit, self._repository.git
        return (
            commit is not None
            and git.maybe("merge-base", "--is-ancestor", commit, self._plan.ref) is not None
        )

    def clear(self, path: str) -> None:
        """Remove a file that is to be replaced or deleted, and the folders that this leaves empty."""
        file = self._repository.root / path
        if file.is_symlink() or file.is_file():
            file.unlink()
            wanted = {folder for f in self._plan.written if f.new for folder in Path(f.path).parents}
            with suppress(OSError):
                for folder in Path(path).parents[:-1]:
                    if folder in wanted or self._repository.root / folder == Path.cwd():
                        break
                    (self._repository.root / folder).rmdir()

    def keep_copies(self, paths: list[str]) -> set[str]:
        """Save the user's uncommitted edits byte for byte, before hooks run."""
        paths = [*paths, *(file.path for file in self._plan.staged)]
        self._copy(paths, self._notes / "edited")
        return set(paths)

    def put_back(self, paths: list[str], copied: set[str], tree: str) -> None:
        """Undo a hook's edits: from the copies, or else from `tree`."""
        self._restore([path for path in paths if path in copied], self._notes / "edited")
        with self._repository.git.scratch_index(tree) as index:
            index(
                "checkout-index",
                "--force",
                "-z",
                "--stdin",
                stdin=joined(p for p in paths if p not in copied),
            )

    def roll_back(self) -> None:
        """Undo our own writes. A file that someone has edited since is theirs, and stays."""
        plan, repository = self._plan, self._repository
        if not plan.temporary:
            on_disk = repository.on_disk({file.path: file.new for file in plan.written})
            ours = [f.path for f in plan.written if self._is_ours(f, on_disk[f.path])]
            self._restore(ours, self._notes / "written", plan.new_folders)
            if plan.commit:
                index = repository.git.index_entries()
                staged = (f for f in plan.staged if f.old != f.new == index.get(f.path))
                repository.git.set_entries({file.path: file.old for file in staged})
        (self._notes / "plan.json").unlink()

    def _is_ours(self, file: Difference, found: Entry | None) -> bool:
        """As we wrote it, or as a kill leaves it half way: absent or empty."""
        return found in (file.new, None) or not (self._repository.root / file.path).lstat().st_size

    def _copy(self, paths: list[str], to: Path) -> None:
        for path in paths:
            if (file := self._repository.root / path).is_symlink() or file.is_file():
                lay_over(file, to / path)

    def _restore(self, paths: list[str], copies: Path, new_folders: list[str] | None = None) -> None:
        root = self._repository.root
        for path in paths:
            if (root / path).is_symlink() or (root / path).is_file():
                remove(root / path)
        for folder in new_folders or ():
            with suppress(OSError):
                (root / folder).rmdir()
        for path in paths:
            if (copies / path).is_symlink() or (copies / path).is_file():
                lay_over(copies / path, root / path)

    def _save(self) -> None:
        write_whole(self._notes / "plan.json", msgspec.json.encode(self._plan))
