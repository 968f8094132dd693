"""A person's answer to a pending question, and the commit that a yes leads to."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from climbtui.base.errors import BadInput, CommitFailed
from climbtui.base.files import remove, write_whole
from climbtui.base.locks import is_locked, locked
from climbtui.base.secrets import Secrets
from climbtui.repo.change import Change, restore_candidate
from climbtui.repo.git import GitError
from climbtui.repo.guard import fingerprints
from climbtui.repo.landing import Landing, land, land_on_branch
from climbtui.repo.repository import Repository
from climbtui.repo.undo import Undo
from climbtui.report.figures import outcome_line
from climbtui.report.model import Report
from climbtui.report.stored import forget_report, read_report, save_report, with_outcome
from climbtui.report.text import commit_message
from climbtui.store.climbs import Store, StoredClimb
from climbtui.store.journal import Committed, Entry, NotCommitted, Rejected, Replied
from climbtui.store.manifest import Manifest

_GUARD = "climbtui-guard"  # in the git folder: one commit at a time, whichever climb.yaml it comes from


def approve(climb: StoredClimb, branch: str | None = None, verify: bool = True) -> Report:
    """Commit a pending keep, or say yes to the workflow's own question for the whole climb."""
    with _answering(climb) as report:
        if report.question is not None:
            return _reply(climb, report, yes=True, note="")
        return commit(climb, report, branch, verify)


def reject(climb: StoredClimb, note: str = "") -> Report:
    with _answering(climb) as report:
        if report.question is not None:
            return _reply(climb, report, yes=False, note=note)
        return _noted(climb, report, Rejected(note))


def commit(climb: StoredClimb, report: Report, branch: str | None = None, verify: bool = True) -> Report:
    """The caller holds the climb. If the commit fails, the report says why and it can be tried again."""
    manifest, store = climb.manifest(), Store(climb.config_folder)
    repository = Repository.around(climb.config_folder)
    with locked(repository.git_folder / _GUARD):
        _recover(store, repository)
        try:
            restore_candidate(repository, manifest.base, climb.pack)
            change = Change(
                manifest.base, manifest.tree, repository.git.differences(manifest.base, manifest.tree)
            )
            if branch is None:
                _check_unmoved(repository, manifest, change)
            store.landing.mkdir()
            write_whole(store.landing / "climb", climb.folder.name.encode())
            landing = Landing(
                change, commit_message(report), verify, store.landing, climb.folder / "undone.diff"
            )
            made = (
                land(repository, landing) if branch is None else land_on_branch(repository, landing, branch)
            )
            report = _noted(climb, report, Committed(made, branch or manifest.branch))
        except (CommitFailed, GitError, OSError) as error:
            if _recover(store, repository):
                return read_report(climb, held=True)
            report = _noted(climb, report, NotCommitted(_secrets(climb, manifest).hide(str(error))))
        finally:
            _recover(store, repository)
    return report


def recover(store: Store) -> None:
    """Finish or undo a commit that a kill cut short."""
    if store.landing.exists():
        repository = Repository.around(store.folder.parent)
        if not is_locked(repository.git_folder / _GUARD):  # or a hook that runs climbtui would wait for ever
            with locked(repository.git_folder / _GUARD):
                _recover(store, repository)


def _recover(store: Store, repository: Repository) -> bool:
    """True if the commit had landed."""
    landed = Undo.recover(repository, store.landing)
    if landed:
        climb = StoredClimb(store.folder / "climbs" / (store.landing / "climb").read_text())
        if climb.folder.is_dir() and not isinstance(climb.journal()[-1], Committed):
            made, ref = landed
            branch = None if ref == "HEAD" else ref.removeprefix("refs/heads/")
            _noted(climb, read_report(climb, held=True), Committed(made, branch))
        (store.landing / "plan.json").unlink()
    remove(store.landing)
    return landed is not None


@contextmanager
def _answering(climb: StoredClimb) -> Iterator[Report]:
    if read_report(climb).verdict is None:
        raise BadInput(f"Climb {climb.id} is still running. Answer once it has a verdict.")
    with climb.held():
        recover(Store(climb.config_folder))
        report = read_report(climb, held=True)
        if not report.answerable:
            raise BadInput(
                f"Climb {climb.id} ({report.verdict}) has no pending question. {outcome_line(report)}"
            )
        yield report


def _reply(climb: StoredClimb, report: Report, *, yes: bool, note: str) -> Report:
    assert report.question is not None
    return _noted(climb, report, Replied(report.question_step, report.question, None, yes, note))


def _noted(climb: StoredClimb, report: Report, entry: Entry) -> Report:
    forget_report(climb)
    climb.note(entry)
    report = with_outcome(report, climb.journal())
    save_report(climb, report)
    return report


def _check_unmoved(repository: Repository, manifest: Manifest, change: Change) -> None:
    advice = f"`climbtui approve {manifest.id} --branch NAME` commits it on the measured base."
    if problem := repository.operation_under_way():
        raise CommitFailed(problem)
    if repository.head() != manifest.base or repository.branch() != manifest.branch:
        raise CommitFailed(f"HEAD or the branch has moved since the climb began. {advice}")
    now = fingerprints(repository, change, manifest.workflow)
    if changed := [path for path, before in manifest.fingerprints.items() if now[path] != before]:
        raise CommitFailed(f"{changed[0]} has changed since the climb began. {advice}")


def _secrets(climb: StoredClimb, manifest: Manifest) -> Secrets:
    from climbtui.runners.environment import user_environment

    env_file = manifest.settings.env_file
    present = env_file and (climb.config_folder / env_file).is_file()
    return Secrets(user_environment(climb.config_folder, env_file if present else None))
