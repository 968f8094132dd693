import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest

from climbtui.base.errors import Cancelled, CannotRun
from climbtui.workflow.calls import limits
from climbtui.workflow.calls.call import Caller
from climbtui.workflow.calls.wire import retry_after
from tests.support import wait_for
from tests.workflow.calls.harness import Say, Status


def test_a_wait_is_shared_and_off_every_runs_clock(new_run, server):
    server.script = [Status(429, headers={"Retry-After": "1.5"}), Say("ok")]
    first = new_run(seconds=1)
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(first.ask, server.model())
        wait_for(lambda: first.of("limit:wait"))
        second = new_run(seconds=1)
        assert (second.ask(server.model()), answer.result()) == ("ok", "ok")
    limited, *later = server.requests
    assert [request.time - limited.time >= 1.5 for request in later] == [True, True]
    assert 0 < first.of("limit:wait")[0]["waitMs"] <= 1500
    assert second.summary.state == "running"


def test_a_stop_ends_a_wait_and_another_model_does_not_share_it(run, new_run, server):
    server.script = [Status(429, headers={"Retry-After": "200"}), Say("ok")]
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(run.ask, server.model())
        try:
            wait_for(lambda: run.of("limit:wait"))
            assert run.summary.state == "waiting"
            assert new_run().ask(server.model(name="other")) == "ok"
        finally:
            run.processes.stop.set()
        assert isinstance(answer.exception(30), Cancelled)


def test_calls_in_flight_together_back_off_once(run):
    gate, caller = limits.Gate("tiny"), Caller(run.context)
    entered = gate.enter(caller)
    for _ in range(2 * limits.MOST_WAITS):
        gate.close(entered, None, "HTTP 429")
    gate.enter(caller)
    assert all(wait["waitMs"] <= 21 for wait in run.of("limit:wait"))


def test_a_limit_that_lets_nothing_through_is_given_up_on(run, server, monkeypatch):
    monkeypatch.setattr(limits, "PATIENCE", 0.2)
    server.script = [Status(429)]
    with pytest.raises(CannotRun, match="lasting limit"):
        run.ask(server.model())
    assert len(run.ledger) == len(server.requests) <= 4


def test_a_limit_that_lets_calls_through_never_lasts(run, server, monkeypatch):
    monkeypatch.setattr(limits, "MOST_WAITS", 2)
    server.script = [Status(529), Status(429), Say("ok")] * 3
    assert [run.ask(server.model()) for _ in range(3)] == ["ok"] * 3


def test_retry_after():
    assert retry_after({"retry-after": "7"}) == 7
    assert retry_after({"retry-after": "7", "retry-after-ms": "6500"}) == 6.5
    assert retry_after({"retry-after": formatdate(time.time() + 100, usegmt=True)}) == pytest.approx(
        100, abs=10
    )
    assert [retry_after({"retry-after": value}) for value in ("", "soon", "nan", "inf")] == [None] * 4
