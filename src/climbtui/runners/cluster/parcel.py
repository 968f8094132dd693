"""What every worker is sent once: the manifest, both versions and the yardstick. It holds no variable."""

from __future__ import annotations

import io
import os
import tarfile
from collections.abc import Callable, Mapping
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from climbtui.base.commands import split_command
from climbtui.base.errors import BadInput
from climbtui.base.files import MEGABYTE
from climbtui.base.globs import matcher
from climbtui.config.settings import Rubric
from climbtui.repo.git import Git
from climbtui.runners.bench import Materials
from climbtui.runners.cluster.bundles import Bundle, make_bundles, unbundle
from climbtui.runners.environment import PATH_LISTS, path_inside
from climbtui.runners.interpreters import check_interpreters
from climbtui.store.manifest import Manifest

PARCEL_LIMIT = 500 * MEGABYTE


class _Parcel(Struct, frozen=True):
    manifest: bytes  # as JSON, the form in which it is stored
    root: bytes  # of the user's repository
    bundles: list[Bundle]
    yardstick: bytes  # as a tar file


def pack(materials: Materials) -> bytes:
    """Raises BadInput for what cannot travel."""
    manifest, git = materials.manifest, materials.git
    settings, yardstick = manifest.settings, manifest.yardstick
    by_command = isinstance(settings.score, str | list)
    if by_command and (outside := [path for path in yardstick.scorer if path.startswith("/")]):
        raise BadInput(f"The scorer {outside[0]} cannot travel to a cluster. Move it into the repository.")
    commits = {manifest.base, *yardstick.revisions.values()}
    hidden = matcher(settings.hide, manifest.folder)
    bundles = list(make_bundles(git, commits, [manifest.tree], history=settings.history, unused=hidden))
    with tarfile.open(fileobj=(copies := io.BytesIO()), mode="w") as archive:
        for path in sorted(materials.yardstick.glob("*")):
            archive.add(path, path.name)
    parcel = _Parcel(msgspec.json.encode(manifest), os.fsencode(git.root), bundles, copies.getvalue())
    if len(packed := msgspec.msgpack.encode(parcel)) > PARCEL_LIMIT:
        raise BadInput(
            f"The two versions and the yardstick come to {len(packed) // MEGABYTE} MB, over a cluster's "
            f"limit of {PARCEL_LIMIT // MEGABYTE} MB. Leave `history` off, and let `setup` fetch large files."
        )
    return packed


def unpack(packed: bytes, folder: Path, variables: Mapping[str, str]) -> Materials:
    parcel = msgspec.msgpack.decode(packed, type=_Parcel)
    manifest = msgspec.json.decode(parcel.manifest, type=Manifest)
    root, copies, users_root = folder / "repository", folder / "yardstick", Path(os.fsdecode(parcel.root))
    for bundle in parcel.bundles:
        unbundle(bundle, root)
    with tarfile.open(fileobj=io.BytesIO(parcel.yardstick)) as archive:
        archive.extraction_filter = getattr(tarfile, "tar_filter", None)  # new in Python 3.11.4
        archive.extractall(copies)
    if users_root.is_dir():  # this worker can see the user's tree, and so might its Python
        check_interpreters(variables, users_root, [])

    def moved(path: str) -> str:
        """A path into the user's repository leads into this one, and from there to a run's checkout."""
        inside = path_inside(path, users_root)
        return path if inside is None else str(root / inside)

    return Materials(_with_commands(manifest, moved), Git(root), copies, _with_paths(variables, moved))


def _with_commands(manifest: Manifest, moved: Callable[[str], str]) -> Manifest:
    commands = {
        key: list(map(moved, split_command(command)))
        for key in ("run", "setup", "score")
        if (command := getattr(manifest.settings, key)) and not isinstance(command, Rubric)
    }
    return replace(manifest, settings=replace(manifest.settings, **commands))


def _with_paths(variables: Mapping[str, str], moved: Callable[[str], str]) -> dict[str, str]:
    return {
        name: os.pathsep.join(map(moved, value.split(os.pathsep))) if name in PATH_LISTS else value
        for name, value in variables.items()
    }
