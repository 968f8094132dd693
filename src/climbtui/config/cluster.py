"""The `cluster` key of climb.yaml."""

from __future__ import annotations

import re
from typing import Annotated

from msgspec import Meta, Struct

from climbtui.config.convert import KeyMistake


class Tls(Struct, frozen=True):
    """PEM files, relative to climb.yaml."""

    ca: str
    cert: str
    key: str | None = None  # unless `cert` holds it


class Cluster(Struct, frozen=True):
    address: str | None = None  # without one, only `--cluster` sends runs there
    env: list[str] | None = None  # the names of the variables that may be sent
    tls: Tls | None = None
    wait: Annotated[float, Meta(gt=0)] = 120.0  # seconds for which the cluster may have no worker

    def __post_init__(self) -> None:
        # The entry is not repeated in the message: it may well be NAME=secret.
        if not all(re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name) for name in self.env or ()):
            raise KeyMistake("env", "list only whole names. Values come from your environment or `env_file`")
