"""Makes the one candidate tree from a diff, a branch or the uncommitted edits."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from climbtui.base.errors import BadInput
from climbtui.base.files import MEGABYTE, read_bytes
from climbtui.base.globs import within
from climbtui.repo.diffs import Diff, read_diff
from climbtui.repo.git import Difference, GitError
from climbtui.repo.repository import Repository

_PACK_LIMIT = 2000 * MEGABYTE


@dataclass(frozen=True)
class Change:
    base: str  # the baseline's commit
    tree: str  # the candidate's
    files: list[Difference]


def change_of_tree(repository: Repository, base: str, tree: str, why_empty: str) -> Change:
    if files := repository.git.differences(base, tree):
        return Change(base, tree, files)
    raise BadInput(f"The change is empty: {why_empty}")


def uncommitted_edits(repository: Repository, base: str, never: Collection[str]) -> list[Difference]:
    """To tracked files outside `never`."""
    with repository.git.scratch_index(repository.git_folder / "index") as scratch:
        if scratch.names("ls-files", "--unmerged", "-z"):
            raise BadInput("Some files have unresolved conflicts. Resolve them, and `git add` them.")
        scratch("add", "--update")
        return [edit for edit in scratch.differences(base) if not within(edit.path, never)]


def change_of_edits(repository: Repository, base: str, only: Sequence[str], never: Collection[str]) -> Change:
    """The uncommitted edits, within `only` if given."""
    edits = uncommitted_edits(repository, base, never)
    for path in only:
        if path != "." and not any(within(edit.path, [path]) for edit in edits):
            raise BadInput(f"--only {path} matches no edit. Check the path; a new file counts once staged.")
    chosen = {edit.path: edit.new for edit in edits if not only or "." in only or within(edit.path, only)}
    advice = (
        "no tracked file has uncommitted edits, other than climb.yaml, its tasks or its scorer. "
        "Edit a file, `git add` a new one, or give a diff."
    )
    return change_of_tree(repository, base, repository.git.write_tree(base, chosen), advice)


def change_of_branch(repository: Repository, base: str, revision: str) -> Change:
    """What `revision` has changed since it forked, merged onto `base`."""
    tip = known_commit(repository, revision)
    if not (fork := repository.git.maybe("merge-base", base, tip)):
        raise BadInput(f"`{revision}` shares no history with HEAD. In a shallow clone, fetch more of it.")
    why_empty = f"`{revision}` has nothing that HEAD lacks. Name a branch with a change on it."
    with repository.git.scratch_index(base) as scratch:
        try:
            patch = repository.git.patch(fork, tip, "--binary", "--full-index")
            scratch("apply", "--cached", "--3way", "--allow-empty", "--whitespace=nowarn", stdin=patch)
        except GitError as error:
            raise BadInput(
                f"`{revision}` conflicts with HEAD. Rebase it first. Git says: {error.said}"
            ) from None
        return change_of_tree(repository, base, scratch.text("write-tree"), why_empty)


def change_since(repository: Repository, revision: str) -> Change:
    """HEAD as the candidate, and `revision` as the baseline."""
    tree = repository.git.text("rev-parse", f"{repository.head()}^{{tree}}")
    why_empty = f"HEAD has the same files as `{revision}`. Commit the change, or name an earlier revision."
    return change_of_tree(repository, known_commit(repository, revision), tree, why_empty)


def change_of_diff(repository: Repository, base: str, data: bytes, name: str, folders: list[str]) -> Change:
    """A diff's names count from the root or, if they fit only there, from one of `folders`."""
    diff = read_diff(data, name)
    trees: list[str] = []
    refusals: list[str] = []
    for folder, level in product(dict.fromkeys([".", *folders]), diff.levels):
        try:
            trees.append(_applied(repository, base, diff, folder, level))
        except GitError as error:
            refusals.append(error.said)
        if trees and diff.from_root:
            break
    if not trees:
        said = min(refusals, key=lambda said: "does not exist" in said).replace("error: ", "")
        raise BadInput(
            f"{name} does not apply to HEAD: {'; '.join(said.splitlines()[:4])}. "
            "Make it again against the committed files, with `git diff --binary`."
        )
    if len(set(trees)) > 1:
        raise BadInput(
            f"{name} fits files in more than one folder. Make it with `git diff`, which says which."
        )
    change = change_of_tree(repository, base, trees[0], f"{name} leaves every file as it is.")
    if diff.was_coloured:
        _check_ids(diff, change, name)
    return change


def known_commit(repository: Repository, revision: str) -> str:
    if commit := repository.commit_id(revision):
        return commit
    raise BadInput(f"`{revision}` names no commit. Check the name; in a shallow clone, fetch it first.")


def _applied(repository: Repository, base: str, diff: Diff, folder: str, level: int) -> str:
    options = ["--cached", "--whitespace=nowarn", "--no-ignore-whitespace", f"-p{level}"]
    options += [f"--directory={folder}"] if folder != "." else []
    # Git takes a hunk with no context after it for the file's end, unless told that context may be absent.
    strictness = [[], ["--unidiff-zero"]] if diff.has_context else [["--unidiff-zero"]]
    refusals = []
    with repository.git.scratch_index(base) as scratch:
        for loosened, text in product(strictness, diff.texts()):
            try:
                scratch("apply", *options, *loosened, stdin=text)
                return scratch.text("write-tree")
            except GitError as error:
                refusals.append(error)
    raise refusals[0]


def _check_ids(diff: Diff, change: Change, name: str) -> None:
    """Taking the colour out also takes out escapes that a file itself holds; git's ids show that."""
    edits = [(file.old.id, file.new.id) for file in change.files if file.old and file.new]
    for old, new in re.findall(r"(?m)^index (\w+)\.\.(\w+)", diff.texts()[0].decode(errors="replace")):
        results = [after for before, after in edits if before.startswith(old)]
        if results and not any(after.startswith(new) for after in results):
            raise BadInput(f"{name} is coloured, and cannot be read exactly. Make it with `--no-color`.")


def restore_candidate(repository: Repository, base: str, pack: Path) -> None:
    """Bring back a stored candidate's objects, which git prunes in time since no branch holds them."""
    if not repository.commit_id(base):
        raise BadInput(
            f"The repository no longer has {base[:10]}, where this climb began. Start a new climb."
        )
    repository.git("unpack-objects", "-q", stdin=read_bytes(pack, _PACK_LIMIT))
