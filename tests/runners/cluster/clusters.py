"""A real Dask scheduler and worker processes on loopback, which share no variable or folder with the test."""

import json
import os
import subprocess
import sys
from functools import cached_property

from tests.support import wait_for

_LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]

# Loaded by each Python that has its folder in PYTHONPATH: blocks, and notes, any reach beyond loopback.
_FENCE = """
import os, sys

def fence(event, args):
    if event in ("socket.connect", "socket.sendto", "socket.bind"):
        host = args[1][0] if isinstance(args[1], tuple) else "127.0.0.1"
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = args[0]
    else:
        return
    if host not in ("127.0.0.1", "::1"):
        with open(os.path.join(os.path.dirname(__file__), "breaches"), "a") as breaches:
            print(event, repr(host), file=breaches)
        raise PermissionError(f"{host} is not loopback")

sys.addaudithook(fence)
"""


def fence(folder):
    """Returns the file that lists the breaches."""
    folder.mkdir(parents=True)
    (folder / "sitecustomize.py").write_text(_FENCE)
    (folder / "breaches").touch()
    return folder / "breaches"


class Dask:
    def __init__(self, folder, *options, fenced=True):
        """`options` go to the scheduler and to each worker."""
        self.folder, self.workers, self._options, self._fenced = folder, [], options, fenced
        self.breaches = fence(folder / "fence")
        (folder / "tmp").mkdir()
        self._file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in (*self.workers, self.scheduler):
            process.kill()
            process.wait()
        assert self.breaches.read_text() == ""

    @cached_property
    def address(self):
        wait_for(lambda: self._file.exists() and self._file.read_text().endswith("\n}"))
        return json.loads(self._file.read_text())["address"]

    @property
    def log(self):
        return (self.folder / "log").read_text()

    @property
    def areas(self):
        """The workers' folders for repositories and checkouts."""
        return list((self.folder / "tmp").glob("climbtui-area-*"))

    def add_workers(self, count, slots=2, **env):
        joined = self.log.count("Registered to") + count
        options = ("--no-nanny", "--nthreads", str(slots), "--memory-limit", "0")
        self.workers += [self._start("worker", *options, **env) for _ in range(count)]
        wait_for(lambda: self.log.count("Registered to") >= joined)
        return self

    def _start(self, role, *options, **env):
        own = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.folder),
            "TMPDIR": str(self.folder / "tmp"),
            "PYTHONPATH": str(self.breaches.parent) if self._fenced else "",
        }
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *_LOOPBACK, *options]
        with (self.folder / "log").open("a") as log:
            return subprocess.Popen(
                [*command, *self._options, "--scheduler-file", self._file],
                env=own | {"ON_A_WORKER": "yes"} | env,
                cwd=self.folder,
                stdout=log,
                stderr=log,
            )
