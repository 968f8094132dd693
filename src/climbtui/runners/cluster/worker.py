"""The functions that a climb calls on a Dask worker.

Dask's only task is `hold_slot`, which takes up a thread and does no work, so Dask may repeat it freely.
Runs are started by `instruct`, exactly once, and their events are fetched by `collect`.
"""

from __future__ import annotations

import asyncio
import logging
import os
import pickle
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from distributed import Worker, get_worker

from climbtui.base.errors import ClimbError
from climbtui.base.secrets import Secrets
from climbtui.runners.cluster.messages import POLL, TOPIC, Instruction, Sealed
from climbtui.runners.cluster.site import Site

_TICK = 0.1
_ABANDONED = 3 * POLL  # seconds without a slot or a call, after which a climb is taken to be gone


@dataclass
class _Guest:
    site: Site
    urgent: asyncio.Event
    heard: float = field(default_factory=time.monotonic)
    dismissed: bool = False


_slots: set[str] = set()
_guests: dict[str, _Guest] = {}
_hosting: dict[str, asyncio.Task[None]] = {}

# Dask would log every request for news.
logging.getLogger("distributed.worker").addFilter(
    lambda record: not ("out-of-band" in str(record.msg) and record.args in [("collect",), ("instruct",)])
)


def hold_slot() -> None:
    """Returns once the climb lets go of the task, or Dask does because the climb is gone."""
    worker = get_worker()
    key = str(worker.get_current_task())
    _slots.add(key)
    try:
        worker.log_event(TOPIC, {"slot": key, "address": worker.address})
        while _is_up(worker) and (task := worker.state.tasks.get(key)) and task.state == "executing":
            time.sleep(_TICK)
    finally:
        _slots.discard(key)


async def open_site(
    name: str, climb: str, parcel_key: str, sent: Sealed[dict[str, str]], dask_worker: Worker
) -> str | None:
    """Says why this worker cannot serve, if it cannot."""
    variables = _own_variables() | sent.content
    if not shutil.which("git"):
        return "it has no git on its PATH"
    fetched = await dask_worker.scheduler.gather(keys=[parcel_key])
    if fetched["status"] != "OK":
        raise ConnectionError("the worker that held the repository is gone")
    urgent = asyncio.Event()
    wake = partial(dask_worker.loop.add_callback, urgent.set)
    try:
        site = await asyncio.to_thread(Site, bytes(fetched["data"][parcel_key]), variables, wake)
    except Exception as error:
        return Secrets(variables).hide(str(error) if isinstance(error, ClimbError) else repr(error))
    _guests[name] = _Guest(site, urgent)
    _hosting[name] = asyncio.create_task(_host(name, climb, dask_worker))
    return None


async def instruct(name: str, instructions: Sealed[list[Instruction]]) -> None:
    for instruction in instructions.content:
        _guests[name].site.follow(instruction)


async def collect(name: str, dask_worker: Worker) -> bytes:
    """The news since the last call. Events gather for a moment; an ending or a question goes at once."""
    guest = _guests[name]
    guest.heard = time.monotonic()
    while True:
        with suppress(TimeoutError):
            async with asyncio.timeout(_TICK):
                await guest.urgent.wait()
        guest.urgent.clear()
        if not _is_up(dask_worker):  # what ends it may have killed its runs too, through no fault of theirs
            raise ConnectionError("this worker is closing")
        if (news := guest.site.take_news()) or time.monotonic() > guest.heard + POLL:
            return pickle.dumps(news)


async def close_site(name: str) -> None:
    if guest := _guests.get(name):
        guest.dismissed = True
        await asyncio.shield(_hosting[name])


async def _host(name: str, climb: str, worker: Worker) -> None:
    """Stops each run whose slot is gone, and clears the site once the climb is."""
    guest = _guests[name]
    try:
        while _is_up(worker) and not guest.dismissed:
            guest.site.stop_runs(but_in=_slots)
            silent = time.monotonic() > guest.heard + _ABANDONED
            if silent and not any(slot.startswith(climb) for slot in list(_slots)):
                break
            await asyncio.sleep(_TICK)
    finally:
        del _guests[name]
        guest.site.stop_runs()
        await asyncio.to_thread(guest.site.close)
        del _hosting[name]


def _is_up(worker: Worker) -> bool:
    return worker.status.name not in ("closing", "closed", "failed")


def _own_variables() -> dict[str, str]:
    """The worker's, less Dask's: its settings can hold TLS keys, and its fixed hash seed would hide noise."""
    return {k: v for k, v in os.environ.items() if not k.startswith("DASK_") and k != "PYTHONHASHSEED"}
