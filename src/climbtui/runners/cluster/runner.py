"""Makes a climb's runs on a cluster, as the engine sees it: one call a run."""

# mypy: allow-untyped-calls
from __future__ import annotations

import itertools
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from queue import Empty
from typing import TYPE_CHECKING

from climbtui.base.errors import Cancelled, CannotRun
from climbtui.records.run_id import Version
from climbtui.runners.bench import Materials
from climbtui.runners.cluster.address import safe_address
from climbtui.runners.cluster.messages import Answer, Asked, Emitted, Ended, Job, Stop
from climbtui.runners.cluster.parcel import pack
from climbtui.runners.cluster.settings import LOCAL, chosen_cluster, named_variables, security
from climbtui.runners.contract import Order, Runner
from climbtui.runners.local import local_runner
from climbtui.store.journal import Started

if TYPE_CHECKING:
    from climbtui.runners.cluster.connection import Connection

_TICK = 0.1
_STOPPING = 10.0  # seconds to wait for a stopped run's last events, such as its costs


@contextmanager
def cluster_runner(materials: Materials, terms: Started) -> Iterator[Runner]:
    manifest, folder = materials.manifest, materials.git.root / materials.manifest.folder
    if not (cluster := chosen_cluster(manifest.settings, terms.cluster)):
        with local_runner(materials) as runner:
            yield runner
        return
    parcel = pack(materials)

    from distributed import Security

    from climbtui.runners.cluster.connection import Connection, Destination
    from climbtui.runners.cluster.local_cluster import local_cluster

    with ExitStack() as stack:
        if cluster.address == LOCAL:
            address, keys = stack.enter_context(local_cluster(terms.jobs, materials.variables))
        else:
            safe = safe_address(str(cluster.address))
            address = str(safe)
            keys = (
                security(cluster.tls, folder) if safe.scheme == "tls" else Security(require_encryption=False)
            )
        variables = named_variables(cluster, materials.variables)
        connection = Connection(Destination(address, keys, cluster.wait), parcel, variables)
        yield ClusterRunner(materials, stack.enter_context(connection))


class ClusterRunner:
    def __init__(self, materials: Materials, connection: Connection) -> None:
        self._materials, self._connection = materials, connection
        self._tickets = itertools.count()

    @property
    def slots(self) -> int:
        """How many runs the cluster's workers can make at once, as of a moment ago."""
        return self._connection.slots

    def check(self, version: Version) -> None:
        """Needs no slot: the answer is the same here."""
        with local_runner(self._materials) as runner:
            runner.check(version)

    def run(self, order: Order) -> None:
        job = Job(next(self._tickets), order)
        self._connection.loop.call_soon_threadsafe(self._connection.dispatcher.add, job)
        try:
            error = self._follow(job)
        except BaseException:
            self._tell(Stop(job.ticket))
            raise
        if isinstance(error, Cancelled) and not order.stop.is_set():
            raise CannotRun("its worker gave it up", passing=True)
        if error:
            raise error

    def _follow(self, job: Job) -> Exception | None:
        """Pass the run's news on, and say how it ended."""
        whole, give_up = False, None
        while give_up is None or time.monotonic() < give_up:
            if give_up is None and job.order.stop.is_set():
                self._tell(Stop(job.ticket))
                give_up = time.monotonic() + _STOPPING
            with suppress(Empty):
                match job.inbox.get(timeout=_TICK):
                    case Emitted(event=event):
                        job.order.emit(event)
                        whole = whole or event["kind"] == "run:end"
                    case Asked() as asked:
                        threading.Thread(target=self._ask, args=(job, asked), daemon=True).start()
                    case Ended(error=error):
                        # A result that has arrived stands, whatever becomes of its worker.
                        return None if whole else error
        return None if whole else Cancelled()

    def _ask(self, job: Job, asked: Asked) -> None:
        """On a thread of its own, so that events still arrive, and a loss is seen, while a person thinks."""
        try:
            self._tell(Answer(job.ticket, asked.number, job.order.ask_person(asked.question)))
        except Cancelled:
            pass
        except Exception as error:
            self._tell(Stop(job.ticket))
            job.inbox.put(Ended(job.ticket, error))

    def _tell(self, instruction: Stop | Answer) -> None:
        with suppress(RuntimeError):  # an answer may come after the climb has left the cluster
            self._connection.loop.call_soon_threadsafe(self._connection.dispatcher.tell, instruction)
