"""Turns a diff as people have it into one that git applies whole, or says why it cannot."""

from __future__ import annotations

import re
from dataclasses import dataclass

from climbtui.base.errors import BadInput
from climbtui.base.files import MEGABYTE

DIFF_LIMIT = 50 * MEGABYTE

_COLOUR = re.compile(rb"\x1b\[[0-9;]*m")
_HUNK = re.compile(rb"@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")
_BOUNDARY = (b"diff ", b"```", b"~~~", b"From ", b"Index: ", b"@@", b"Only in ", b"Binary files ")
_SIGNATURE = (b"-- ", b"--")  # ends a mail from `git format-patch`


@dataclass(frozen=True)
class Diff:
    lines: list[tuple[bytes, bool]]  # each line, and whether it is a file's content
    levels: list[int]  # how many folders to strip from its names; several if the diff does not say
    from_root: bool  # its names are written as git writes them
    has_context: bool
    was_coloured: bool

    def texts(self) -> list[bytes]:
        """As given, then with its content's line ends all LF, then all CRLF: files may have either."""
        texts = [b"".join(line + b"\n" for line, _ in self.lines)]
        for end in (b"\n", b"\r\n"):
            ends = (
                (line.removesuffix(b"\r") + end if content else line + b"\n") for line, content in self.lines
            )
            texts.append(b"".join(ends))
        return list(dict.fromkeys(texts))


def read_diff(data: bytes, name: str) -> Diff:
    if len(data) > DIFF_LIMIT:
        raise BadInput(f"{name} is over the limit of {DIFF_LIMIT // MEGABYTE} MB. Split the change.")
    data = data.removeprefix(b"\xef\xbb\xbf")
    if not data.strip():
        raise BadInput(f"The change is empty: {name} holds nothing. Give a diff that changes a file.")
    coloured = bool(re.search(rb"^\x1b\[[0-9;]*m(diff |--- |@@ )", data, re.MULTILINE))
    if coloured:
        data = _COLOUR.sub(b"", data)
    if re.search(rb"^(diff --git |\+\+\+ ).*\r$", data, re.MULTILINE):
        data = data.replace(b"\r\n", b"\n")
    lines = _recounted(data.removesuffix(b"\n").split(b"\n"), name)
    headers = [line for line, content in lines if not content]
    if not any(line.startswith((b"diff --git ", b"@@ ")) for line in headers):
        advice = "Save it as UTF-8" if b"\0" in data else "Make one with `git diff` or `diff -u`"
        raise BadInput(f"{name} holds no unified diff. {advice}.")
    from_git = any(line.startswith(b"diff --git ") for line in headers)
    for line in headers:
        if line.startswith(b"Only in ") or (line.startswith(b"Binary files ") and not from_git):
            raise BadInput(
                f"{name} leaves out part of the change: `{line.decode(errors='replace')}`. "
                "Make it with `git diff --binary`, or `diff -ruN` for text."
            )
    levels, lettered = (_git_level(headers), True) if from_git else _plain_levels(headers)
    has_context = any(content and line[:1] == b" " for line, content in lines)
    return Diff(lines, levels, lettered, has_context, coloured)


def _recounted(lines: list[bytes], name: str) -> list[tuple[bytes, bool]]:
    """The lines, with each hunk's counts made true. Git would drop what a low count leaves over."""
    out: list[tuple[bytes, bool]] = []
    at = 0
    while at < len(lines):
        line = lines[at]
        at += 1
        if not line.startswith(b"@@"):
            out.append((line, False))
            continue
        if not (hunk := _HUNK.match(line)):
            raise BadInput(f"{name}:{at}: this hunk has no line numbers. Write `@@ -1,3 +1,4 @@`.")
        promised = int(hunk[2] or 1), int(hunk[4] or 1)
        body = _body(lines, at, promised, name)
        old, new = _counts(body)
        out.append((b"@@ -%s,%d +%s,%d @@" % (hunk[1], old, hunk[3], new), False))
        for index, content in enumerate(body):
            unended = content[:1] == b"\\" or (index + 1 < len(body) and body[index + 1][:1] == b"\\")
            out.append((content if content.strip(b"\r") else b" " + content, not unended))
        at += len(body)
    return out


def _body(lines: list[bytes], start: int, promised: tuple[int, int], name: str) -> list[bytes]:
    old = new = 0
    end = start
    while end < len(lines) and lines[end][:1] in b" +-\\\r":
        if _starts_file(lines, end) or (
            (old, new) == promised and lines[end] in _SIGNATURE and _is_mail(lines)
        ):
            break
        old, new = old + (lines[end][:1] in b" -\r"), new + (lines[end][:1] in b" +\r")
        end += 1
    body = lines[start:end]
    while body and not body[-1].strip(b"\r") and (old, new) != promised:
        body.pop()  # blank lines between the hunk and what follows
        old, new = old - 1, new - 1
    if (old, new) != promised and end == len(lines) and (old < promised[0] or new < promised[1]):
        raise BadInput(
            f"{name}:{start}: the last hunk is shorter than its header says, so the diff may be cut off. "
            "Make it again, or correct the counts."
        )
    for at in range(end, len(lines)):
        if lines[at].startswith(_BOUNDARY) or _starts_file(lines, at) or lines[at] in _SIGNATURE:
            break
        if lines[at][:1] in (b"+", b"-") or (lines[at].strip() and (old, new) != promised):
            raise BadInput(f"{name}:{end + 1}: this line of a hunk must start with a space, `+` or `-`.")
    return body


def _is_mail(lines: list[bytes]) -> bool:
    return any(line.startswith((b"From ", b"Subject: ")) for line in lines[:50])


def _starts_file(lines: list[bytes], at: int) -> bool:
    return [line[:4] for line in lines[at : at + 3]] == [b"--- ", b"+++ ", b"@@ -"]


def _counts(body: list[bytes]) -> tuple[int, int]:
    return sum(line[:1] in b" -\r" for line in body), sum(line[:1] in b" +\r" for line in body)


def _level_where_same(old: bytes, new: bytes) -> int | None:
    olds, news = old.strip(b'"').split(b"/"), new.strip(b'"').split(b"/")
    return next((level for level in range(len(olds)) if olds[level:] == news[level:]), None)


def _git_level(headers: list[bytes]) -> list[int]:
    at = next(at for at, line in enumerate(headers) if line.startswith(b"diff --git "))
    names = headers[at].removeprefix(b"diff --git ")
    for line in headers[at + 1 : at + 5]:
        if moved := re.match(rb'(?:rename|copy) from "?(.*)', line):
            return [0 if names.lstrip(b'"').startswith(moved[1] + b" ") else 1]
    splits = (_level_where_same(names[: gap.start()], names[gap.end() :]) for gap in re.finditer(b" ", names))
    return [min((level for level in splits if level is not None), default=1)]


def _plain_levels(headers: list[bytes]) -> tuple[list[int], bool]:
    names = [line[4:].split(b"\t")[0].strip() for line in headers if line[:4] in (b"--- ", b"+++ ")]
    real = [name for name in names if name != b"/dev/null"]
    if all(re.match(rb'"?[ab]/', name) for name in real):
        return [1], True
    pairs = (pair for pair in zip(names[::2], names[1::2], strict=False) if b"/dev/null" not in pair)
    # `diff -ru old new` may compare two copies of the repository, or of one folder in it.
    return sorted({0, next((_level_where_same(*pair) or 0 for pair in pairs), 0)}), False
