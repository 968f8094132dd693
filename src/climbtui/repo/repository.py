"""The user's repository: where it is, where HEAD stands, and what is on disk."""

from __future__ import annotations

import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from climbtui.base.errors import BadInput
from climbtui.repo.git import Entry, Git, GitError, joined

SUBMODULE = "160000"
_UNDER_WAY = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


@dataclass(frozen=True)
class Repository:
    git: Git
    git_folder: Path  # this work tree's own

    @classmethod
    def around(cls, folder: Path) -> Repository:
        if not shutil.which("git"):
            raise BadInput("git is not on PATH. Install git 2.36 or later.")
        try:
            root, git_folder = (
                Git(folder).text("rev-parse", "--show-toplevel", "--absolute-git-dir").split("\n")
            )
        except GitError as error:
            if "not a git repository" not in error.said:
                raise BadInput(str(error)) from None
            raise BadInput(
                f"{folder} is not in a git repository. Run `git init`, and commit the workflow."
            ) from None
        return cls(Git(Path(root)), Path(git_folder))

    @property
    def root(self) -> Path:
        return self.git.root

    def path_of(self, path: Path) -> str:
        """A path from the root; an absolute one if it lies outside."""
        path = path.parent.resolve() / path.name if path.name != ".." else path.resolve()
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()

    def commit_id(self, revision: str) -> str | None:
        return self.git.maybe(
            "rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}"
        )

    def head(self) -> str:
        if head := self.commit_id("HEAD"):
            return head
        raise BadInput("This repository has no commit yet. Commit the workflow first: that is the baseline.")

    def branch(self) -> str | None:
        ref = self.git.maybe("symbolic-ref", "--quiet", "HEAD")
        return ref and ref.removeprefix("refs/heads/")

    def operation_under_way(self) -> str | None:
        """What to tell someone who is mid-merge or the like."""
        name = next((name for mark, name in _UNDER_WAY.items() if (self.git_folder / mark).exists()), None)
        return name and f"A {name} is under way. Finish it, or run `git {name} --abort`."

    def on_disk(self, committed: Mapping[str, Entry | None]) -> dict[str, Entry | None]:
        """What git would store for these paths as they are on disk, whatever the index assumes."""
        present = [
            path
            for path, entry in committed.items()
            if (self.root / path).is_symlink()
            or (self.root / path).is_file()
            or (entry and entry.mode == SUBMODULE and (self.root / path).is_dir())
        ]
        with self.git.scratch_index() as scratch:
            scratch.set_entries({path: entry for path in present if (entry := committed[path])})
            scratch("update-index", "--add", "--replace", "-z", "--stdin", stdin=joined(present))
            found = scratch.index_entries()
        absent = {path for path, entry in committed.items() if entry and path not in found}
        left_out = self.left_out() & absent if absent else set()
        return {path: entry if path in left_out else found.get(path) for path, entry in committed.items()}

    def left_out(self) -> set[str]:
        """The files that a sparse checkout does not have on disk."""
        marked = (row[2:] for row in self.git.names("ls-files", "-t", "-z") if row[0] == "S")
        return {path for path in marked if not os.path.lexists(self.root / path)}
