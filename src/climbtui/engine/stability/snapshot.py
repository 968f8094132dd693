"""Fixes the version that sweeps measure: the tracked files as they are on disk, and their hash."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from climbtui.base.errors import BadInput
from climbtui.base.globs import within
from climbtui.config.load import Config
from climbtui.engine.begin import Checked
from climbtui.engine.stability.chain import Chain, chain_of_files
from climbtui.engine.yardstick import gather_yardstick
from climbtui.repo.change import uncommitted_edits
from climbtui.repo.repository import Repository
from climbtui.runners.checkouts import workflow_files
from climbtui.store.manifest import Manifest

EVALUATION = "the evaluation hash"
_AUTHOR = ("user.name=climbtui", "user.email=climbtui@localhost")


@dataclass(frozen=True)
class Snapshot:
    manifest: Manifest  # its two versions are one and the same
    chain: Chain
    uncommitted: list[str]


def take_snapshot(
    config: Config, checked: Checked, extra: Sequence[Path], learnings: Path, *, pinned: bool
) -> Snapshot:
    repository, settings = checked.repository, config.settings
    git, head, workflow = repository.git, checked.manifest.base, checked.manifest.workflow
    hidden = set(checked.manifest.yardstick.hidden)
    files = [*(repository.root / name for name in workflow_files(checked.manifest, repository.root)), *extra]
    chain = chain_of_files(files, config.folder, pinned=pinned)

    edits = {edit.path: edit.new for edit in uncommitted_edits(repository, head, hidden)}
    edits.pop(repository.path_of(learnings.resolve()), None)  # our own doing, if git tracks it
    tree = git.write_tree(head, edits)
    _check_held(repository, tree, files, hidden)
    if chain_of_files(files, config.folder, pinned=pinned) != chain:
        raise BadInput("A file changed while it was being hashed. Try again.")
    commit = head
    if edits:  # on no branch, so git prunes it in time
        commit = git.with_(*_AUTHOR).text("commit-tree", "--no-gpg-sign", "-m", "Edits", "-p", head, tree)

    yardstick = gather_yardstick(config, repository, workflow, commit)
    manifest = msgspec.structs.replace(checked.manifest, base=commit, tree=tree, yardstick=yardstick)
    if (settings, config.tasks) != (manifest.settings, manifest.tasks):
        raise BadInput("The config changed while it was being hashed. Try again.")
    parts = {EVALUATION: yardstick.hash}
    if settings.run:
        parts["the `run` command"] = hashlib.sha256(repr(settings.run).encode()).hexdigest()
    if pinned and edits:
        parts["the uncommitted edits"] = tree
    clues = {name: digest for name, digest in yardstick.files.items() if not name.startswith("/")}
    return Snapshot(manifest, replace(chain.with_parts(parts), clues=clues), sorted(edits))


def _check_held(repository: Repository, tree: str, files: list[Path], hidden: set[str]) -> None:
    """What is hashed from the disk must be what the checkouts get, through links too."""
    held = repository.git.tree_entries(tree)
    paths = {repository.path_of(path) for file in files for path in (file, file.resolve()) if path.is_file()}
    expected = {path: held.get(path) for path in paths if path[0] != "/" and not within(path, hidden)}
    for path, entry in sorted(repository.on_disk(expected).items()):
        if expected[path] is None:
            raise BadInput(f"Git does not track {path}, so no run would get it. `git add` it first.")
        if expected[path] != entry:
            raise BadInput(
                f"Git is told to overlook edits to {path}, so no run would get them. "
                "Undo that with `git update-index --no-assume-unchanged` or `--no-skip-worktree`."
            )
