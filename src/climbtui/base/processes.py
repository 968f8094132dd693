"""Runs the commands of one run, within its time, and leaves none of their processes behind."""

from __future__ import annotations

import os
import selectors
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from climbtui.base.errors import Cancelled, CannotRun, TimedOut
from climbtui.base.turns import one_at_a_time

MARK = "CLIMB_RUN"  # inherited by every descendant, so that even a detached daemon can be found
OUTPUT_LIMIT = 16_000_000  # bytes of each stream that are held: the last ones
_TICK = 0.1
_GRACE = 0.5  # seconds between SIGTERM and SIGKILL
# How a command ends, by itself or as a shell reports it, on one of the signals that also stop climbtui.
_INTERRUPTED = {status for n in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP) for status in (-n, 128 + n)}
_STOP_FOLLOWS = 1.0  # seconds within which such a signal to climbtui becomes a stop


@dataclass(frozen=True)
class Finished:
    status: int  # negative for a signal
    stdout: str
    stderr: str


class Processes:
    """Use as a context manager: leaving it ends every process that its commands started."""

    def __init__(self, env: Mapping[str, str], seconds: float, stop: threading.Event) -> None:
        self._mark = f"{env.get(MARK, '')}/{os.urandom(6).hex()}"
        self.env = {**env, MARK: self._mark}
        self.stop = stop
        self.waited = 0.0  # seconds for which the clock was held
        self.last_output = Finished(0, "", "")  # of the latest command, even one that was cut short
        self._deadline = time.monotonic() + seconds
        self._holds = 0
        self._held_since = 0.0
        self._lock = threading.Lock()
        self._groups: set[int] = set()
        self._strangers: set[int] | None = None

    def __enter__(self) -> Processes:
        return self

    def __exit__(self, *_: object) -> None:
        for group in self._groups:
            _signal_group(group, signal.SIGKILL)
        if self._strangers is not None:
            kill_marked(self._mark, self._strangers)

    @property
    def seconds_left(self) -> float:
        return self._deadline + self.waited - (self._held_since if self._holds else time.monotonic())

    def check(self) -> None:
        """Raise if the run was stopped or is out of time."""
        if self.stop.is_set():
            raise Cancelled
        if self.seconds_left <= 0:
            raise TimedOut

    @contextmanager
    def clock_held(self) -> Iterator[None]:
        """A wait for a rate limit or a person is not the run's own time."""
        with self._lock:
            if not self._holds:
                self._held_since = time.monotonic()
            self._holds += 1
        try:
            yield
        finally:
            with self._lock:
                if self._holds == 1:
                    self.waited += time.monotonic() - self._held_since
                self._holds -= 1

    def run(
        self,
        argv: Sequence[str],
        cwd: Path,
        *,
        env: Mapping[str, str] | None = None,
        stdin: str | None = None,
        on_tick: Callable[[], None] | None = None,
    ) -> Finished:
        """Run one command to its end. `env` adds variables; `on_tick` is called while it runs."""
        self.check()
        with one_at_a_time:
            if self._strangers is None:
                self._strangers = set(psutil.pids())
            process = self._start(argv, cwd, self.env | dict(env or {}), stdin)
        with process:
            self._groups.add(process.pid)
            streams = (bytearray(), bytearray())
            try:
                self._follow(process, streams, on_tick)
            except BaseException:
                _end(process)
                raise
            finally:
                stdout, stderr = (kept[-OUTPUT_LIMIT:].decode(errors="replace") for kept in streams)
                self.last_output = finished = Finished(process.returncode, stdout, stderr)
                if not _signal_group(process.pid, 0):  # an empty group's number may go to a stranger
                    self._groups.discard(process.pid)
        # Ctrl-C reaches a command that is just starting, and a shutdown reaches all. Neither is its failure.
        if finished.status in _INTERRUPTED and self.stop.wait(_STOP_FOLLOWS):
            raise Cancelled
        return finished

    def _start(
        self, argv: Sequence[str], cwd: Path, env: dict[str, str], stdin: str | None
    ) -> subprocess.Popen[bytes]:
        with ExitStack() as stack:
            source = None
            if stdin is not None:
                source = stack.enter_context(tempfile.TemporaryFile())
                source.write(stdin.encode(errors="replace"))
                source.seek(0)
            try:
                return subprocess.Popen(
                    argv,
                    cwd=cwd,
                    env=env | {"PWD": str(cwd)},
                    stdin=source or subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    bufsize=0,
                    start_new_session=True,
                )
            except (OSError, ValueError) as error:
                raise CannotRun(f"cannot start `{argv[0]}`: {getattr(error, 'strerror', error)}") from None

    def _follow(
        self,
        process: subprocess.Popen[bytes],
        streams: tuple[bytearray, bytearray],
        on_tick: Callable[[], None] | None,
    ) -> None:
        """Collect output until the process exits, not until its pipes close: a daemon may hold them."""
        with selectors.PollSelector() as pipes:
            for pipe, kept in zip((process.stdout, process.stderr), streams, strict=True):
                assert pipe is not None
                pipes.register(pipe, selectors.EVENT_READ, kept)
            next_tick = time.monotonic() + _TICK
            while process.poll() is None:
                if pipes.get_map():
                    _read(pipes, _TICK)
                else:
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(_TICK)
                if time.monotonic() >= next_tick and process.poll() is None:
                    next_tick = time.monotonic() + _TICK
                    if on_tick:
                        on_tick()
                    self.check()
            _read(pipes, 0)


def kill_marked(mark: str, strangers: set[int]) -> None:
    """Kill the processes whose mark starts with `mark`, and their groups, until none is left."""
    for _ in range(200):
        with one_at_a_time:
            newcomers = set(psutil.pids()) - strangers
        marked = [pid for pid in newcomers if _mark_of(pid).startswith(mark)]
        if not marked:
            return
        for pid in marked:
            with suppress(ProcessLookupError):
                _signal_group(os.getpgid(pid), signal.SIGKILL)
        time.sleep(0.005)


def _mark_of(pid: int) -> str:
    try:
        return psutil.Process(pid).environ().get(MARK, "")
    except (psutil.Error, OSError):
        return ""


def _read(pipes: selectors.BaseSelector, timeout: float) -> None:
    for key, _ in pipes.select(timeout):
        if chunk := os.read(key.fd, 1 << 20):  # all that a pipe can hold
            key.data.extend(chunk)
            if len(key.data) > 2 * OUTPUT_LIMIT:
                del key.data[:-OUTPUT_LIMIT]
        else:
            pipes.unregister(key.fileobj)


def _end(process: subprocess.Popen[bytes]) -> None:
    _signal_group(process.pid, signal.SIGTERM)
    with suppress(subprocess.TimeoutExpired):
        process.wait(_GRACE)
    _signal_group(process.pid, signal.SIGKILL)
    process.wait()


def _signal_group(group: int, number: int) -> bool:
    try:
        os.killpg(group, number)
    except (ProcessLookupError, PermissionError):
        return False
    return True
