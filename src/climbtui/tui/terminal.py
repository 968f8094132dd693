"""Ends the app when its terminal closes or its process is told to end."""

from __future__ import annotations

import io
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_ENDING = (signal.SIGTERM, signal.SIGHUP, signal.SIGINT)


class _Output(io.FileIO):
    """Textual's writer thread dies on a failed write, and the app then blocks for ever on its queue."""

    def write(self, data: ReadableBuffer, /) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(memoryview(data))


@contextmanager
def held_terminal(leave: Callable[[], None]) -> Iterator[None]:
    """Gives Textual an output that cannot fail. A signal to end calls `leave`."""
    screens = [descriptor for descriptor in (2, 1) if os.isatty(descriptor)]
    output = io.TextIOWrapper(
        io.BufferedWriter(_Output(screens[0] if screens else 2, "w", closefd=False)), "utf-8", "replace"
    )
    handlers = {number: signal.signal(number, lambda *_: leave()) for number in _ENDING}
    usual, vars(sys)["__stderr__"] = sys.__stderr__, output  # where Textual draws
    try:
        yield
    finally:
        vars(sys)["__stderr__"] = usual
        for descriptor in screens:
            if not os.isatty(descriptor):  # it closed, and printing the report there would fail
                with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                    os.dup2(nowhere.fileno(), descriptor)
        for number, handler in handlers.items():
            signal.signal(number, handler)
