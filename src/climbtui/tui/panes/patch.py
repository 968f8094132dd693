"""A diff that git wrote, line by line. A hunk is parsed only when it comes into view."""

from __future__ import annotations

import codecs
import re
from bisect import bisect_right
from difflib import SequenceMatcher
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from unidiff.patch import Line

Spans = list[tuple[int, int]]

_WORD = re.compile(r"\w+|\s+|.", re.DOTALL)
_MOST_WORDS = 600  # comparing words takes quadratic time


class Numbered(NamedTuple):
    old: int | None
    new: int | None
    partner: str | None  # the line that this one replaces, or is replaced by


class FilePatch:
    """Its lines are git's own, so one that unidiff cannot read is still shown."""

    def __init__(self, text: str) -> None:
        self._text = text
        header, *_ = text.split("\n@@ ", 1)
        self.header = header.split("\n")
        self.lines = text.split("\n")[len(self.header) :]
        self.added = text.count("\n+", len(header))
        self.removed = text.count("\n-", len(header))
        self._hunks: dict[int, list[Line]] = {}

    @cached_property
    def path(self) -> str:
        if target := self._field("rename to ") or self._field("copy to "):
            return _unquoted(target)
        both = self.header[0].removeprefix("diff --git ")  # the same name twice
        return _unquoted(both[len(both) // 2 + 1 :]).removeprefix("b/")

    @property
    def renamed_from(self) -> str:
        return _unquoted(self._field("rename from "))

    @property
    def remarks(self) -> list[str]:
        """What the header says, other than names and hashes."""
        quiet = ("diff --git ", "index ", "--- ", "+++ ", "rename to ", "similarity ")
        return [
            line.replace(" file mode 100644", " file") for line in self.header if not line.startswith(quiet)
        ]

    @cached_property
    def digits(self) -> int:
        """Enough for any of its line numbers."""
        last = self._text[self._text.rfind("\n@@ ") :].split("@@", 2)[1] if self.lines else ""
        ends = [int(start) + int(count or 0) for start, count in re.findall(r"(\d+)(?:,(\d+))?", last)]
        return max(2, len(str(max(ends, default=0))))

    def numbered(self, line: int) -> Numbered:
        """For a line that is not a hunk's header."""
        place = bisect_right(self._hunk_starts, line) - 1
        start = self._hunk_starts[place]
        if start not in self._hunks:
            self._hunks[start] = _read_hunk(self.lines[start : self._hunk_starts[place + 1]])
        hunk = self._hunks[start]
        if line - start > len(hunk):
            return Numbered(None, None, None)
        read = hunk[line - start - 1]
        return Numbered(read.source_line_no, read.target_line_no, self._partner(line))

    def _partner(self, line: int) -> str | None:
        """Removed lines and the added ones that follow them are paired in order."""
        place = bisect_right(self._replacements, line, key=lambda block: block.start()) - 1
        if place >= 0:
            removed, added = (range(*self._replacements[place].span(side)) for side in (1, 2))
            for ours, theirs in ((removed, added), (added, removed)):
                if line in ours[: len(theirs)]:
                    return self.lines[theirs[line - ours.start]][1:]
        return None

    @cached_property
    def _signs(self) -> str:
        return "".join([line[:1] or " " for line in self.lines])

    @cached_property
    def _replacements(self) -> list[re.Match[str]]:
        return list(re.finditer(r"(-+)\\?(\+*)", self._signs))

    @cached_property
    def _hunk_starts(self) -> list[int]:
        return [*(header.start() for header in re.finditer("@", self._signs)), len(self.lines)]

    def _field(self, name: str) -> str:
        return next((line[len(name) :] for line in self.header if line.startswith(name)), "")


def file_patches(diff: str) -> list[FilePatch]:
    if not diff:
        return []
    first, *others = diff.removesuffix("\n").split("\ndiff --git ")
    return [FilePatch(first), *(FilePatch(f"diff --git {text}") for text in others)]


def changed_words(line: str, partner: str) -> Spans:
    """Where `line` differs from `partner`. Nowhere, if they have too little in common to compare."""
    ours, theirs = _WORD.findall(line), _WORD.findall(partner)
    if max(len(ours), len(theirs)) > _MOST_WORDS:
        return []
    spans: Spans = []
    at = 0
    for kind, start, end, _, _ in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        words = "".join(ours[start:end])
        if words and (kind != "equal" or (words.isspace() and spans and end < len(ours))):
            spans.append((at, at + len(words)))
        at += len(words)
    same = len(line) - sum(end - start for start, end in spans)
    return spans if same >= 0.3 * min(len(line), len(partner)) else []


def _read_hunk(lines: list[str]) -> list[Line]:
    from unidiff.errors import UnidiffParseError
    from unidiff.patch import PatchSet

    try:
        return PatchSet(["--- a\n", "+++ b\n", *(f"{line}\n" for line in lines)])[0][0]
    except (UnidiffParseError, IndexError):
        return []


def _unquoted(name: str) -> str:
    if not name.startswith('"'):
        return name
    return codecs.decode(name[1:-1].encode(), "unicode_escape").encode("latin-1").decode(errors="replace")
