"""Checks what an agent did against its task's `expect_calls`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any

from climbtui.base.globs import matcher
from climbtui.base.text import one_line
from climbtui.config.expected_calls import ExpectedCalls


def calls_miss(expected: ExpectedCalls, calls: Sequence[Any], altered: list[str], folder: str) -> str | None:
    """Why the calls fail, if they do. `altered` holds the files that changed, by whatever means."""
    done = {
        "read": _texts(calls, "read"),
        "wrote": _texts(calls, "wrote") + altered,
        "ran": _texts(calls, "command"),
        "used": _texts(calls, "tool"),
    }
    for verb, entry in expected.never.items():
        if found := _first(verb, entry, done[verb], folder):
            return f"it {verb} `{one_line(found)}`, which `expect_calls.never` forbids"
    for verb, entry in expected.items():
        if not _first(verb, entry, done[verb], folder):
            return f"it never {verb} `{one_line(entry)}`" + ("" if calls else ": no tool call was recorded")
    return None


def _first(verb: str, entry: str, done: Iterable[str], folder: str) -> str | None:
    if verb == "used":
        return entry if entry in done else None
    if verb == "ran":
        words = re.compile(rf"(?<![\w-]){re.escape(' '.join(entry.split()))}(?![\w-])")
        return next((command for command in done if words.search(" ".join(command.split()))), None)
    return next(filter(matcher([entry], folder), done), None)


def _texts(calls: Sequence[Any], key: str) -> list[str]:
    """A user's own program may have recorded the calls, in any shape."""
    values = (call.get(key) for call in calls if isinstance(call, dict))
    items = (item for value in values for item in (value if isinstance(value, list) else [value]))
    return [item for item in items if isinstance(item, str)]
