"""Which files the proposer is asked to work on."""

from __future__ import annotations

import posixpath
import tempfile
from collections.abc import Collection, Mapping
from pathlib import Path

from climbtui.base.errors import BadInput
from climbtui.base.files import read_text
from climbtui.base.globs import matcher, within
from climbtui.repo.git import Entry, Git
from climbtui.runners.checkouts import Checkouts, workflow_files
from climbtui.store.manifest import Manifest
from climbtui.verdict.auto import settings_path

_SHOWN_LIMIT = 200_000  # bytes of all the files that a model may rewrite


def files_to_edit(manifest: Manifest, entries: Mapping[str, Entry], own: Collection[str]) -> list[str]:
    """Those of `improve.files`, or else those that `auto` covers, or else the workflow's `own`."""
    settings, policy = manifest.settings, manifest.auto
    assert settings.improve
    barred, hidden = matcher(settings.hide + settings.protect, manifest.folder), {*manifest.yardstick.hidden}
    open_to_change = [
        path
        for path, entry in entries.items()
        if entry.mode.startswith("100") and not barred(path) and not within(path, hidden)
    ]
    if settings.improve.files:
        return list(filter(matcher(settings.improve.files, manifest.folder), open_to_change))
    listed = matcher(policy.files, posixpath.dirname(manifest.workflow), contents=False)
    keyed = settings_path(policy, manifest.workflow)
    covered = [
        path for path in open_to_change if path != manifest.workflow and (listed(path) or path == keyed)
    ]
    return covered or [path for path in open_to_change if path in own]


def texts_to_show(root: Path, files: list[str], own: Collection[str] = ()) -> dict[str, str]:
    """For a model: the files to work on, after those of the workflow's `own` that are short."""
    if not files or sum((root / path).stat().st_size for path in files) > _SHOWN_LIMIT:
        raise BadInput("A model can rewrite up to 200 kB of files. Name the ones to edit in `improve.files`.")
    background = [path for path in own if (root / path).stat().st_size <= _SHOWN_LIMIT // 10]
    return {path: read_text(root / path, _SHOWN_LIMIT) for path in dict.fromkeys(background + files)}


def committed_workflow_files(manifest: Manifest, git: Git) -> list[str]:
    if manifest.settings.run:
        return [manifest.workflow]
    with tempfile.TemporaryDirectory(prefix="climbtui-") as name:
        area = Path(name).resolve()
        return workflow_files(manifest, Checkouts(manifest, git, area, area).pool("baseline").template())
