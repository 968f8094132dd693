"""How a file names a model, and what it costs."""

from __future__ import annotations

from msgspec import Struct


class Price(Struct, frozen=True):
    """Dollars per million tokens."""

    input: float
    output: float


class Model(Struct, frozen=True, omit_defaults=True):
    name: str


ModelRef = str | Model
