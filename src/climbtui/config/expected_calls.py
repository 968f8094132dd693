"""A task's `expect_calls`: what an agent must do, and must never do."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct


class Calls(Struct, frozen=True):
    read: str | list[str] = []  # globs
    wrote: str | list[str] = []
    ran: str | list[str] = []  # words of a command
    used: str | list[str] = []  # tools, by the CLI's own names

    def __post_init__(self) -> None:
        if not all(wanted.strip() for _, wanted in self.items()):
            raise ValueError("an entry is empty. Fill it in or remove it")

    def items(self) -> Iterator[tuple[str, str]]:
        """Each verb with each of its entries."""
        for verb in Calls.__struct_fields__:
            entries = getattr(self, verb)
            yield from ((verb, entry) for entry in ([entries] if isinstance(entries, str) else entries))


class ExpectedCalls(Calls, frozen=True):
    never: Calls = Calls()

    def __post_init__(self) -> None:
        super().__post_init__()
        if not any((*self.items(), *self.never.items())):
            raise ValueError("it asks for nothing. Give `read`, `wrote`, `ran`, `used` or `never`")
