"""Checks everything that a climb is given, and stores it. Bad input leaves nothing behind."""

from __future__ import annotations

import posixpath
import secrets
import shutil
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from climbtui.base.errors import BadInput, ClimbError
from climbtui.base.files import MEGABYTE
from climbtui.base.secrets import Secrets
from climbtui.base.text import counted, one_line
from climbtui.config.auto import AutoPolicy
from climbtui.config.load import Config, load_config
from climbtui.engine import inspection
from climbtui.engine.answer import recover
from climbtui.engine.budget import first_terms
from climbtui.engine.programs import programs_of
from climbtui.engine.request import ChangeSource, ClimbRequest
from climbtui.engine.unchecked import unchecked_tasks
from climbtui.engine.yardstick import copy_yardstick, gather_yardstick
from climbtui.repo import change as changes
from climbtui.repo.change import Change
from climbtui.repo.diffs import DIFF_LIMIT
from climbtui.repo.guard import fingerprints, refuse_uncommitted
from climbtui.repo.repository import Repository
from climbtui.report.model import Headline
from climbtui.runners.cluster.settings import check_cluster
from climbtui.runners.environment import user_environment
from climbtui.runners.interpreters import check_interpreters
from climbtui.store.climbs import Store, StoredClimb
from climbtui.store.journal import Started
from climbtui.store.manifest import Manifest, Yardstick
from climbtui.verdict.findings import ChangedFile

_PAST_CLIMBS = 20  # that a forecast looks at


class Checked(NamedTuple):
    folder: Path  # the config's
    repository: Repository
    manifest: Manifest
    terms: Started
    diff: str


def begin_climb(request: ClimbRequest) -> StoredClimb:
    checked = check_request(request)
    manifest, repository = checked.manifest, checked.repository
    copy = partial(copy_yardstick, manifest.yardstick, repository.root)
    return _store(Store(checked.folder), repository, manifest, checked.terms, checked.diff, copy)


def check_request(request: ClimbRequest, *, unchanged: bool = False) -> Checked:
    """With `unchanged` there is no change yet, and the manifest has HEAD as both versions."""
    folder = (request.config.parent if request.config else request.folder or Path.cwd()).resolve()
    config = load_config(request.config, folder, request.keys)
    settings = config.settings
    terms = first_terms(settings, len(config.tasks), request.overrides)
    variables = user_environment(folder, settings.env_file)
    repository = Repository.around(folder)
    check_cluster(settings, terms.cluster, request.callbacks.names, folder)
    recover(Store(folder))
    _check_repository(repository)
    workflow, head = repository.path_of(folder / settings.workflow), repository.head()
    with ThreadPoolExecutor(1) as beside:
        programs = programs_of(settings, config.tasks, repository.git, head, workflow)
        interpreters = beside.submit(check_interpreters, variables, repository.root, programs)
        yardstick = gather_yardstick(config, repository, workflow, head)
        change, title = (
            (Change(head, repository.git.text("rev-parse", f"{head}^{{tree}}"), []), settings.workflow)
            if unchanged
            else _change(request.change, repository, head, yardstick, folder)
        )
        diff = shown_diff(repository, change)
        hidden = Secrets(variables)
        inspection.refuse_secrets(hidden, diff, config)
        manifest = _manifest(request, config, repository, change, workflow, yardstick, title)
        notes = [*manifest.notes, *inspection.cautions(config, repository, change, variables)]
        interpreters.result()
    manifest = replace(manifest, notes=notes, files=_without_secrets(manifest.files, hidden))
    return Checked(folder, repository, manifest, terms, hidden.hide(diff))


def begin_proposal(parent: StoredClimb, manifest: Manifest, change: Change, terms: Started) -> StoredClimb:
    """A climb of `change` on the yardstick that `parent` stores. `manifest` gives all else."""
    repository, settings = Repository.around(parent.config_folder), manifest.settings
    hidden = Secrets(user_environment(parent.config_folder, settings.env_file))
    _check_repository(repository)
    refuse_uncommitted(repository, change, manifest.workflow)
    files = inspection.judged_files(repository.git, change, manifest.auto, manifest.workflow)
    manifest = replace(
        manifest,
        created=time.time(),
        base=change.base,
        tree=change.tree,
        files=_without_secrets(files, hidden),
        fingerprints=fingerprints(repository, change, manifest.workflow),
        refusals=inspection.refusals_of(change, manifest.yardstick, settings.protect, manifest.folder),
    )
    copy = partial(shutil.copytree, parent.yardstick_folder, symlinks=True)
    diff = hidden.hide(shown_diff(repository, change))
    return _store(Store(parent.config_folder), repository, manifest, terms, diff, copy)


def _store(
    store: Store,
    repository: Repository,
    manifest: Manifest,
    terms: Started,
    diff: str,
    copy_yardstick_to: Callable[[Path], object],
) -> StoredClimb:
    with store.drafting() as draft:
        copy_yardstick_to(draft.yardstick_folder)
        reach = f"{manifest.tree}\n^{manifest.base}^{{tree}}\n".encode()
        draft.pack.write_bytes(repository.git("pack-objects", "--revs", "--quiet", "--stdout", stdin=reach))
        (draft.folder / "change.diff").write_bytes(diff.encode())
        draft.write("climb.json", replace(manifest, id=draft.id))
        draft.write("journal.json", [terms])
        return store.publish(draft)


