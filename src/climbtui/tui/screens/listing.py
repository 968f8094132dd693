"""Reads the desk's list of climbs, and keeps it current."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from climbtui.base.errors import ClimbError
from climbtui.report.stored import read_headline
from climbtui.store.climbs import Store, StoredClimb
from climbtui.tui.following import Following, last_written
from climbtui.tui.panes.climbs import Listed

if TYPE_CHECKING:
    from climbtui.store.learnings import History


class Listing:
    def __init__(self, config: Path, followed: Mapping[str, Following]) -> None:
        self._store = Store(config.parent)
        self._followed = followed
        self._known: dict[Path, tuple[float, Listed]] = {}
        self._history: tuple[float | None, History | ClimbError] | None = None

    def read(self, newest: int | None = None) -> list[Listed]:
        return [self._read(climb) for climb in self._store.climbs()[:newest]]

    def history(self) -> History | ClimbError:
        """Of `climbtui stability`. The file is parsed again only when it has changed."""
        from climbtui.store.learnings import LEARNINGS_NAME, read_history

        path = self._store.folder / LEARNINGS_NAME
        stamp = last_written(path)
        if self._history is None or stamp is None or stamp != self._history[0]:
            try:
                self._history = stamp, read_history(path)
            except ClimbError as error:
                self._history = stamp, error
        return self._history[1]

    def _read(self, climb: StoredClimb) -> Listed:
        following = self._followed.get(climb.id)
        if following and following.doing and following.report:
            return Listed(climb, following.report, asks=following.asked is not None)
        stamp = last_written(climb.folder)
        if (known := self._known.get(climb.folder)) and known[0] == stamp:
            return known[1]
        try:
            head = read_headline(climb)
        except (ClimbError, OSError) as error:
            return Listed(climb, None, str(error))
        if head.verdict and stamp:
            self._known[climb.folder] = stamp, Listed(climb, head)
        return Listed(climb, head)
