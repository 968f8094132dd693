"""Gathers the yardstick, which both versions meet alike: the config, the tasks and the graders."""

from __future__ import annotations

import hashlib
import os
import posixpath
import shutil
from collections.abc import Iterator
from pathlib import Path

import msgspec

from climbtui.base.commands import named_files, split_command
from climbtui.base.errors import BadInput
from climbtui.base.globs import matcher, within
from climbtui.base.text import one_line
from climbtui.config.load import Config
from climbtui.config.settings import Rubric
from climbtui.repo.repository import Repository
from climbtui.store.climbs import FOLDER, Damaged, StoredClimb
from climbtui.store.manifest import Manifest, Yardstick

_NOT_COPIED = (".git", "__pycache__")


def gather_yardstick(config: Config, repository: Repository, workflow: str, base: str) -> Yardstick:
    """Raises BadInput for a file, folder or revision that the config names and that is not there."""
    folder, settings = config.folder, config.settings
    scorer = {
        name: folder / name for name in _scorer_files(config) if repository.path_of(folder / name) != workflow
    }
    places, revisions = dict(scorer), {}
    for field, name, text in _task_places(config):
        if name in places or name in revisions:
            continue
        if (folder / name).is_dir() or (field == "verify_files" and (folder / name).is_file()):
            places[name] = folder / name
            if (
                within(workflow, {repository.path_of(places[name].resolve())})
                or places[name].resolve() == repository.root
            ):
                raise BadInput(
                    f"The `{field}` folder `{name}` holds the workflow file. Give it a folder of its own."
                )
        elif field == "start" and (commit := repository.commit_id(name)):
            revisions[name] = commit
        else:
            kinds = "folder or revision" if field == "start" else "folder"
            raise BadInput(
                f"The task `{one_line(text)}` has `{field}: {name}`, but there is no such {kinds}. "
                "Correct it."
            )

    sources = {repository.path_of(path): path for path in (*config.files, *places.values())}
    if workflow in sources:
        raise BadInput(f"{workflow} is both the workflow file and part of the yardstick. Keep them apart.")
    files = {path: digest_of(source) for path, source in sources.items()}
    hidden = {
        *files,
        repository.path_of(folder / FOLDER),
        *(repository.path_of(p.resolve()) for p in sources.values()),
    }
    if settings.env_file:
        hidden.add(repository.path_of(folder / settings.env_file))
    paths = {name: repository.path_of(path) for name, path in places.items()}

    protected = matcher(settings.protect, repository.path_of(folder))
    entries = repository.git.tree_entries(base) if settings.protect else {}
    evaluated = [
        [config.tasks, config.private, settings.score, settings.setup, revisions],
        {name: files[path] for name, path in paths.items()},
        {path: entry for path, entry in entries.items() if protected(path)},
    ]
    digest = hashlib.sha256(msgspec.json.encode(evaluated, order="sorted")).hexdigest()
    return Yardstick(files, sorted(hidden), sorted(paths[name] for name in scorer), paths, revisions, digest)


def copy_yardstick(yardstick: Yardstick, root: Path, to: Path) -> None:
    for path in yardstick.files:
        source, copy = root / path, to / path.lstrip("/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir():
            shutil.copytree(
                source, copy, symlinks=True, ignore=shutil.ignore_patterns(*_NOT_COPIED), dirs_exist_ok=True
            )
        elif not copy.exists():
            shutil.copy2(source, copy)


def changed_since(climb: StoredClimb, manifest: Manifest, root: Path) -> list[str]:
    """The yardstick's files that now differ on disk. Raises where going on would mix two yardsticks."""
    yardstick = manifest.yardstick
    for path, digest in yardstick.files.items():
        if digest_of(climb.yardstick_folder / path.lstrip("/")) != digest:
            raise Damaged(f"Climb {climb.id} is damaged: its copy of {path} has changed. Start a new climb.")
    changed = [path for path, digest in yardstick.files.items() if digest_of(root / path) != digest]
    if outside := [path for path in changed if path in yardstick.scorer and path.startswith("/")]:
        raise BadInput(f"The scorer {outside[0]} has changed since this climb began. Start a new climb.")
    return changed


def digest_of(path: Path) -> str:
    """The SHA-256 of a file, or of a folder's names and contents; "" for nothing."""
    if path.is_file():
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    if not path.is_dir():
        return ""
    children = (child for child in sorted(path.iterdir()) if child.name not in _NOT_COPIED)
    listing = "".join(f"{c.name}\0{c.readlink() if c.is_symlink() else digest_of(c)}\0" for c in children)
    return hashlib.sha256(os.fsencode(listing)).hexdigest()


def _scorer_files(config: Config) -> list[str]:
    score = config.settings.score
    if isinstance(score, Rubric):
        from climbtui.workflow.calls.rubric import read_rubric

        read_rubric(config.folder / score.rubric)
        model = score.model if isinstance(score.model, str) else score.model.name
        scripts = [model.removeprefix("scripted:").strip()] if model.startswith("scripted:") else []
        if scripts and not (config.folder / scripts[0]).is_file():
            raise BadInput(f"The grader's script {scripts[0]} is not there. Check `score.model`.")
        return [score.rubric, *scripts]
    if not score:
        return []
    argv = split_command(score)
    names = (
        named_files(argv) - {argv[0]}
        if posixpath.basename(argv[0]).startswith("python")
        else named_files(argv)
    )
    return sorted(name for name in names if os.path.isfile(config.folder / name))  # noqa: PTH113


def _task_places(config: Config) -> Iterator[tuple[str, str, str]]:
    for task in config.tasks:
        for field in ("start", "verify_files"):
            if field in task.fields:
                yield field, task.fields[field], task.text
