"""One task, and what its fields mean."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import Any, Literal

from msgspec import Struct

from climbtui.base.commands import split_command
from climbtui.base.errors import BadInput
from climbtui.config.convert import convert
from climbtui.config.document import node_of
from climbtui.config.expected_calls import ExpectedCalls

TEXT_LIMIT = 100_000  # bytes: Linux takes no longer environment variable than 128 KiB
TEXT_FIELDS = ("task", "expect", "match", "start", "verify_files")
JSON_FIELDS = ("expect_json", "expect_calls")  # a spreadsheet's cell holds them as JSON
CHECK_FIELDS = ("expect", "match", "verify", *JSON_FIELDS)
OWN_FIELDS = frozenset(TEXT_FIELDS + CHECK_FIELDS)

_ASSERTION = re.compile(r"[$^]|\(\?<?[!=]|\\[AZzbB]")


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


def expected_calls(fields: dict[str, Any]) -> ExpectedCalls:
    return convert(node_of(fields["expect_calls"]), ExpectedCalls, "expect_calls")


def check_fields(fields: dict[str, Any]) -> None:
    """Raises ValueError, naming the field and the fix."""
    for name in TEXT_FIELDS:
        if not isinstance(fields.get(name, ""), str):
            raise ValueError(f"`{name}` must be text. Put it in quotes")
    _check_text(fields.get("task", ""))
    if "match" in fields:
        _check_pattern(fields["match"])
    if "expect_calls" in fields:
        try:
            expected_calls(fields)
        except BadInput as error:
            raise ValueError(str(error).removesuffix(".")) from None
    if "verify" in fields:
        verify = fields["verify"]
        if not all(isinstance(word, str) for word in (verify if isinstance(verify, list) else [verify])):
            raise ValueError("`verify` must be a command: text, or a list of texts")
        split_command(verify)
    elif "verify_files" in fields:
        raise ValueError("`verify_files` is given, but no `verify` command to run them. Add one")


def _check_text(text: str) -> None:
    if not text.strip():
        raise ValueError("this task has no text. Give it a `task`, and put quotes round text that holds `: `")
    if "\0" in text:
        raise ValueError("this task holds a NUL character. Remove it")
    if len(text.encode()) > TEXT_LIMIT:
        raise ValueError("this task's text is over the limit of 100 kB. Move the bulk to another field")


def _check_pattern(pattern: str) -> None:
    try:
        compiled = re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"`match` is not a regular expression: {error}. Escape it with `\\`") from None
    # What matches no characters, wherever it stands, is found in every output.
    if not _ASSERTION.search(pattern) and compiled.match(""):
        raise ValueError("every output holds a match for this `match`. Make it need at least one character")
