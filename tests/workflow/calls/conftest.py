import threading
from contextlib import ExitStack

import pytest

from climbtui.workflow.calls import limits, served
from tests.workflow.calls.harness import MockServer, Run


@pytest.fixture
def new_run(tmp_path):
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(Run(tmp_path, **options))


@pytest.fixture
def run(new_run):
    return new_run()


@pytest.fixture
def server():
    with MockServer() as mock:
        threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        yield mock
        mock.closing.set()
        mock.shutdown()


@pytest.fixture(autouse=True)
def short_waits_and_no_memory(monkeypatch):
    monkeypatch.setattr(limits, "FIRST_WAIT", 0.02)
    monkeypatch.setattr(limits, "_gates", {})
    monkeypatch.setattr(served, "PAUSES", (0.01, 0.01))
    monkeypatch.setattr(served, "_slowest", {})
    monkeypatch.setattr(served, "_take_no_schema", set())
