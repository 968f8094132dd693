"""What the protections and the auto policy find, as it is stored and shown."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct


class Missing(Struct, frozen=True):
    """A protection that the change loses."""

    kind: str
    label: str
    task: str  # "" when the change itself shows the loss
    baseline: str  # what each version recorded, in words
    candidate: str
    pair: tuple[int, int] | None = None  # the task's index and the attempt that show it


class ChangedKey(Struct, frozen=True):
    key: str
    before: str | None  # as JSON; None where the key is absent
    after: str | None
    outside: str | None = None  # why it is outside `auto`


class ChangedFile(Struct, frozen=True):
    path: str  # from the repository's root
    status: Literal["added", "modified", "deleted"]
    outside: str | None = None  # why the file itself is outside `auto`
    keys: list[ChangedKey] = []  # for a settings file

    @property
    def objections(self) -> list[str]:
        """Why a person must decide on this file: none if it is inside `auto`."""
        return [reason for reason in (self.outside, *(key.outside for key in self.keys)) if reason]
