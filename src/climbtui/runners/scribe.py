"""Prepares a run's events for its record: stamped, bounded, and with no secret or checkout path."""

from __future__ import annotations

import threading
from pathlib import Path
from typing import Any

from climbtui.base.files import MEGABYTE
from climbtui.base.secrets import Secrets
from climbtui.base.text import clip
from climbtui.records.events import Event, stamped
from climbtui.records.summary import RunSummary
from climbtui.runners.contract import Order

TEXT_LIMIT = MEGABYTE  # characters of any one text, such as the output
_OUR_WORDS = ("kind", "status", "cause", "phase", "verdict")


class Scribe:
    def __init__(self, order: Order, secrets: Secrets) -> None:
        self._emit, self._secrets = order.emit, secrets
        self._lock = threading.Lock()
        self.checkout: Path | None = None
        self.summary = RunSummary(order.earlier)
        self.tool_calls = [call for e in order.earlier if e["kind"] == "agent:tools" for call in e["calls"]]

    def __call__(self, event: Event) -> None:
        event = stamped(self.cleaned(event))
        with self._lock:
            self._emit(event)
            self.summary.add(event)
            if event["kind"] == "agent:tools" and isinstance(event.get("calls"), list):
                self.tool_calls += event["calls"]

    def cleaned(self, value: Any) -> Any:
        if isinstance(value, str):
            value = self._secrets.hide(value)
            return clip(
                value.replace(str(self.checkout), "<worktree>") if self.checkout else value, TEXT_LIMIT
            )
        if isinstance(value, dict):
            return {
                key if _is_word(key) else self._secrets.hide(key): (
                    item if key in _OUR_WORDS and _is_word(item) else self.cleaned(item)
                )
                for key, item in value.items()
            }
        return list(map(self.cleaned, value)) if isinstance(value, list | tuple) else value


def _is_word(value: object) -> bool:
    """A field's name or a kind stays, even if some variable such as SORT_KEY has it for its value."""
    return isinstance(value, str) and len(value) < 25 and value.replace(":", "").isalpha()
