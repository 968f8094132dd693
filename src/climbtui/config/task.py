"""One task, and what its fields mean."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import Any, Literal

from msgspec import Struct

from climbtui.base.commands import split_command

TEXT_LIMIT = 100_000  # bytes: Linux takes no longer environment variable than 128 KiB
TEXT_FIELDS = ("task", "expect", "match", "start", "verify_files")
CHECK_FIELDS = ("expect", "match", "expect_json", "verify")
OWN_FIELDS = frozenset(TEXT_FIELDS + CHECK_FIELDS)


class Task(Struct, frozen=True):
    fields: dict[str, Any]
    set: Literal["tuning", "held_out"]

    @property
    def text(self) -> str:
        return str(self.fields["task"])

    @property
    def checked(self) -> bool:
        """Whether the task itself says how a run can fail it."""
        return any(name in self.fields for name in CHECK_FIELDS)

    def seen_by_run(self, private: Collection[str]) -> dict[str, Any]:
        shown = {k: v for k, v in self.fields.items() if k not in OWN_FIELDS and k not in private}
        return {"task": self.text, **shown}


def check_fields(fields: dict[str, Any]) -> None:
    """Raises ValueError, naming the field and the fix."""
    for name in TEXT_FIELDS:
        if not isinstance(fields.get(name, ""), str):
            raise ValueError(f"`{name}` must be text. Put it in quotes")
    text = fields.get("task", "")
    if not text.strip():
        raise ValueError("this task has no text. Give it a `task`, and put quotes round text that holds `: `")
    if "\0" in text:
        raise ValueError("this task holds a NUL character. Remove it")
    if len(text.encode()) > TEXT_LIMIT:
        raise ValueError("this task's text is over the limit of 100 kB. Move the bulk to another field")
    if "match" in fields:
        try:
            re.compile(fields["match"])
        except re.error as error:
            raise ValueError(f"`match` is not a regular expression: {error}. Escape it with `\\`") from None
    if "verify" in fields:
        verify = fields["verify"]
        if not isinstance(verify, str | list):
            raise ValueError("`verify` must be a command")
        split_command(verify if isinstance(verify, str) else [str(word) for word in verify])
    elif "verify_files" in fields:
        raise ValueError("`verify_files` is given, but no `verify` command to run them. Add one")