def _without_secrets(files: list[ChangedFile], secrets: Secrets) -> list[ChangedFile]:
    return msgspec.json.decode(secrets.hide(msgspec.json.encode(files).decode()), type=list[ChangedFile])


def _check_repository(repository: Repository) -> None:
    if problem := repository.operation_under_way():
        raise BadInput(problem)
    if Path(tempfile.gettempdir()).resolve().is_relative_to(repository.root):
        raise BadInput("Checkouts must live outside the repository, but TMPDIR is inside it. Set another.")


def _change(
    source: ChangeSource, repository: Repository, head: str, yardstick: Yardstick, folder: Path
) -> tuple[Change, str]:
    """The change, and what to call it."""
    given = [source.diff, source.from_rev, source.base_rev, source.only or None]
    if sum(each is not None for each in given) > 1:
        raise BadInput("Give one of a diff, --from, --base and --only: each says what the change is.")
    if source.diff is not None:
        near = [path for path in map(repository.path_of, (Path.cwd(), folder)) if not path.startswith("/")]
        change = changes.change_of_diff(repository, head, source.diff, source.diff_name, near)
        origin = posixpath.basename(source.diff_name)
    elif source.from_rev is not None:
        change, origin = (
            changes.change_of_branch(repository, head, source.from_rev),
            f"from {source.from_rev}",
        )
    elif source.base_rev is not None:
        change, origin = changes.change_since(repository, source.base_rev), f"HEAD against {source.base_rev}"
    else:
        only = [repository.path_of(path.absolute()) for path in source.only]
        change, origin = changes.change_of_edits(repository, head, only, set(yardstick.hidden)), "uncommitted"
    what = change.files[0].path if len(change.files) == 1 else counted(len(change.files), "file")
    return change, one_line(f"{what} ({origin})", 120)


def shown_diff(repository: Repository, change: Change) -> str:
    diff = repository.git.patch(change.base, change.tree, "--find-renames")
    if len(diff) > DIFF_LIMIT:
        raise BadInput(f"The change's diff is over the limit of {DIFF_LIMIT // MEGABYTE} MB. Split it.")
    if odd := next(
        (f.path for f in change.files if f.path.encode(errors="replace").decode() != f.path), None
    ):
        raise BadInput(f"The name {odd!a} is not UTF-8. Rename the file.")
    return diff.decode(errors="backslashreplace")


def _manifest(
    request: ClimbRequest,
    config: Config,
    repository: Repository,
    change: Change,
    workflow: str,
    yardstick: Yardstick,
    title: str,
) -> Manifest:
    settings, git, folder = config.settings, repository.git, repository.path_of(config.folder)
    if workflow.startswith("/") or git.maybe("cat-file", "-t", f"{change.base}:{workflow}") != "blob":
        exists = (repository.root / workflow).is_file()
        advice = "Commit it first: that is the baseline." if exists else "Check `workflow:` in climb.yaml."
        raise BadInput(
            f"The workflow file {settings.workflow} is {'not committed' if exists else 'not there'}. {advice}"
        )
    refusals = inspection.refusals_of(change, yardstick, settings.protect, folder)
    committable = not refusals and request.change.base_rev is None
    if committable and (request.change.diff is not None or request.change.from_rev is not None):
        refuse_uncommitted(repository, change, workflow)
    callbacks = request.callbacks.names
    past = _past_headlines(Store(config.folder), workflow)
    priced = [each for each in past if each.priced_calls and not each.unknown_cost_calls]
    assert isinstance(settings.auto, AutoPolicy)
    return Manifest(
        id="",
        created=time.time(),
        title=title,
        name=repository.root.name or "repository",
        folder=folder,
        workflow=workflow,
        settings=settings,
        tasks=config.tasks,
        private=config.private,
        yardstick=yardstick,
        seed=secrets.randbits(32) if settings.seed is None else settings.seed,
        base=change.base,
        branch=repository.branch(),
        tree=change.tree,
        files=inspection.judged_files(git, change, settings.auto, workflow),
        fingerprints=fingerprints(repository, change, workflow) if committable else {},
        refusals=refusals,
        notes=unchecked_tasks(config, git, change.base, workflow, callbacks),
        measure_only=request.dry_run or request.change.base_rev is not None,
        callbacks=callbacks,
        past_usd=priced[0].usd / priced[0].runs_started if priced else None,
        past_seconds=past[0].mean_run_seconds if past else None,
    )


def _past_headlines(store: Store, workflow: str) -> list[Headline]:
    found = []
    for climb in store.climbs()[:_PAST_CLIMBS]:
        with suppress(ClimbError):
            found.append(climb.read("headline.json", Headline))
    return [headline for headline in found if headline.workflow == workflow and headline.runs]
