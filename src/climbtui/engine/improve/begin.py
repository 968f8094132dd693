"""Checks everything that an `improve` is given, and stores it. Bad input leaves nothing behind."""

from __future__ import annotations

import posixpath

from msgspec.structs import replace

from climbtui.base.commands import executed_files
from climbtui.base.errors import BadInput
from climbtui.base.globs import matcher, within
from climbtui.config.improve import Improve
from climbtui.config.models import as_model
from climbtui.engine.begin import check_request
from climbtui.engine.improve.files import committed_workflow_files, files_to_edit, texts_to_show
from climbtui.engine.request import ClimbRequest
from climbtui.engine.yardstick import copy_yardstick
from climbtui.repo.repository import Repository
from climbtui.report.improve import LoopReport, Spent
from climbtui.store.climbs import Store
from climbtui.store.improve import Course, StoredLoop, new_loop
from climbtui.store.journal import Started
from climbtui.store.manifest import Manifest

_NO_PROPOSER = (
    "climb.yaml names no proposer. Add `improve: {model: openai:gpt-5}`, `improve: {agent: claude}` "
    "or `improve: {run: python propose.py}`."
)
_MEANS = "`rule: means` cannot see noise, so nothing limits how often a useless proposal is kept."


def begin_loop(request: ClimbRequest, rounds: int | None = None, proposals: int | None = None) -> StoredLoop:
    folder, repository, manifest, terms, _ = check_request(request, unchanged=True)
    if (improve := manifest.settings.improve) is None:
        raise BadInput(_NO_PROPOSER)
    _check_proposer(improve, manifest, repository)
    _check_files(improve, manifest, repository)
    course = Course(rounds or improve.rounds, proposals or improve.proposals)
    with new_loop(Store(folder)) as (draft, loop):
        notes = [*manifest.notes, *([_MEANS] if manifest.settings.rule == "means" else [])]
        manifest = replace(manifest, id=loop.id, notes=notes)
        copy_yardstick(manifest.yardstick, repository.root, draft.yardstick_folder)
        draft.write("climb.json", manifest)
        draft.write("journal.json", [terms])
        draft.write("course.json", course)
        draft.write("report.json", blank_report(loop, manifest, terms, course))
    return loop


def blank_report(loop: StoredLoop, manifest: Manifest, terms: Started, course: Course) -> LoopReport:
    return LoopReport(
        id=loop.id,
        ending=None,
        reason="Starting.",
        workflow=manifest.workflow,
        mode=terms.mode,
        measure_only=manifest.measure_only,
        rounds=[],
        max_rounds=course.max_rounds,
        spent=Spent(),
        max_usd=terms.max_usd,
        max_runs=terms.max_runs,
        seconds=0,
        notes=manifest.notes,
        records=str(loop.runs_folder),
    )


def _check_proposer(improve: Improve, manifest: Manifest, repository: Repository) -> None:
    """It works in a checkout, where a script that is only on disk would be missed after runs were paid."""
    model = as_model(improve.model).name if improve.model else ""
    scripts = {model.removeprefix("scripted:").strip()} if model.startswith("scripted:") else set()
    hides = matcher(manifest.settings.hide, manifest.folder)
    for name in scripts or executed_files(improve.command):
        path = posixpath.normpath(posixpath.join(manifest.folder, name))
        if path.startswith(("/", "../")) or not (scripts or (repository.root / path).is_file()):
            continue
        if repository.git.maybe("cat-file", "-t", f"{manifest.base}:{path}") != "blob":
            if name == "".join(improve.command[:1]) and manifest.settings.setup:
                continue  # such as .venv/bin/propose, which `setup` makes
            raise BadInput(f"The proposer's file {name} is not committed. Commit it: it runs in a checkout.")
        if hides(path) or within(path, manifest.yardstick.hidden):
            raise BadInput(f"The proposer's file {name} is hidden from checkouts. Keep it out of `hide`.")


def _check_files(improve: Improve, manifest: Manifest, repository: Repository) -> None:
    own = committed_workflow_files(manifest, repository.git)
    files = files_to_edit(manifest, repository.git.tree_entries(manifest.base), own)
    if not files:
        raise BadInput("`improve.files` matches no committed file that a change may touch. Correct it.")
    edited = repository.git.names("diff", "--name-only", "--no-renames", "-z", manifest.base, "--")
    if path := next((path for path in edited if path in files), None):
        raise BadInput(f"{path} has uncommitted edits, and proposals start from HEAD. Commit or stash them.")
    if improve.model:
        texts_to_show(repository.root, files)
