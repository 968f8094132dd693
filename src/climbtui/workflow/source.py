"""The files of a workflow, as text that remembers where it was written."""

from __future__ import annotations

import posixpath
from pathlib import Path
from typing import TypeVar

import msgspec

from climbtui.base.errors import BadInput
from climbtui.base.files import MEGABYTE, read_text

T = TypeVar("T", bound=msgspec.Struct)

FILE_LIMIT = 5 * MEGABYTE


class Located(str):
    """Text with its file and line. It passes through the structs, so that a later mistake can be placed."""

    file = ""
    line = 1
    keeps_lines = False  # each of its lines is a line of the file

    @classmethod
    def at(cls, text: str, file: str, line: int, *, keeps_lines: bool = False) -> Located:
        located = cls(text)
        located.file, located.line, located.keeps_lines = file, line, keeps_lines
        return located


def beside(origin: str, text: str) -> str:
    """`text`, located where `origin` is."""
    return Located.at(text, origin.file, origin.line) if isinstance(origin, Located) else text


def unlocated(struct: T) -> T:
    """The struct with plain text in it, as whatever stores or sends it expects."""
    return msgspec.convert(msgspec.to_builtins(struct, enc_hook=str), type(struct))


def where(text: str, line: int = 1) -> str:
    """The start of a message about `text`, or about one of its lines."""
    if not isinstance(text, Located):
        return ""
    return f"{text.file}:{text.line + (line - 1 if text.keeps_lines else 0)}: "


def wrong(text: str, message: str, line: int = 1) -> BadInput:
    return BadInput(where(text, line) + message)


class Files:
    """Reads files of one checkout, and remembers what each held."""

    def __init__(self, root: Path) -> None:
        self._root = root.resolve()
        self.texts: dict[str, Located] = {}  # by path from the root

    def read(self, name: str) -> Located:
        """The file that `name` names, relative to the file in which the name was written."""
        folder = posixpath.dirname(name.file) if isinstance(name, Located) else ""
        relative = posixpath.normpath(posixpath.join(folder, name))
        if relative not in self.texts:
            try:
                path = (self._root / relative).resolve()
            except (OSError, RuntimeError, ValueError):
                raise wrong(name, f"cannot follow the path `{name}`. Check it, and its links.") from None
            if posixpath.isabs(relative) or relative.startswith("../") or not path.is_relative_to(self._root):
                raise wrong(name, f"`{name}` is outside the repository. Name a file inside it.")
            if not path.is_file():
                raise wrong(name, f"there is no file {relative}. Check the name, and that git tracks it.")
            try:
                self.texts[relative] = Located.at(read_text(path, FILE_LIMIT), relative, 1, keeps_lines=True)
            except BadInput as error:
                raise BadInput(str(error).replace(str(path), relative)) from None
        return self.texts[relative]

    def hold(self, texts: dict[str, Located]) -> bool:
        """Whether this checkout has the same files."""
        try:
            return all(self.read(name) == text for name, text in texts.items())
        except BadInput:
            return False
