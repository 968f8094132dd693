"""Makes the commit: only the measured tree lands, and anything less is undone."""

from __future__ import annotations

import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from climbtui.base.errors import BadInput, CommitFailed
from climbtui.base.files import remove
from climbtui.base.text import clip
from climbtui.repo.change import Change
from climbtui.repo.git import Git, GitError, joined
from climbtui.repo.repository import SUBMODULE, Repository
from climbtui.repo.undo import Undo

_SHOWN = 4000  # characters of a hook's output or edits


@dataclass(frozen=True)
class Landing:
    change: Change
    message: str
    verify: bool  # whether the repository's hooks run
    notes: Path  # a folder for what it takes to undo this, even after a kill
    undone: Path  # a file for what a hook changed


def land(repository: Repository, landing: Landing, new_branch: str | None = None) -> str:
    """Commit on HEAD, which is the change's base, or as `new_branch`. Returns the commit."""
    git, change = repository.git, landing.change
    branch = repository.branch()
    ref = f"refs/heads/{new_branch or branch}" if new_branch or branch else "HEAD"
    on_disk = repository.on_disk({file.path: file.old for file in change.files})
    to_write = [
        file
        for file in change.files
        if on_disk[file.path] != file.new and SUBMODULE not in [side.mode for side in file[1:] if side]
    ]
    undo = Undo.prepare(repository, landing.notes, ref, change, to_write, temporary=new_branch is not None)
    try:
        with git.scratch_index(repository.git_folder / "index") as index:
            index("read-tree", "--reset", change.tree)
            for file in to_write:
                undo.clear(file.path)
            new_files = joined(file.path for file in to_write if file.new)
            index("checkout-index", "--ignore-skip-worktree-bits", "-u", "-z", "--stdin", stdin=new_files)
            message = _run_hooks(git, index, landing, undo) if landing.verify else landing.message.encode()
        sign = ["-S"] if git.maybe("config", "--type=bool", "commit.gpgSign") == "true" else []
        made = git("commit-tree", *sign, "-p", change.base, change.tree, stdin=message, terminal=bool(sign))
        commit = made.decode().strip()
        if repository.branch() != branch:
            raise CommitFailed("Another branch was checked out while the commit was being made.")
        undo.expect(commit)
        git.set_entries({file.path: file.new for file in change.files})
        subject = landing.message.partition("\n")[0]
        git("update-ref", "-m", f"commit: {subject}", ref, commit, "" if new_branch else change.base)
    except BaseException as error:
        if not undo.landed():
            undo.roll_back()
        if isinstance(error, GitError | OSError):
            raise CommitFailed(str(error)) from None
        raise
    git.maybe("update-index", "-q", "--refresh")
    if landing.verify:
        with suppress(GitError):  # as in git, its result changes nothing
            git("hook", "run", "--ignore-missing", "post-commit", terminal=True)
    return commit


def land_on_branch(repository: Repository, landing: Landing, name: str) -> str:
    """Commit on the measured base as a new branch, in a work tree of its own where the hooks can run."""
    git = repository.git
    if name.startswith("-") or git.maybe("check-ref-format", f"refs/heads/{name}") is None:
        raise BadInput(f"`{name}` cannot be a branch's name. Choose another.")
    if repository.commit_id(f"refs/heads/{name}"):
        raise BadInput(f"The branch `{name}` exists. Choose a new name.")
    hooks = git.text("rev-parse", "--path-format=absolute", "--git-path", "hooks")
    folder = Path(tempfile.mkdtemp(prefix="climbtui-branch-")).resolve()
    try:
        Undo.note_work_tree(landing.notes, folder)
        git.with_("core.hooksPath=/dev/null")("worktree", "add", "--detach", folder, landing.change.base)
        own = Repository.around(folder)
        return land(Repository(own.git.with_(f"core.hooksPath={hooks}"), own.git_folder), landing, name)
    except GitError as error:
        raise CommitFailed(str(error)) from None
    finally:
        git.maybe("worktree", "remove", "--force", folder)
        remove(folder)


def _run_hooks(git: Git, index: Git, landing: Landing, undo: Undo) -> bytes:
    """Run the hooks that `git commit` would, and return the message as they leave it."""
    message = landing.notes / "COMMIT_EDITMSG"
    message.write_text(landing.message, encoding="utf-8")
    hooked = git.with_(GIT_INDEX_FILE=index.env["GIT_INDEX_FILE"], GIT_EDITOR=":")
    refusal = ""
    with git.scratch_index(Path(index.env["GIT_INDEX_FILE"])) as watcher:
        before = _disk_tree(watcher)
        kept = undo.keep_copies([file.path for file in git.differences(landing.change.tree, before)])
        try:
            for hook, *args in (
                ["pre-commit"],
                ["prepare-commit-msg", message, "message"],
                ["commit-msg", message],
            ):
                hooked("hook", "run", "--ignore-missing", str(hook), "--", *map(str, args), terminal=True)
        except GitError as error:
            refusal = f"The {hook} hook stopped the commit:\n{clip(error.said, _SHOWN)}\n"
        after = _disk_tree(watcher)
        edits = git.patch(before, after, "--binary") or git.patch(
            landing.change.tree, index.text("write-tree")
        )
        if edits:
            landing.undone.write_bytes(edits)
            undo.put_back([file.path for file in git.differences(before, after)], kept, before)
            refusal += (
                "A hook changed files, but only the measured tree may land. "
                f"Its edits are undone, and saved as {landing.undone.name} with the climb:\n"
                f"{clip(edits.decode(errors='replace'), _SHOWN)}"
            )
    if refusal:
        raise CommitFailed(refusal + "Fix the cause and approve again, or approve with --no-verify.")
    return message.read_bytes()


def _disk_tree(index: Git) -> str:
    index("add", "--update")
    return index.text("write-tree")
