"""Holds as many of the cluster's slots as there are runs to make, and gives each run to one of them.

All of it runs on the Dask client's event loop.
"""

# mypy: allow-untyped-calls
from __future__ import annotations

import asyncio
import itertools
import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from distributed import Client, Future

from climbtui.base.errors import Cancelled, CannotRun
from climbtui.runners.cluster.link import Link, Supplies
from climbtui.runners.cluster.messages import TOPIC, Answer, Ended, Job, News, Start, Stop

_SPARE = 2.0  # seconds for which a slot is kept without a run
_TURN = 30.0  # seconds after which a slot is given back between runs, so that other users get theirs
_OPENINGS = 3  # tries to supply one worker
# As source, since a worker that cannot unpickle a task shuts down. This one only fails, and says why.
_HOLD_SLOT = "from climbtui.runners.cluster.worker import hold_slot; hold_slot()"


@dataclass(eq=False)
class _Slot:
    task: Future[None]
    link: Link | None = None  # once Dask has placed it
    job: Job | None = None
    taken: float = field(default_factory=time.monotonic)
    used: float = field(default_factory=time.monotonic)


class Dispatcher:
    def __init__(self, client: Client, supplies: Supplies) -> None:
        self._client, self._supplies = client, supplies
        self._waiting: dict[int, Job] = {}  # by ticket, oldest first
        self._busy: dict[int, _Slot] = {}  # by ticket
        self._slots: dict[str, _Slot] = {}  # by key
        self._free: dict[_Slot, None] = {}  # those ready for a run
        self._links: dict[Link, asyncio.Task[None]] = {}
        self._numbers = itertools.count()
        self._failed_openings: Counter[str] = Counter()
        self._refusal: CannotRun | None = None
        client.subscribe_topic(TOPIC, self._placed)

    @property
    def links(self) -> list[Link]:
        return list(self._links)

    def add(self, job: Job) -> None:
        self._waiting[job.ticket] = job
        self._match()

    def tell(self, instruction: Stop | Answer) -> None:
        if (slot := self._busy.get(instruction.ticket)) and slot.link:
            slot.link.send(instruction)
        elif job := self._waiting.pop(instruction.ticket, None):
            job.inbox.put(Ended(job.ticket, Cancelled()))

    def refuse(self, error: CannotRun) -> None:
        """No more runs start. Those under way go on."""
        self._refusal = self._refusal or error
        self._match()

    def lose(self, link: Link, error: CannotRun | None = None) -> None:
        if serving := self._links.pop(link, None):
            serving.cancel()
        for slot in [slot for slot in self._slots.values() if slot.link is link]:
            self._give_back(slot, error)
        self._match()

    def tidy(self) -> None:
        """Give back the slots that are not needed, and forget those that Dask has taken away."""
        long_ago = time.monotonic() - _SPARE
        for slot in sorted(self._slots.values(), key=self._free.__contains__):  # ready ones go last
            spare = len(self._slots) > len(self._busy) + len(self._waiting)
            if slot.task.status == "error" and not slot.link:
                self.refuse(CannotRun("a worker cannot load climbtui. Install it on each"))
            if slot.task.done() or (spare and not slot.job and slot.used < long_ago):
                self._give_back(slot)
        self._match()

    async def close(self) -> None:
        """Ends every job, and waits for the workers to clear up."""
        links, error = self.links, CannotRun("the climb has left the cluster")
        self.refuse(error)
        for link in links:
            self.lose(link, error)
        await asyncio.gather(*(link.close() for link in links if link.ready))

    def _match(self) -> None:
        while self._waiting and (self._free or self._refusal):
            job = self._waiting.pop(next(iter(self._waiting)))
            if error := Cancelled() if job.order.stop.is_set() else self._refusal:
                job.inbox.put(Ended(job.ticket, error))
                continue
            slot, _ = self._free.popitem()
            assert slot.link
            slot.job, self._busy[job.ticket] = job, slot
            slot.link.send(Start(job.ticket, str(slot.task.key), job.order.run, job.order.earlier))
        lacking = len(self._busy) + len(self._waiting) - len(self._slots)
        if lacking > 0 and self._client.status == "running":
            for number in itertools.islice(self._numbers, lacking):
                key = f"{self._supplies.climb}-{number}"
                self._slots[key] = _Slot(self._client.submit(exec, _HOLD_SLOT, {}, key=key))

    def _placed(self, event: tuple[float, dict[str, Any]]) -> None:
        address, slot = event[1]["address"], self._slots.get(event[1]["slot"])
        if slot and slot.link:  # Dask has moved it, so its first worker is gone
            self.lose(slot.link)
        elif slot and not self._refusal:
            slot.link = next((link for link in self._links if link.address == address), None)
            slot.taken = time.monotonic()
            if not slot.link:
                slot.link = Link(self._client, address)
                self._links[slot.link] = asyncio.create_task(self._serve(slot.link))
            elif slot.link.ready:
                self._free[slot] = None
                self._match()

    async def _serve(self, link: Link) -> None:
        try:
            await link.open(self._supplies)
            self._free |= {slot: None for slot in self._slots.values() if slot.link is link}
            self._match()
            await link.serve(self._deliver)
        except CannotRun as error:
            self.refuse(error)
        except Exception as error:
            self._failed_openings[link.address] += not link.ready
            if self._failed_openings[link.address] >= _OPENINGS:
                self.refuse(CannotRun(f"cannot send the repository to the worker {link.address}: {error}"))
        self.lose(link)

    def _deliver(self, news: News) -> None:
        if not (slot := self._busy.get(news.ticket)) or not slot.job:
            return
        slot.job.inbox.put(news)
        if isinstance(news, Ended):
            del self._busy[news.ticket]
            slot.job, slot.used = None, time.monotonic()
            if slot.used > slot.taken + _TURN:
                self._give_back(slot)
            else:
                self._free[slot] = None
            self._match()

    def _give_back(self, slot: _Slot, error: CannotRun | None = None) -> None:
        """The worker, if it still lives, stops the slot's run."""
        del self._slots[str(slot.task.key)]
        self._free.pop(slot, None)
        slot.task.release()
        if slot.job and slot.link:
            del self._busy[slot.job.ticket]
            error = error or CannotRun(f"the worker {slot.link.address} was lost", passing=True)
            slot.job.inbox.put(Ended(slot.job.ticket, error))
