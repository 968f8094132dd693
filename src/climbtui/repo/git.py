"""Runs git in one repository, untouched by the variables that a hook or an alias may have exported."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from climbtui.base.errors import ClimbError

# `git rev-parse --local-env-vars`, less those that carry the user's own `-c` settings.
REPOSITORY_VARIABLES = (
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
)
# A scratch index is whole and plain, and writing it is no business of the user's hooks or monitor.
_SCRATCH_INDEX = ("core.splitIndex=false", "core.fsmonitor=false", "core.hooksPath=/dev/null")


class GitError(ClimbError):
    def __init__(self, command: str, said: str) -> None:
        super().__init__(f"git {command} failed: {said}")
        self.said = said


class Entry(NamedTuple):
    """A file in a tree."""

    mode: str
    id: str


class Difference(NamedTuple):
    path: str
    old: Entry | None
    new: Entry | None


@dataclass(frozen=True)
class Git:
    root: Path
    env: Mapping[str, str] = field(default_factory=dict)
    config: tuple[str, ...] = ()

    def __call__(self, *args: str | Path, stdin: bytes | None = None, terminal: bool = False) -> bytes:
        """Git's output. Without `terminal`, no signal to our group cuts git short and leaves its locks."""
        import git  # slow to import, and commands on past climbs need none of it

        unset = [
            word
            for name in REPOSITORY_VARIABLES
            if name in os.environ.keys() - self.env
            for word in ("-u", name)
        ]
        options = [word for setting in self.config for word in ("-c", setting)]
        command = [*(["env", *unset] if unset else []), "git", "-C", self.root, *options, *args]
        # GitPython asks for the C locale, which hooks should not inherit.
        locale = {name: os.environ.get(name, "") for name in ("LC_ALL", "LANGUAGE") if terminal}
        with ExitStack() as stack:
            source = None
            if stdin is not None:
                source = stack.enter_context(tempfile.TemporaryFile())
                source.write(stdin)
                source.seek(0)
            status, output, said = git.Git().execute(
                list(map(str, command)),
                istream=source,
                with_extended_output=True,
                with_exceptions=False,
                stdout_as_string=False,
                strip_newline_in_stdout=False,
                env=locale | dict(self.env),
                start_new_session=not terminal,
            )
        if status:
            raise GitError(
                str(args[0]), said.strip() or (f"exit {status}" if status > 0 else "it was interrupted")
            )
        return output

    def text(self, *args: str | Path, stdin: bytes | None = None) -> str:
        return os.fsdecode(self(*args, stdin=stdin)).removesuffix("\n")

    def maybe(self, *args: str | Path) -> str | None:
        """Git's answer, or None where it fails: for questions such as `rev-parse --verify`."""
        try:
            return self.text(*args)
        except GitError:
            return None

    def names(self, *args: str | Path, stdin: bytes | None = None) -> list[str]:
        """The output of a command that was given `-z`."""
        return os.fsdecode(self(*args, stdin=stdin)).split("\0")[:-1]

    def with_(self, *config: str, **env: str | Path) -> Git:
        return Git(self.root, {**self.env, **{k: str(v) for k, v in env.items()}}, self.config + config)

    @contextmanager
    def scratch_index(self, start: str | Path | None = None) -> Iterator[Git]:
        """Git on an index of its own: empty, a tree's, or a copy of an index file."""
        with tempfile.TemporaryDirectory(prefix="climbtui-index-") as folder:
            index = Path(folder, "index")
            scratch = self.with_(*_SCRATCH_INDEX, GIT_INDEX_FILE=index)
            if isinstance(start, Path):
                shutil.copy2(start, index)  # with its time, by which git knows what may have changed unseen
            else:
                scratch = scratch.with_("core.sparseCheckout=false", "core.ignoreStat=false")
                if start:
                    scratch("read-tree", start)
            yield scratch

    def tree_entries(self, tree: str) -> dict[str, Entry]:
        rows = (row.split("\t", 1) for row in self.names("ls-tree", "-r", "-z", "--full-tree", tree))
        return {path: Entry(*info.split()[::2]) for info, path in rows}

    def index_entries(self) -> dict[str, Entry]:
        rows = (row.split("\t", 1) for row in self.names("ls-files", "--stage", "-z"))
        return {path: Entry(*info.split()[:2]) for info, path in rows}

    def differences(self, old: str, new: str | None = None) -> list[Difference]:
        """What changes from the tree `old` to the tree `new`, or else to the index."""
        between = ("diff-tree", "-r", old, new) if new else ("diff-index", "--cached", old)
        fields = self.names(*between, "-z", "--no-renames", "--ignore-submodules=none", "--")
        found = []
        for info, path in zip(fields[::2], fields[1::2], strict=True):
            old_mode, new_mode, old_id, new_id, _ = info[1:].split()
            sides = (
                Entry(mode, id) if int(mode) else None
                for mode, id in ((old_mode, old_id), (new_mode, new_id))
            )
            found.append(Difference(path, *sides))
        return found

    def set_entries(self, entries: Mapping[str, Entry | None]) -> None:
        """Put files in the index, or take them out, whatever is on disk."""
        if removed := [path for path, entry in entries.items() if entry is None]:
            self("update-index", "--force-remove", "-z", "--stdin", stdin=joined(removed))
        if rows := [f"{entry.mode} {entry.id}\t{path}" for path, entry in entries.items() if entry]:
            self("update-index", "--add", "--replace", "-z", "--index-info", stdin=joined(rows))

    def write_tree(self, start: str | None, entries: Mapping[str, Entry | None]) -> str:
        with self.scratch_index(start) as scratch:
            scratch.set_entries(entries)
            return scratch.text("write-tree")

    def patch(self, old: str, new: str, *options: str) -> bytes:
        """A diff that the user's settings have no say in."""
        plain = ("--no-ext-diff", "--no-textconv", "--src-prefix=a/", "--dst-prefix=b/")
        return self.with_("core.quotePath=false")("diff-tree", "-p", *plain, *options, old, new, "--")


def joined(names: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(name) + b"\0" for name in names)
