"""Reads users' files, and writes ours so that a kill leaves the old content or the new."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from climbtui.base.errors import BadInput

MEGABYTE = 1_000_000


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}. Check the name.") from None
    if len(data) > limit:
        raise BadInput(f"{path} is over the limit of {limit / MEGABYTE:g} MB. Use a smaller file.")
    return data


def read_text(path: Path, limit: int) -> str:
    """The file's UTF-8 text, with every kind of line end as a newline."""
    try:
        text = read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{path}:{line}: this is not UTF-8. Save the file as UTF-8.") from None
    if "\0" in text:
        raise BadInput(f"{path} holds NUL bytes, so it is not UTF-8 text. Save the file as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_whole(path: Path, data: bytes) -> None:
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def remove(path: Path) -> None:
    """Remove a file, a link or a whole folder, whatever its permissions. Links are never followed."""
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    empty(path)
    path.rmdir()


def empty(folder: Path) -> None:
    """Leave an empty folder of our own there, whatever stands in its place."""
    if folder.is_symlink() or not folder.is_dir():
        folder.unlink(missing_ok=True)
        folder.mkdir()
    folder.chmod(0o700)
    for child in folder.iterdir():
        remove(child)


def lay_over(source: Path, target: Path) -> None:
    """Copy a file or a folder's contents to `target`, replacing links in the way, not following them."""
    if source.is_symlink() or not source.is_dir():
        remove(target)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(source, target, follow_symlinks=False)
        return
    if target.is_symlink() or not target.is_dir():
        remove(target)
        target.mkdir(parents=True)
    target.chmod(target.stat().st_mode | 0o700)
    for child in source.iterdir():
        lay_over(child, target / child.name)
