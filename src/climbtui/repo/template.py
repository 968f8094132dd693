"""Builds the repository that checkouts are copied from. It shares nothing with the user's."""

from __future__ import annotations

import json
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path

from climbtui.base.errors import CannotRun
from climbtui.repo.git import Entry, Git
from climbtui.repo.repository import SUBMODULE

# The same for both versions, so that the commit tells a run nothing.
_AUTHOR = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "climbtui"), ("EMAIL", "climbtui@localhost"), ("DATE", "946684800 +0000"))
}
# Copies keep each file's size and time but not its inode, and git need not read them all again for that.
_CONFIG = """[core]
	repositoryFormatVersion = {version}
	checkStat = minimal
	trustCtime = false
	fsmonitor = false
{line_ends}
[user]
	name = climbtui
	email = climbtui@localhost
[commit]
	gpgSign = false
[gc]
	auto = 0
"""
_PLAIN_CHECKOUT = (
    "core.sparseCheckout=false",
    "core.splitIndex=false",
    "core.untrackedCache=false",
    "core.ignoreStat=false",
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "submodule.recurse=false",
)


def build_template(
    source: Git,
    folder: Path,
    tree: str | None,
    *,
    hidden: Callable[[str], bool],
    overlay: Mapping[str, Entry | None] | None = None,
    parent: str | None = None,
) -> str:
    """Check out `tree` with `overlay` laid over it, less what is hidden, as one commit on `parent`."""
    edits = dict(overlay or {})
    for path, entry in {**(source.tree_entries(tree) if tree else {}), **edits}.items():
        if hidden(path):
            edits[path] = None
        elif entry and entry.mode == SUBMODULE and (source.root / path / ".git").exists():
            edits[path] = Entry(SUBMODULE, _build_submodule(source.root, folder, path, entry.id, hidden))
    if edits or not tree:
        tree = source.write_tree(tree, edits)
    parents = ["-p", parent] if parent else []
    commit = source.with_(**_AUTHOR).text(
        "commit-tree", "--no-gpg-sign", "-m", "Start", *parents, f"{tree}^{{tree}}"
    )

    own = folder / ".git"
    _start_repository(source, own, commit)
    objects, shallow = (
        source.text("rev-parse", "--path-format=absolute", "--git-path", "objects", "--git-path", "shallow")
    ).split("\n")
    # Only what the commit reaches is packed, so no hidden file or later fix can be dug up.
    packer = source.with_(
        GIT_OBJECT_DIRECTORY=own / "objects",
        GIT_ALTERNATE_OBJECT_DIRECTORIES=json.dumps(objects, ensure_ascii=False),
    )
    effort = [] if parent else ["--window=0", "--compression=1"]
    packer(
        "pack-objects", "--revs", "--quiet", *effort, own / "objects/pack/pack", stdin=f"{commit}\n".encode()
    )
    if parent and Path(shallow).exists():
        shutil.copy(shallow, own)
    # Through the user's repository, so that its filters (LFS, line ends) apply.
    source.with_(*_PLAIN_CHECKOUT, GIT_WORK_TREE=folder, GIT_INDEX_FILE=own / "index")(
        "read-tree", "-u", "--reset", commit
    )
    return commit


def folder_entries(git: Git, folder: Path, prefix: str) -> dict[str, Entry | None]:
    """Store a folder's files in git, and name them as if it stood at `prefix`."""
    with git.with_(GIT_WORK_TREE=folder).scratch_index() as scratch:
        scratch("add", "--all", "--force")
        return {(Path(prefix) / path).as_posix(): entry for path, entry in scratch.index_entries().items()}


def _start_repository(source: Git, own: Path, commit: str) -> None:
    sha256 = len(commit) == 64
    settings = (source.maybe("config", "--get-regexp", r"^core\.(autocrlf|eol)$") or "").splitlines()
    line_ends = "\n".join("\t" + line.removeprefix("core.").replace(" ", " = ", 1) for line in settings)
    config = _CONFIG.format(version=int(sha256), line_ends=line_ends)
    for name in ("objects/pack", "refs/heads"):
        (own / name).mkdir(parents=True)
    (own / "config").write_text(config + ("[extensions]\n\tobjectFormat = sha256\n" if sha256 else ""))
    (own / "HEAD").write_text("ref: refs/heads/main\n")
    (own / "refs/heads/main").write_text(f"{commit}\n")


def _build_submodule(root: Path, folder: Path, path: str, commit: str, hidden: Callable[[str], bool]) -> str:
    source = Git(root / path)
    if source.maybe("cat-file", "-e", commit) is None:
        raise CannotRun(f"the submodule {path} lacks commit {commit[:8]}. Run `git submodule update`")
    return build_template(source, folder / path, commit, hidden=lambda inner: hidden(f"{path}/{inner}"))
