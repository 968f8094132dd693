"""Makes text from users and models safe to show."""

from __future__ import annotations

import re

# Controls (but tab and newline), bidirectional and zero-width marks, surrogates, non-characters and tags.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff\U000e0000-\U000e007f]"
)


def visible(text: str) -> str:
    """`text` with each character that could move the cursor or hide text written as its escape."""
    return _INVISIBLE.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str, width: int = 60) -> str:
    """The start of `text`, visible and on one line."""
    line = " ".join(visible(text.strip()[: width * 4]).split())
    return line if len(line) <= width else line[: width - 1] + "…"


def last_words(stderr: str) -> str:
    """The last line that a failed command wrote, ready to follow a message."""
    return f": {one_line(stderr.strip().rpartition(chr(10))[2], 300)}" if stderr.strip() else ""


def clip(text: str, limit: int) -> str:
    """At most about `limit` characters: the start and the end, and a line on what is left out."""
    if len(text) <= limit:
        return text
    half = limit // 2
    return f"{text[:half]}\n[{len(text) - 2 * half:,} characters left out]\n{text[-half:]}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def suggestion(word: str, known: list[str]) -> str:
    """A sentence that leads from a wrong name to a right one."""
    from difflib import get_close_matches

    if nearest := get_close_matches(word.lower(), known, n=1):
        return f"Did you mean `{nearest[0]}`?"
    return f"Use one of: {', '.join(known)}."
