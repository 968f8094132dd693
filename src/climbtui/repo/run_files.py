"""What a run did to the files of its checkout, as lists and as a patch."""

from __future__ import annotations

import json
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from climbtui.base.files import MEGABYTE
from climbtui.repo.git import Git, GitError, joined
from climbtui.repo.pool import Checkout

PATCH_LIMIT = MEGABYTE
_NAME_LIMIT = 2000
# What tools leave wherever they run. It is reset like all else, but it is not the run's work.
_LITTER = frozenset(
    {
        ".git",
        "__pycache__",
        ".pytest_cache",
        ".mypy_cache",
        ".ruff_cache",
        ".hypothesis",
        ".venv",
        ".DS_Store",
    }
)


class RunFiles(Struct, frozen=True):
    """Paths are from the checkout's root. New files that git ignores are left out."""

    added: list[str] = []
    changed: list[str] = []
    deleted: list[str] = []
    patch: str = ""
    complete: bool = True  # the patch gives back all that the run left

    @property
    def paths(self) -> list[str]:
        return self.added + self.changed + self.deleted

    def shortened(self) -> RunFiles:
        lists = (names[:_NAME_LIMIT] for names in (self.added, self.changed, self.deleted))
        return RunFiles(next(lists), next(lists), next(lists), self.patch, self.complete)


def run_files(checkout: Checkout, scratch: Path) -> RunFiles:
    checkout.touched = checkout.snapshot.touched()
    changes = checkout.snapshot.changes(checkout.touched, _LITTER)
    inside = f"{checkout.root.name}/"
    added, changed, deleted = (
        sorted(path.removeprefix(inside) for path in paths if path.startswith(inside))
        for paths in (changes.added, changes.changed, changes.deleted)
    )
    if not (everything := added + changed + deleted):
        return RunFiles()
    # The template's rules and index, never the checkout's own: the run may have rewritten those.
    template = Git(checkout.template, {"GIT_DIR": str(checkout.template / ".git")})
    ignored: set[str] = set()
    with suppress(GitError):  # which is also how git says "none"
        ignored = set(
            template.names("check-ignore", "-z", "--stdin", stdin=joined(f"./{p}" for p in everything))
        )
    added, changed, deleted = (
        [p for p in paths if f"./{p}" not in ignored] for paths in (added, changed, deleted)
    )
    patch = _patch(template, checkout.root, added + changed + deleted, scratch)
    return RunFiles(added, changed, deleted, patch or "", complete=patch is not None and not ignored)


def replay(files: RunFiles, checkout: Checkout) -> bool:
    """Put a fresh checkout in the state that the run left. False if the record cannot give that."""
    try:
        if files.complete and files.patch:
            Git(checkout.root)("apply", "--whitespace=nowarn", stdin=files.patch.encode())
    except GitError:
        return False
    return files.complete


def _patch(template: Git, root: Path, paths: list[str], scratch: Path) -> str | None:
    if not paths:
        return ""
    try:
        if sum((root / path).lstat().st_size for path in paths if (root / path).is_file()) > 20 * PATCH_LIMIT:
            return None
        (objects := scratch / "objects").mkdir(parents=True, exist_ok=True)
        stored = json.dumps(str(template.root / ".git/objects"), ensure_ascii=False)
        env = {**template.env, "GIT_WORK_TREE": str(root), "GIT_OBJECT_DIRECTORY": str(objects)}
        git = Git(root, env | {"GIT_ALTERNATE_OBJECT_DIRECTORIES": stored}, ("core.quotePath=false",))
        with git.scratch_index(template.root / ".git/index") as index:
            # Named afresh, since an edit may have kept the file's size and time.
            index("update-index", "--force-remove", "-z", "--stdin", stdin=joined(paths))
            present = (path for path in paths if (root / path).is_file() or (root / path).is_symlink())
            index("update-index", "--add", "--replace", "-z", "--stdin", stdin=joined(present))
            patch = index("diff-index", "--cached", "--patch", "--binary", "HEAD", "--")
        return patch.decode() if len(patch) <= PATCH_LIMIT else None
    except (GitError, OSError, UnicodeDecodeError):
        return None
