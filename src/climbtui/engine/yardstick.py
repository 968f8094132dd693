"""Gathers the yardstick, which both versions meet alike: the config, the tasks and the graders."""

from __future__ import annotations

import hashlib
import os
import posixpath
import re
import shutil
from pathlib import Path

import msgspec

from climbtui.base.commands import executed_files, named_files, split_command
from climbtui.base.errors import BadInput
from climbtui.base.globs import matcher
from climbtui.base.text import one_line
from climbtui.config.load import Config
from climbtui.config.settings import Rubric
from climbtui.repo.repository import Repository
from climbtui.store.climbs import FOLDER, Damaged, StoredClimb
from climbtui.store.manifest import Manifest, Yardstick

_NOT_COPIED = (".git", "__pycache__")
_PLACE_FIELDS = ("start", "verify_files")
_SCRIPT = re.compile(r"[\w./-]{1,200}\.(py|sh|js|mjs|ts|rb|pl|R)")


def gather_yardstick(config: Config, repository: Repository, workflow: str, base: str) -> Yardstick:
    """Raises BadInput for a file, folder or revision that the config names and that is not there."""
    folder, settings = config.folder, config.settings
    scorer = {
        name: folder / name for name in _scorer_files(config) if repository.path_of(folder / name) != workflow
    }
    places, revisions = _task_places(config, repository, workflow)
    places |= scorer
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
    graders = {*(paths[name] for name in scorer), *(map(repository.path_of, _verify_scripts(config)))}
    return Yardstick(files, sorted(hidden), sorted(graders), paths, revisions, digest)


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
        stand_in = [model.removeprefix("scripted:").strip()] if model.startswith("scripted:") else []
        if stand_in and not (config.folder / stand_in[0]).is_file():
            raise BadInput(f"The grader's script {stand_in[0]} is not there. Check `score.model`.")
        return [score.rubric, *stand_in]
    if not score:
        return []
    argv = split_command(score)
    scripts = executed_files(argv)
    for name in scripts if {"-m", "-c"}.isdisjoint(argv) else ():
        installed = "/" in name and config.settings.setup
        if _SCRIPT.fullmatch(name) and not installed and not (config.folder / name).is_file():
            raise BadInput(f"The scorer {name} is not there. Check `score`.")
    interpreter = {posixpath.normpath(argv[0])} - scripts
    names = named_files(argv) - interpreter
    return sorted(name for name in names if os.path.isfile(config.folder / name))  # noqa: PTH113


def _verify_scripts(config: Config) -> set[Path]:
    """The repository's scripts that `verify` executes. Runs may need them, but no change may edit one."""
    found = set()
    for fields in (task.fields for task in config.tasks if "verify" in task.fields):
        hidden = config.folder / fields["verify_files"] if "verify_files" in fields else None
        for name in executed_files(split_command(fields["verify"])):
            if os.path.isfile(config.folder / name) and not (hidden and (hidden / name).exists()):  # noqa: PTH113
                found.add(config.folder / name)
    return found


def _link_out_of(folder: Path) -> Path | None:
    """A relative link that would lead nowhere, or elsewhere, once the folder is copied."""
    for link in (path.relative_to(folder) for path in folder.rglob("*") if path.is_symlink()):
        if Path(os.path.normpath(link.parent / (folder / link).readlink())).parts[:1] == ("..",):
            return link
    return None


def _task_places(
    config: Config, repository: Repository, workflow: str
) -> tuple[dict[str, Path], dict[str, str]]:
    """The files and folders, and the commits, that tasks name."""
    places: dict[str, Path] = {}
    revisions: dict[str, str] = {}
    named = {(f, task.fields[f]): task for task in config.tasks for f in _PLACE_FIELDS if f in task.fields}
    for (field, name), task in named.items():
        path, has = (
            config.folder / name,
            f"The task `{one_line(task.text)}` has `{field}: {one_line(name, 200)}`",
        )
        if os.path.isdir(path) or (field == "verify_files" and os.path.isfile(path)):  # noqa: PTH112, PTH113
            if (repository.root / workflow).is_relative_to(path.resolve()):
                raise BadInput(f"{has}, which holds the workflow file. Give it a folder of its own.")
            if field == "verify_files" and path.is_dir() and not any(path.iterdir()):
                raise BadInput(f"{has}, which is empty. Put the hidden files there.")
            if link := _link_out_of(path):
                raise BadInput(f"{has}, whose link `{link}` leads out of it. Put a copy there instead.")
            places[name] = path
        elif field == "verify_files":
            raise BadInput(f"{has}, but there is no such folder. Correct it.")
        elif "\0" not in name and (commit := repository.commit_id(name)):
            revisions[name] = commit
        else:
            raise BadInput(f"{has}, but there is no such folder or revision. Correct it, or fetch it.")
    starts = {places[name].resolve() for field, name in named if field == "start" and name in places}
    for field, name in named:
        if field == "verify_files" and places[name].resolve() in starts:
            raise BadInput(
                f"`{name}` is both a `start` and `verify_files`, so it hides nothing. Keep them apart."
            )
    return places, revisions
