"""The `cluster` key of climb.yaml."""

from msgspec import Struct


class Cluster(Struct, frozen=True):
    address: str
