"""Lends checkouts that are set up, with the environment to run commands in them."""

from __future__ import annotations

import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from climbtui.base.commands import Command, split_command
from climbtui.base.errors import CannotRun, TimedOut
from climbtui.base.files import empty
from climbtui.base.processes import Processes
from climbtui.base.secrets import Secrets
from climbtui.base.text import last_words
from climbtui.base.turns import one_at_a_time
from climbtui.repo.git import Git
from climbtui.repo.pool import Checkout, Pool
from climbtui.runners.checkouts import Checkouts
from climbtui.runners.environment import Environment
from climbtui.store.manifest import Manifest


@dataclass(frozen=True)
class Materials:
    """All that it takes to make a climb's runs."""

    manifest: Manifest
    git: Git  # a repository that holds both versions
    yardstick: Path  # the folder of its copies
    variables: Mapping[str, str]
    load: Callable[..., Any] | None = None
    score: Callable[[dict[str, Any]], float] | None = None


class Bench:
    def __init__(self, materials: Materials, area: Path) -> None:
        self._manifest, self._settings, self._area = materials.manifest, materials.manifest.settings, area
        self.checkouts = Checkouts(materials.manifest, materials.git, materials.yardstick, area)
        self.environment = Environment(materials.variables, materials.git.root, area)
        self.secrets = Secrets(materials.variables)
        self._emptied: list[Path] = []  # to remove a folder and make another takes longer

    @contextmanager
    def lend(self, pool: Pool, stop: threading.Event) -> Iterator[tuple[Checkout, Path]]:
        """A checkout that is set up, and an empty folder beside it."""
        with one_at_a_time:
            scratch = (
                self._emptied.pop() if self._emptied else Path(tempfile.mkdtemp(prefix="", dir=self._area))
            )
        setup = self._settings.setup
        try:
            with pool.lend(stop, partial(self._set_up, setup, scratch, stop) if setup else None) as checkout:
                yield checkout, scratch
        finally:
            with one_at_a_time:
                empty(scratch)
                self._emptied.append(scratch)

    def _set_up(self, setup: Command, scratch: Path, stop: threading.Event, root: Path) -> None:
        argv = self.environment.mapped(split_command(setup), root)
        try:
            with Processes(self.environment.of(root, scratch), self._settings.timeout, stop) as processes:
                done = processes.run(argv, root / self._manifest.folder)
        except TimedOut:
            raise CannotRun(f"`setup` timed out after {self._settings.timeout:g} s") from None
        if done.status:
            raise CannotRun(f"`setup` failed (exit {done.status}){last_words(done.stderr or done.stdout)}")
