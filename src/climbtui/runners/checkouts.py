"""Decides what each kind of checkout holds, and keeps a pool of each."""

from __future__ import annotations

import posixpath
import threading
from collections import Counter
from functools import cache, partial
from pathlib import Path, PurePosixPath

from climbtui.base.commands import named_files, split_command
from climbtui.base.files import lay_over
from climbtui.base.globs import matcher, within
from climbtui.records.run_id import Version
from climbtui.repo.git import Entry, Git
from climbtui.repo.pool import Pool
from climbtui.repo.template import build_template, folder_entries
from climbtui.store.manifest import Manifest


def workflow_files(manifest: Manifest, checkout: Path) -> list[str]:
    """The workflow file, its prompts and its settings. Raises BadInput if it does not load."""
    if manifest.settings.run:
        return [manifest.workflow]
    from climbtui.workflow.load import load_workflow

    return list(load_workflow(checkout / manifest.workflow, checkout).texts)


class Checkouts:
    def __init__(self, manifest: Manifest, git: Git, yardstick: Path, area: Path) -> None:
        self._manifest, self._git, self._yardstick, self._area = manifest, git, yardstick, area
        self._trees = {"baseline": manifest.base, "candidate": manifest.tree}
        self._by_glob = matcher(manifest.settings.hide, manifest.folder)
        self._hidden_paths = set(manifest.yardstick.hidden)
        self._tasks_at = Counter(self._place_of(task.fields.get("start")) for task in manifest.tasks)
        self._answers = self._hidden_paths.difference(self._tasks_at)
        self._carried = cache(self._carried_files)
        self._pools: dict[tuple[Version, str | None], Pool] = {}
        self._lock = threading.Lock()

    def pool(self, version: Version, start: str | None = None) -> Pool:
        place = self._place_of(start)
        # Runs of one task take turns in one checkout rather than pay for its set-up again.
        limit = self._tasks_at[place] if start and self._manifest.settings.setup else 1 << 30
        with self._lock:
            if (version, place) not in self._pools:
                build = partial(self._build, version, start)
                self._pools[version, place] = Pool(self._area, self._manifest.name, build, limit)
            return self._pools[version, place]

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

    def _place_of(self, start: str | None) -> str | None:
        """A start's commit or folder, which is the same however it is spelt."""
        yardstick = self._manifest.yardstick
        return start and (yardstick.revisions.get(start) or yardstick.places[start])

    def _build(self, version: Version, start: str | None, folder: Path) -> None:
        manifest = self._manifest
        commit = manifest.yardstick.revisions.get(start) if start else manifest.base
        parent = commit if manifest.settings.history else None
        if not start:
            build_template(self._git, folder, self._trees[version], hidden=self._hidden, parent=parent)
        elif commit:
            overlay = self._carried(version)
            build_template(self._git, folder, commit, hidden=self._hidden, overlay=overlay, parent=parent)
        else:
            overlay = self._folder_files(manifest.yardstick.places[start]) | self._carried(version)
            build_template(self._git, folder, None, hidden=self._by_glob, overlay=overlay)
        (folder / manifest.folder).mkdir(parents=True, exist_ok=True)

    def _folder_files(self, place: str) -> dict[str, Entry | None]:
        """A start folder's files, named as in the checkout, less any answers that are kept among them."""
        covered = self._by_glob(f"{place}/\0")  # `hide: [cases]` is not meant to empty `start: cases/a`
        files = {}
        for name, entry in folder_entries(self._git, self.copy_of(place), "").items():
            inner = (f"{place}/{part}" for part in (PurePosixPath(name), *PurePosixPath(name).parents[:-1]))
            if self._answers.isdisjoint(inner) and (covered or not self._by_glob(f"{place}/{name}")):
                files[posixpath.normpath(posixpath.join(self._manifest.folder, name))] = entry
        return files

    def _carried_files(self, version: Version) -> dict[str, Entry | None]:
        """What a task's own start takes from the version: the changed files, the workflow and `carry`."""
        manifest, settings = self._manifest, self._manifest.settings
        entries = self._git.tree_entries(self._trees[version])
        wanted = {manifest.workflow}
        if settings.run:
            names = named_files(split_command(settings.run))
            wanted |= {posixpath.normpath(posixpath.join(manifest.folder, name)) for name in names}
        elif "load" not in manifest.callbacks:
            wanted.update(workflow_files(manifest, self.pool(version).template()))
        carry = matcher(settings.carry, manifest.folder)
        paths = [path for path in entries if path in wanted or carry(path)]
        paths += [file.path for file in manifest.files]
        return {path: entries.get(path) for path in paths if not self._hidden(path)}
