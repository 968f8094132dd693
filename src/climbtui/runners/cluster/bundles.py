"""Turns a repository and its submodules into git bundles, and those into a repository again."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from msgspec import Struct

from climbtui.base.errors import BadInput
from climbtui.repo.git import Git, joined
from climbtui.repo.repository import SUBMODULE

_LINE_ENDS = {"core.autocrlf": "false", "core.eol": "native"}


class Bundle(Struct, frozen=True):
    path: str  # of a submodule; "" for the repository itself
    data: bytes
    object_format: str
    shallow: list[str]  # the commits whose parents stay behind
    config: dict[str, str]
    attributes: bytes  # .git/info/attributes


def make_bundles(
    git: Git,
    commits: Collection[str],
    trees: Collection[str],
    *,
    history: bool,
    unused: Callable[[str], bool],
    path: str = "",
) -> Iterator[Bundle]:
    """Raises BadInput for what cannot travel, unless it is `unused`: in no checkout."""
    tips = [*commits, *trees]
    entries = [each for tip in tips for each in git.tree_entries(tip).items() if not unused(path + each[0])]
    _refuse_filters(git, tips, path, unused)
    yield _bundle(git, commits, tips, history, path)

    submodules: dict[str, set[str]] = {}
    for name, entry in entries:
        if entry.mode == SUBMODULE and (git.root / name / ".git").exists():
            submodules.setdefault(name, set()).add(entry.id)
    for name, ids in submodules.items():
        inner = Git(git.root / name)
        if lacking := next((id for id in ids if inner.maybe("cat-file", "-e", id) is None), None):
            raise BadInput(f"The submodule {name} lacks commit {lacking[:8]}. Run `git submodule update`.")
        yield from make_bundles(inner, ids, (), history=False, unused=unused, path=f"{path}{name}/")


def unbundle(bundle: Bundle, root: Path) -> None:
    (folder := root / bundle.path).mkdir(parents=True, exist_ok=True)
    git, own = Git(folder), folder / ".git"
    git("init", "--quiet", "--template=", f"--object-format={bundle.object_format}")
    for name, value in bundle.config.items():
        git("config", name, value)
    (own / "info").mkdir(exist_ok=True)
    (own / "info/attributes").write_bytes(bundle.attributes)
    if bundle.shallow:
        (own / "shallow").write_text("".join(f"{commit}\n" for commit in bundle.shallow))
    (file := own / "climb.bundle").write_bytes(bundle.data)
    git("bundle", "unbundle", file)
    file.unlink()


def _bundle(git: Git, commits: Collection[str], tips: list[str], history: bool, path: str) -> Bundle:
    """`git bundle create` wants refs in the user's repository, and cannot leave history out."""
    places = ("--path-format=absolute", "--git-path", "shallow", "--git-path", "info/attributes")
    object_format, *files = git.text("rev-parse", "--show-object-format", *places).split("\n")
    own_shallow, attributes = (file.read_bytes() if file.is_file() else b"" for file in map(Path, files))
    shallow = own_shallow.decode().split() if history else sorted(commits)
    wanted = "".join(f"{line}\n" for line in (*(f"--shallow {commit}" for commit in shallow), *tips))
    pack = git("pack-objects", "--revs", "--quiet", "--delta-base-offset", "--stdout", stdin=wanted.encode())
    refs = "".join(f"{tip} refs/climb/{number}\n" for number, tip in enumerate(tips))
    header = f"# v3 git bundle\n@object-format={object_format}\n{refs}\n".encode()
    config = {name: git.text("config", "--default", usual, name) for name, usual in _LINE_ENDS.items()}
    return Bundle(path, header + pack, object_format, shallow, config, attributes)


def _refuse_filters(git: Git, tips: list[str], path: str, unused: Callable[[str], bool]) -> None:
    """A worker would get the pointer or the ciphertext in place of the file, and score that."""
    keys = git.maybe("config", "--name-only", "--get-regexp", r"^filter\..*\.(smudge|process)$") or ""
    drivers = {key.removeprefix("filter.").rpartition(".")[0] for key in keys.splitlines()}
    for tip in tips if drivers else ():
        with git.scratch_index(tip) as scratch:
            names = joined(name for name in scratch.index_entries() if not unused(path + name))
            found = scratch.names("check-attr", "--cached", "-z", "--stdin", "filter", stdin=names)
        for name, driver in zip(found[::3], found[2::3], strict=True):
            if driver in drivers:
                raise BadInput(
                    f"{path}{name} goes through git's `{driver}` filter, so it cannot travel to a cluster. "
                    "List such files in `hide`, and let `setup` fetch those that runs need."
                )
