"""A worker is vetted before it is sent anything. The client is a stand-in that can open no connection."""

import asyncio

import pytest

from climbtui.base.errors import CannotRun
from climbtui.runners.cluster.link import Link


class OldWorkers:
    async def run(self, function, *args, workers):
        return dict.fromkeys(workers, "0.0.1")


@pytest.mark.parametrize(
    ("address", "message"),
    [("tcp://192.0.2.1:4000", "does not use TLS"), ("tcp://127.0.0.1:4000", r"has climbtui 0\.0\.1")],
)
def test_an_unfit_worker_gets_no_supplies(address, message):
    with pytest.raises(CannotRun, match=message):
        asyncio.run(Link(OldWorkers(), address).open(supplies=None))
