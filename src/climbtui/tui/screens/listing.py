"""Reads the desk's list of climbs, and keeps it current."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from climbtui.base.errors import ClimbError
from climbtui.report.stored import read_headline
from climbtui.store.climbs import Store, StoredClimb
from climbtui.tui.following import Following, last_written
from climbtui.tui.panes.climbs import Listed


class Listing:
    def __init__(self, config: Path, followed: Mapping[str, Following]) -> None:
        self._store = Store(config.parent)
        self._followed = followed
        self._known: dict[Path, tuple[float, Listed]] = {}

    def read(self, newest: int | None = None) -> list[Listed]:
        return [self._read(climb) for climb in self._store.climbs()[:newest]]

    def _read(self, climb: StoredClimb) -> Listed:
        following = self._followed.get(climb.id)
        if following and following.doing and following.report:
            return Listed(climb, following.report, asks=following.asked is not None)
        stamp = last_written(climb)
        if (known := self._known.get(climb.folder)) and known[0] == stamp:
            return known[1]
        try:
            head = read_headline(climb)
        except ClimbError as error:
            return Listed(climb, None, str(error))
        if head.verdict and stamp:
            self._known[climb.folder] = stamp, Listed(climb, head)
        return Listed(climb, head)
