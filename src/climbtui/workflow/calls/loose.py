"""Reads JSON from servers and CLIs whose shapes vary: what is absent or of another type reads as empty."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator


class Loose:
    def __init__(self, value: object = None) -> None:
        self.value = value

    @classmethod
    def parse(cls, source: str | bytes) -> Loose:
        try:
            return cls(json.loads(source))
        except (ValueError, RecursionError):
            return cls()

    def __getitem__(self, key: str) -> Loose:
        return Loose(self.value.get(key) if isinstance(self.value, dict) else None)

    def __iter__(self) -> Iterator[Loose]:
        return map(Loose, self.value if isinstance(self.value, list) else ())

    def __bool__(self) -> bool:
        return bool(self.value)

    @property
    def names(self) -> list[str]:
        return list(self.value) if isinstance(self.value, dict) else []

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    @property
    def amount(self) -> float | None:
        """A number that is finite and not negative."""
        if isinstance(self.value, bool) or not isinstance(self.value, int | float):
            return None
        return self.value if 0 <= self.value < math.inf else None

    @property
    def count(self) -> int:
        return int(self.amount or 0)
