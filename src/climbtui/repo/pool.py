"""Checkouts of one template, each lent to one run at a time and reset in between."""

from __future__ import annotations

import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from climbtui.base.errors import Cancelled
from climbtui.base.files import remove
from climbtui.repo.snapshot import Snapshot, copy_folder


class Checkout:
    def __init__(self, template: Path, place: Path) -> None:
        """The snapshot covers the folder around the checkout too, since runs also write to `..`."""
        self.template = template
        self.root = place / template.name
        copy_folder(template.parent, place)
        self.snapshot = Snapshot(place, template.parent)
        self.touched: list[str] | None = None  # set when nothing has run since it was last looked at

    def reset(self) -> None:
        self.snapshot.restore(self.snapshot.touched() if self.touched is None else self.touched)
        self.touched = None


class Pool:
    def __init__(self, area: Path, name: str, build: Callable[[Path], None], limit: int) -> None:
        """`build` fills the template; `name` is that of each checkout's folder."""
        self._area, self._name, self._build, self._limit = area, name, build, limit
        self._template: Path | None = None
        self._building = threading.Lock()
        self._returned = threading.Condition()
        self._idle: list[Checkout] = []
        self._count = 0

    def template(self) -> Path:
        with self._building:
            if self._template is None:
                template = Path(tempfile.mkdtemp(prefix="", dir=self._area), self._name)
                template.mkdir()
                self._build(template)
                self._template = template
            return self._template

    @contextmanager
    def lend(self, stop: threading.Event, set_up: Callable[[Path], None] | None = None) -> Iterator[Checkout]:
        checkout = self._claim(stop)
        ready = False
        try:
            checkout = checkout or self._make(set_up)
            try:
                yield checkout
            finally:
                with suppress(OSError, RecursionError):  # one that cannot be reset is not lent again
                    checkout.reset()
                    ready = True
        finally:
            with self._returned:
                if checkout and ready:
                    self._idle.append(checkout)
                else:
                    self._count -= 1
                self._returned.notify()

    def _claim(self, stop: threading.Event) -> Checkout | None:
        """An idle checkout, or None for the right to make one."""
        with self._returned:
            while not self._idle and self._count >= self._limit:
                if stop.is_set():
                    raise Cancelled
                self._returned.wait(0.1)
            if self._idle:
                return self._idle.pop()
            self._count += 1
            return None

    def _make(self, set_up: Callable[[Path], None] | None) -> Checkout:
        home = Path(tempfile.mkdtemp(prefix="", dir=self._area))
        try:
            checkout = Checkout(self.template(), home / "work")
            if set_up:
                set_up(checkout.root)
                checkout.snapshot.adopt()
        except BaseException:
            remove(home)
            raise
        return checkout
