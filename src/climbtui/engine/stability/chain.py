"""The evaluation chain: all that must be the same for two results to be comparable."""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from climbtui.base.errors import BadInput
from climbtui.engine.yardstick import digest_of
from climbtui.repo.repository import Repository


@dataclass(frozen=True)
class Chain:
    parts: Mapping[str, str]  # the digest of each file, by name, and of each part that is no file
    git_sha: str | None
    pinned: bool = False  # the commit is inside the hash
    clues: Mapping[str, str] = field(default_factory=dict)  # digests of the files that a part comes from

    @property
    def hash(self) -> str:
        listing = [sorted(self.parts.items()), [self.git_sha] if self.pinned else []]
        return hashlib.sha256(json.dumps(listing).encode()).hexdigest()

    @property
    def described(self) -> dict[str, str]:
        """What to store, so that a later change can be named."""
        pin = {"the commit": self.git_sha or "none"} if self.pinned else {}
        return dict(sorted({**self.clues, **self.parts, **pin}.items()))

    def with_parts(self, parts: Mapping[str, str]) -> Chain:
        return replace(self, parts={**self.parts, **parts})


def chain_of_files(paths: Iterable[Path], folder: Path, *, pinned: bool = False) -> Chain:
    """Files are named from the root of the repository around `folder`, so that every clone agrees."""
    repository = None
    with suppress(BadInput):
        repository = Repository.around(folder)
    root = repository.root if repository else folder.resolve()
    parts = {_name(path, root): _digest(path) for path in paths}
    return Chain(parts, repository.commit_id("HEAD") if repository else None, pinned)


def changed_parts(before: Mapping[str, str], after: Mapping[str, str]) -> list[str]:
    return [
        name + ("" if name in before and name in after else " (added)" if name in after else " (left out)")
        for name in sorted({*before, *after})
        if before.get(name) != after.get(name)
    ]


def _name(path: Path, root: Path) -> str:
    name = os.path.relpath(path.parent.resolve() / path.name, root)
    return os.fsencode(name).decode(errors="backslashreplace")


def _digest(path: Path) -> str:
    try:
        if digest := digest_of(path):
            return digest
    except OSError as error:
        raise BadInput(f"Cannot read {error.filename}: {error.strerror}.") from None
    raise BadInput(f"There is no file {path}. Check the name.")
