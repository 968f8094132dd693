"""Decides what each kind of checkout holds, and keeps a pool of each."""

from __future__ import annotations

import posixpath
import threading
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from climbtui.base.commands import named_files, split_command
from climbtui.base.files import lay_over
from climbtui.base.globs import matcher, within
from climbtui.records.run_id import Version
from climbtui.repo.git import Entry, Git
from climbtui.repo.pool import Pool
from climbtui.repo.template import build_template, folder_entries
from climbtui.store.manifest import Manifest


class Checkouts:
    def __init__(self, manifest: Manifest, git: Git, yardstick: Path, area: Path) -> None:
        self._manifest, self._git, self._yardstick, self._area = manifest, git, yardstick, area
        self._trees = {"baseline": manifest.base, "candidate": manifest.tree}
        self._by_glob = matcher(manifest.settings.hide, manifest.folder)
        self._hidden_paths = set(manifest.yardstick.hidden)
        self._tasks_of_start = Counter(task.fields.get("start") for task in manifest.tasks)
        self._pools: dict[tuple[Version, str | None], Pool] = {}
        self._lock = threading.Lock()

    def pool(self, version: Version, start: str | None = None) -> Pool:
        settings = self._manifest.settings
        # Runs of one task take turns in one checkout rather than pay for its set-up again.
        limit = self._tasks_of_start[start] if start and settings.setup else 1 << 30
        with self._lock:
            if (version, start) not in self._pools:
                build = partial(self._build, version, start)
                self._pools[version, start] = Pool(self._area, self._manifest.name, build, limit)
            return self._pools[version, start]

    def scorer_pool(self, area: Path) -> Pool:
        """The baseline with the yardstick laid over it. It holds the answers, so it lives elsewhere."""

        def build(folder: Path) -> None:
            build_template(self._git, folder, self._manifest.base, hidden=lambda path: False)
            for path in self._manifest.yardstick.files:
                if not path.startswith("/"):
                    lay_over(self.copy_of(path), folder / path)

        return Pool(area, self._manifest.name, build, 1 << 30)

    def copy_of(self, path: str) -> Path:
        """A yardstick file as it was when the climb began."""
        return self._yardstick / path.lstrip("/")

    def _hidden(self, path: str) -> bool:
        return within(path, self._hidden_paths) or self._by_glob(path)

    def _build(self, version: Version, start: str | None, folder: Path) -> None:
        manifest, yardstick = self._manifest, self._manifest.yardstick
        tree: str | None = self._trees[version]
        parent: str | None = manifest.base
        overlay: dict[str, Entry | None] = {}
        hidden: Callable[[str], bool] = self._hidden
        if start in yardstick.revisions:
            tree = parent = yardstick.revisions[start]
            overlay = self._carried(version)
        elif start:
            tree = parent = None
            own = folder_entries(self._git, self.copy_of(yardstick.places[start]), manifest.folder)
            overlay = own | self._carried(version)
            hidden = lambda path: self._by_glob(path) if path in own else self._hidden(path)  # noqa: E731
        parent = parent if manifest.settings.history else None
        build_template(self._git, folder, tree, hidden=hidden, overlay=overlay, parent=parent)
        (folder / manifest.folder).mkdir(parents=True, exist_ok=True)

    def _carried(self, version: Version) -> dict[str, Entry | None]:
        """What a task's own start takes from the version: the changed files, the workflow and `carry`."""
        manifest, settings = self._manifest, self._manifest.settings
        entries = self._git.tree_entries(self._trees[version])
        wanted = {manifest.workflow}
        if settings.run:
            names = named_files(split_command(settings.run))
            wanted |= {posixpath.normpath(posixpath.join(manifest.folder, name)) for name in names}
        elif "load" not in manifest.callbacks:
            from climbtui.workflow.load import load_workflow

            whole = self.pool(version).template()
            wanted |= load_workflow(whole / manifest.workflow, whole).texts.keys()
        carry = matcher(settings.carry, manifest.folder)
        carried = {path: entry for path, entry in entries.items() if path in wanted or carry(path)}
        return {**carried, **{file.path: entries.get(file.path) for file in manifest.files}}
