"""What every prompt shares: it has no default answer, and no key meant for another screen answers it."""

from __future__ import annotations

import math
import time

from textual import events

from climbtui.tui.screens.base import Dialog
from climbtui.tui.screens.followed import FollowedPage


class Asking(FollowedPage, Dialog):
    DEFAULT_CLASSES = "dialog asking"
    ANSWER_KEYS = frozenset("aArRb")
    READING_SECONDS = 0.4  # nobody sees a prompt and answers it faster

    _listens_from = math.inf

    @property
    def listening(self) -> bool:
        return time.monotonic() >= self._listens_from

    def on_mount(self) -> None:
        self.call_after_refresh(self._listen_soon)

    def _listen_soon(self) -> None:
        self._listens_from = time.monotonic() + self.READING_SECONDS

    def on_key(self, event: events.Key) -> None:
        """A key's time is when it was read from the terminal, however long it then waited in a queue."""
        if event.key in self.ANSWER_KEYS and event.time < self._listens_from:
            event.stop()
            if self._listens_from < math.inf:  # so that a key held down never answers
                self._listens_from = max(self._listens_from, event.time + self.READING_SECONDS)
