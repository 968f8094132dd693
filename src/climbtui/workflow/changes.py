"""What a run has done to its files, for those who review its work. The checkout's `.git` is only read."""

from __future__ import annotations

import shutil
from contextlib import suppress

from climbtui.base.text import clip, one_line
from climbtui.workflow.context import RunContext

SHOWN = 200_000  # characters of the diff


class _GitFailed(Exception):
    pass


class Changes:
    def __init__(self, context: RunContext, *, wanted: bool) -> None:
        self._context = context
        self._wanted = wanted
        self._store = context.scratch / "changes"
        self._start: str | None = None
        self._problem = ""

    def begin(self) -> None:
        """Call before a step that may write files. Only the first call does anything."""
        if not self._wanted or self._store.exists():
            return
        git = self._context.checkout / ".git"
        (self._store / "objects/info").mkdir(parents=True)
        (self._store / "objects/info/alternates").write_bytes(bytes(git / "objects") + b"\n")
        with suppress(FileNotFoundError):  # with it, git need not read every file again
            shutil.copy2(git / "index", self._store / "index")
        try:
            self._git("add", "--all")
            self._start = self._git("write-tree").strip()
        except _GitFailed as error:
            self._problem = str(error)

    def diff(self) -> str:
        try:
            if self._start is None:
                return self._problem
            self._git("add", "--all")
            return clip(self._git("diff-index", "--cached", "--patch", "--find-renames", self._start), SHOWN)
        except _GitFailed as error:
            return str(error)

    def _git(self, *arguments: str) -> str:
        checkout = self._context.checkout
        env = {
            "GIT_DIR": str(checkout / ".git"),
            "GIT_WORK_TREE": str(checkout),
            "GIT_INDEX_FILE": str(self._store / "index"),
            "GIT_OBJECT_DIRECTORY": str(self._store / "objects"),
        }
        done = self._context.processes.run(
            ["git", "-c", "core.quotePath=false", *arguments], checkout, env=env
        )
        if done.status:
            problem = one_line(done.stderr.replace(str(checkout), "."), 200)
            raise _GitFailed(f"(They could not be read: {problem})")
        return done.stdout
