"""The `improve` key of climb.yaml."""

from msgspec import Struct


class Improve(Struct, frozen=True):
    pass
