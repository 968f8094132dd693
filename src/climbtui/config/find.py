"""Finds climb.yaml. Kept apart from reading it, which commands on past climbs never need."""

from __future__ import annotations

from pathlib import Path

from climbtui.base.errors import BadInput

CONFIG_NAME = "climb.yaml"


def find_config(start: Path) -> Path:
    for folder in (start, *start.parents):
        if (folder / CONFIG_NAME).is_file():
            return folder / CONFIG_NAME
    raise BadInput(
        f"There is no {CONFIG_NAME} in {start} or above. Run `climbtui init`, or name one with --config."
    )
