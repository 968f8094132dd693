"""The line to one worker, through the scheduler. Once a call on it fails, it is never used again."""

# mypy: allow-untyped-calls
from __future__ import annotations

import asyncio
import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from importlib import metadata
from typing import Any

from distributed import Client, Future

from climbtui.base.errors import BadInput, CannotRun
from climbtui.runners.cluster import worker
from climbtui.runners.cluster.address import safe_address
from climbtui.runners.cluster.messages import Instruction, News, Sealed

SILENCE = 60  # seconds after which a worker or a scheduler that does not answer is lost
_DELIVERIES_AT_ONCE = 4  # each passes through the scheduler's memory


class Supplies:
    """What a worker needs before its first run. The parcel is uploaded once, and passed on from there."""

    def __init__(self, client: Client, parcel: bytes, variables: dict[str, str]) -> None:
        self.climb = f"climbtui-{os.urandom(8).hex()}"  # the start of its slots' keys
        self.variables = Sealed(variables)
        self.turn = asyncio.Semaphore(_DELIVERIES_AT_ONCE)
        self._client, self._parcel = client, parcel
        self._uploaded: Future[bytes] | None = None
        self._uploading = asyncio.Lock()

    async def parcel_key(self, address: str) -> str:
        async with self._uploading:
            if self._uploaded is None or self._uploaded.status != "finished":
                self._uploaded = await self._client.scatter(self._parcel, workers=[address], hash=False)
            return str(self._uploaded.key)


class Link:
    def __init__(self, client: Client, address: str) -> None:
        self.address = address
        self.ready = False
        self._client, self._name = client, os.urandom(8).hex()
        self._unsent: asyncio.Queue[Instruction] = asyncio.Queue()

    async def open(self, supplies: Supplies) -> None:
        """Raises CannotRun if the worker is unfit, and anything else if it is lost."""
        try:
            safe_address(self.address)
        except BadInput:
            raise CannotRun(f"the worker {self.address} does not use TLS. Start it with TLS") from None
        ours, theirs = metadata.version("climbtui"), await self._call(metadata.version, "climbtui")
        if theirs != ours:
            raise CannotRun(f"the worker {self.address} has climbtui {theirs}. Install {ours} there")
        async with supplies.turn:
            key = await supplies.parcel_key(self.address)
            problem = await self._call(worker.open_site, self._name, supplies.climb, key, supplies.variables)
        if problem:
            raise CannotRun(f"the worker {self.address} cannot make runs: {problem}")
        self.ready = True

    def send(self, instruction: Instruction) -> None:
        self._unsent.put_nowait(instruction)

    async def serve(self, deliver: Callable[[News], None]) -> None:
        """Carries messages both ways, in order, until a call fails."""
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._keep_sending())
            while True:
                async with asyncio.timeout(SILENCE):
                    packed = await self._call(worker.collect, self._name)
                for news in pickle.loads(packed):
                    deliver(news)

    async def close(self) -> None:
        with suppress(Exception):  # a worker that does not hear this clears up by itself
            await self._call(worker.close_site, self._name)

    async def _keep_sending(self) -> None:
        while True:
            batch = [await self._unsent.get()]
            batch += [self._unsent.get_nowait() for _ in range(self._unsent.qsize())]
            await self._call(worker.instruct, self._name, Sealed(batch))

    async def _call(self, function: Callable[..., Any], *args: object) -> Any:
        return (await self._client.run(function, *args, workers=[self.address]))[self.address]
