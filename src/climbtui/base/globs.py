"""Globs over relative paths: `*` stays in one folder, `**` crosses folders."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Container, Iterable


def matcher(patterns: Iterable[str], folder: str = "", *, contents: bool = True) -> Callable[[str], bool]:
    """Tests paths from the repository's root against patterns that are relative to `folder`.

    With `contents`, a pattern that names a folder covers all that is in it.
    """
    if not (patterns := list(patterns)):
        return lambda path: False
    from wcmatch import glob

    rooted = [posixpath.normpath(posixpath.join(glob.escape(folder), pattern)) for pattern in patterns]
    if contents:
        rooted += [f"{pattern}/**" for pattern in rooted]
    return glob.compile(rooted, flags=glob.GLOBSTAR | glob.DOTGLOB | glob.BRACE).match


def within(path: str, folders: Container[str]) -> bool:
    """Whether `path` is one of `folders`, or lies below one."""
    while path and path not in folders:
        path = path.rpartition("/")[0]
    return bool(path)
