"""Keeps a Dask client, on a thread of its own, and watches the scheduler and its workers."""

# mypy: allow-untyped-calls
from __future__ import annotations

import asyncio
import logging
import threading
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from distributed import Client, Security
from distributed.versions import VersionMismatchWarning

from climbtui.base.errors import CannotRun, ClimbError
from climbtui.runners.cluster.dispatcher import Dispatcher
from climbtui.runners.cluster.link import SILENCE, Supplies

_CONNECT = 10  # seconds to reach the scheduler
_LEAVE = 5  # seconds for each step of leaving
_TICK = 0.25
_LOGS = ("distributed", "distributed.client", "distributed.gc", "tornado", "tornado.application")


@dataclass(frozen=True)
class Destination:
    address: str
    security: Security
    wait: float  # seconds for which it may have no worker


class Connection:
    """Use as a context manager. `dispatcher` must be called on `loop`."""

    loop: asyncio.AbstractEventLoop
    dispatcher: Dispatcher

    def __init__(self, destination: Destination, parcel: bytes, variables: dict[str, str]) -> None:
        self.slots = 0  # the threads of all its workers
        self._destination, self._parcel, self._variables = destination, parcel, variables
        self._opened: Future[None] = Future()
        self._leaving = asyncio.Event()
        self._thread = threading.Thread(target=self._main, name="cluster", daemon=True)

    def __enter__(self) -> Connection:
        self._thread.start()
        self._opened.result()
        return self

    def __exit__(self, *_: object) -> None:
        self.loop.call_soon_threadsafe(self._leaving.set)
        self._thread.join(3 * _LEAVE)

    def _main(self) -> None:
        with _dask_silenced():
            asyncio.run(self._stay())

    async def _stay(self) -> None:
        self.loop, client, address = asyncio.get_running_loop(), None, self._destination.address
        try:
            client = Client(
                address,
                security=self._destination.security,
                timeout=_CONNECT,
                asynchronous=True,
                set_as_default=False,
                direct_to_workers=False,
            )
            await self._open(client)
        except Exception as error:
            self._opened.set_exception(
                ClimbError(
                    f"Cannot reach the scheduler at {address}: {_cause(error)}. "
                    "Check that it runs, and that you have its certificates."
                )
            )
        else:
            self._opened.set_result(None)
            watching = asyncio.create_task(self._watch(client))
            await self._leaving.wait()
            watching.cancel()
            with suppress(TimeoutError):
                await asyncio.wait_for(self.dispatcher.close(), _LEAVE)
        if client:
            with suppress(Exception):  # a scheduler that is gone needs no goodbye
                await asyncio.wait_for(client.close(), _LEAVE)

    async def _open(self, client: Client) -> None:
        await client
        for topic in ("print", "warn"):  # other users' tasks would write into the report
            client.unsubscribe_topic(topic)
        self.slots = sum((await asyncio.wait_for(client.nthreads(), SILENCE)).values())
        self.dispatcher = Dispatcher(client, Supplies(client, self._parcel, self._variables))

    async def _watch(self, client: Client) -> None:
        counting = asyncio.create_task(self._count_workers(client))
        try:
            while client.status == "running" and not counting.done():
                self.dispatcher.tidy()
                await asyncio.sleep(_TICK)
        finally:
            counting.cancel()
        lost = CannotRun(f"the scheduler at {self._destination.address} was lost. Start it again, and resume")
        self.dispatcher.refuse(lost)
        for link in self.dispatcher.links:
            self.dispatcher.lose(link, lost)

    async def _count_workers(self, client: Client) -> None:
        """Returns when the scheduler no longer answers."""
        address, wait, staffed = self._destination.address, self._destination.wait, time.monotonic()
        with suppress(OSError):
            while True:
                links = self.dispatcher.links
                threads = await asyncio.wait_for(client.nthreads(), SILENCE)
                self.slots = sum(threads.values())
                for link in links:
                    if link.address not in threads:
                        self.dispatcher.lose(link)
                staffed = time.monotonic() if threads else staffed
                if time.monotonic() > staffed + wait:
                    advice = "Start some, or raise `cluster.wait`"
                    self.dispatcher.refuse(CannotRun(f"{address} had no worker for {wait:g} s. {advice}"))
                await asyncio.sleep(2 * _TICK)


def _cause(error: BaseException) -> str:
    """The innermost error: Dask wraps it in others that say less."""
    return _cause(error.__cause__) if error.__cause__ else str(error) or "it does not answer"


@contextmanager
def _dask_silenced() -> Iterator[None]:
    """Its log would tear the screen, and all that matters in it reaches the report."""
    warnings.filterwarnings("ignore", category=VersionMismatchWarning)
    levels = {log: log.level for log in map(logging.getLogger, _LOGS)}
    for log in levels:
        log.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for log, level in levels.items():
            log.setLevel(level)
