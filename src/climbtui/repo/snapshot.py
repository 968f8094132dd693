"""Finds what a run did to its checkout, `.git` and ignored files too, and undoes just that.

Any write, chmod, rename or new entry moves the change time of a file or of its folder, and no program can
set that time back. So one `lstat` a file shows all, where `git status` misses much and costs more.
"""

from __future__ import annotations

import filecmp
import os
import shutil
import stat
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from climbtui.base.errors import CannotRun
from climbtui.base.files import remove
from climbtui.base.text import last_words
from climbtui.base.turns import one_at_a_time


@dataclass
class Changes:
    """Files and links, by their path in the snapshot's folder."""

    added: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)


class Snapshot:
    """The state of `root`, a fresh copy of `template`."""

    def __init__(self, root: Path, template: Path) -> None:
        self._root, self._template = f"{root}/", f"{template}/"
        self._clock = root.with_name(f"{root.name}.clock")
        self._saved_in = f"{root}.saved/"
        self._saved: set[str] = set()  # files whose original is not the template's
        self._folders: dict[str, tuple[int, frozenset[str]]] = {}  # each one's mode and names
        self._times: dict[str, int] = {}  # a folder comes before what is in it
        self._take("")
        self._outwait_clock()

    def adopt(self) -> None:
        """Take the present state, as after set-up, for the one to go back to."""
        before, old_folders = self._times, self._folders
        self._times, self._folders = {}, {}
        self._take("")
        for path, changed_at in self._times.items():
            if before.get(path) == changed_at or (path in self._folders and path in old_folders):
                continue
            self._saved.add(path)
            if os.path.dirname(path) in old_folders:  # or else it came with its folder
                os.makedirs(os.path.dirname(self._saved_in + path), exist_ok=True)
                if path in self._folders:
                    copy_folder(self._root + path, self._saved_in + path)
                else:
                    shutil.copy2(self._root + path, self._saved_in + path, follow_symlinks=False)
        self._outwait_clock()

    def touched(self) -> list[str]:
        """Every known file or folder that may differ, each folder before its contents."""
        try:  # from here, the system has fewer names to look up for each file
            root = os.open(self._root[:-1], os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        except OSError:
            return list(self._times)
        lstat, found = os.lstat, []
        with one_at_a_time:
            for path, changed_at in self._times.items():
                try:
                    if lstat(path or ".", dir_fd=root).st_ctime_ns != changed_at:
                        found.append(path)
                except OSError:
                    found.append(path)
            os.close(root)
        return found

    def changes(self, touched: list[str], unlisted: frozenset[str]) -> Changes:
        """The files that really differ. Folders with an `unlisted` name are passed over."""
        changes = Changes()
        for path in touched:
            if not unlisted.isdisjoint(path.split("/")):
                continue
            mode = _mode(self._root + path)
            if path not in self._folders:
                if not mode or stat.S_ISDIR(mode):
                    changes.deleted.append(path)
                    changes.added += self._files_in(path, unlisted)
                elif not _same(self._root + path, self._original(path)):
                    changes.changed.append(path)
            elif stat.S_ISDIR(mode):
                for name in sorted(_names(self._root + path) - self._folders[path][1] - unlisted):
                    changes.added += self._files_in(os.path.join(path, name), unlisted)
            elif mode:
                changes.added.append(path)
        return changes

    def restore(self, touched: list[str]) -> None:
        for path in touched:
            place = self._root + path
            if path not in self._folders:
                remove(Path(place))
                shutil.copy2(self._original(path), place, follow_symlinks=False)
                continue
            place = place.rstrip("/")
            if not stat.S_ISDIR(_mode(place)):  # a link put in its place is never written through
                remove(Path(place))
                os.mkdir(place)
            os.chmod(place, 0o700)
            for name in _names(place) - self._folders[path][1]:
                remove(Path(place, name))
        # A restored file moves its folder's time as well.
        for path in sorted({*touched, *map(os.path.dirname, touched)}, reverse=True):
            if path in self._folders:
                os.chmod(self._root + path, self._folders[path][0])
            self._times[path] = os.lstat(self._root + path).st_ctime_ns
        if touched:
            self._outwait_clock()

    def _original(self, path: str) -> str:
        return (self._saved_in if path in self._saved else self._template) + path

    def _take(self, top: str) -> None:
        with one_at_a_time:
            waiting = [top]
            while waiting:
                path = waiting.pop()
                status = os.lstat(self._root + path)
                if stat.S_ISDIR(status.st_mode):
                    names = frozenset(os.listdir(self._root + path))
                    self._folders[path] = stat.S_IMODE(status.st_mode), names
                    prefix = path and f"{path}/"
                    waiting += [prefix + name for name in names]
                elif not (stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode)):
                    continue  # a socket that set-up left cannot be copied
                self._times[path] = status.st_ctime_ns

    def _files_in(self, path: str, unlisted: frozenset[str]) -> Iterator[str]:
        mode = _mode(self._root + path)
        if stat.S_ISDIR(mode):
            for name in sorted(_names(self._root + path) - unlisted):
                yield from self._files_in(f"{path}/{name}", unlisted)
        elif mode:
            yield path

    def _outwait_clock(self) -> None:
        """File times move in ticks. A write in the tick of our own last one would go unseen."""
        self._clock.touch()
        now = self._clock.stat().st_ctime_ns
        while self._clock.stat().st_ctime_ns == now:
            time.sleep(0.001)
            self._clock.touch()


def copy_folder(source: str | Path, target: str | Path) -> None:
    """Several times as fast as shutil.copytree, and the other threads go on meanwhile."""
    copied = subprocess.run(["cp", "-a", source, target], capture_output=True, text=True, check=False)
    if copied.returncode:
        raise CannotRun(f"cannot make a checkout{last_words(copied.stderr)}")


def _mode(place: str) -> int:
    try:
        return os.lstat(place).st_mode
    except OSError:
        return 0


def _names(place: str) -> set[str]:
    try:
        return set(os.listdir(place))
    except OSError:
        return set()


def _same(place: str, original: str) -> bool:
    mode = _mode(place)
    if mode != _mode(original):
        return False
    if stat.S_ISLNK(mode):
        return os.readlink(place) == os.readlink(original)
    filecmp.clear_cache()  # it remembers by size and time, which a run can keep
    return filecmp.cmp(place, original, shallow=False)
