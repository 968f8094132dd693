"""The `.climb` folder, and one climb's files in it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import msgspec

from climbtui.base.errors import BadInput
from climbtui.base.files import remove, write_whole
from climbtui.base.locks import is_locked, locked
from climbtui.config.find import CONFIG_NAME, find_config
from climbtui.records.run_id import RunId
from climbtui.store.journal import Entry

if TYPE_CHECKING:
    from climbtui.store.manifest import Manifest

T = TypeVar("T")

FOLDER = ".climb"
_CLIMB_NAME = re.compile(r"\d{8}T\d{12}-[0-9a-f]{8}")
_RECORD_NAME = re.compile(r"(\d+)-(\d+)-(baseline|candidate)-(\d+)\.jsonl")


def new_name() -> str:
    """For a folder: it sorts by time, and ends in the id."""
    return f"{datetime.now(UTC):%Y%m%dT%H%M%S%f}-{os.urandom(4).hex()}"


def record_name(run: RunId, try_number: int) -> str:
    return f"{run.task}-{run.attempt}-{run.version}-{try_number}.jsonl"


class Damaged(BadInput):
    pass


class _Format(msgspec.Struct):
    format: int


@dataclass(frozen=True)
class StoredClimb:
    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name.rpartition("-")[2]

    @property
    def config_folder(self) -> Path:
        return self.folder.parents[2]

    @property
    def runs_folder(self) -> Path:
        return self.folder / "runs"

    @property
    def yardstick_folder(self) -> Path:
        return self.folder / "yardstick"

    @property
    def pack(self) -> Path:
        """The candidate's git objects, which git would prune from the repository in time."""
        return self.folder / "candidate.pack"

    def diff(self) -> str:
        return self._bytes("change.diff").decode(errors="replace")

    def manifest(self) -> Manifest:
        from climbtui.store.manifest import FORMAT, Manifest

        if self.read("climb.json", _Format).format > FORMAT:
            raise Damaged(f"Climb {self.id} was stored by a later climbtui. Upgrade to open it.")
        return self.read("climb.json", Manifest)

    def journal(self) -> list[Entry]:
        return self.read("journal.json", list[Entry])

    def note(self, entry: Entry) -> None:
        self.write("journal.json", [*self.journal(), entry])

    def read(self, name: str, schema: type[T]) -> T:
        try:
            return msgspec.json.decode(self._bytes(name), type=schema)
        except (msgspec.MsgspecError, UnicodeDecodeError) as error:
            raise Damaged(f"Climb {self.id} is damaged: {name}: {error}.") from None

    def write(self, name: str, value: object) -> None:
        write_whole(self.folder / name, msgspec.json.encode(value))

    def record_path(self, run: RunId, try_number: int) -> Path:
        return self.runs_folder / record_name(run, try_number)

    def records(self) -> list[tuple[RunId, int]]:
        """Each stored run and try, by attempt."""
        names = os.listdir(self.runs_folder) if self.runs_folder.is_dir() else []  # noqa: PTH208
        found = filter(None, map(_RECORD_NAME.fullmatch, names))
        tries = [
            (RunId(int(m[1]), int(m[2]), "baseline" if m[3] == "baseline" else "candidate"), int(m[4]))
            for m in found
        ]
        return sorted(tries, key=lambda each: (each[0].attempt, each))

    def held(self) -> AbstractContextManager[None]:
        """Only the holder measures or answers the climb."""
        return locked(self.folder / "lock")

    def is_live(self) -> bool:
        return is_locked(self.folder / "lock")

    def _bytes(self, name: str) -> bytes:
        try:
            return (self.folder / name).read_bytes()
        except OSError as error:
            raise Damaged(f"Climb {self.id} is damaged: {name}: {error.strerror}.") from None


class Store:
    def __init__(self, config_folder: Path) -> None:
        self.folder = config_folder.resolve() / FOLDER
        self.landing = self.folder / "landing"  # there only while a commit is being made
        self.sweeps = self.folder / "stability"
        self._climbs = self.folder / "climbs"

    @classmethod
    def around(cls, start: Path) -> Store:
        """The nearest one: beside a climb.yaml, or left by a climb from Python, which needs none."""
        for folder in (start, *start.parents):
            if (folder / CONFIG_NAME).is_file() or (folder / FOLDER / "climbs").is_dir():
                return cls(folder)
        return cls(find_config(start).parent)

    def prepare(self) -> Path:
        """The folder, made if need be, ignoring itself in git."""
        self.folder.mkdir(exist_ok=True)
        if not (self.folder / ".gitignore").exists():
            (self.folder / ".gitignore").write_text("*\n")
        return self.folder

    @contextmanager
    def drafting(self) -> Iterator[StoredClimb]:
        """A new climb's folder. It is listed only once `publish` finds it whole."""
        self.prepare()
        draft = StoredClimb(self._climbs / f"draft.{new_name()}")
        draft.runs_folder.mkdir(parents=True)
        try:
            with draft.held():
                yield draft
        finally:
            remove(draft.folder)

    def publish(self, draft: StoredClimb) -> StoredClimb:
        return StoredClimb(draft.folder.rename(self._climbs / draft.folder.name.removeprefix("draft.")))

    def drafts(self) -> list[StoredClimb]:
        return [StoredClimb(folder) for folder in self._climbs.glob("draft.*")]

    def climbs(self) -> list[StoredClimb]:
        """Newest first. No file is read."""
        return [StoredClimb(self._climbs / name) for name in self._names()]

    def find(self, wanted: str) -> StoredClimb:
        """By its id, a unique prefix of that, or `last`."""
        if not (names := self._names()):
            raise BadInput("There are no climbs here yet. Start one with `climbtui run`.")
        found = names[:1] if wanted == "last" else [n for n in names if wanted and n[-8:].startswith(wanted)]
        if not found:
            raise BadInput(f"No climb has the id `{wanted}`. `climbtui list` shows them.")
        if len(found) > 1:
            ids = ", ".join(name[-8:] for name in found[:5])
            raise BadInput(f"`{wanted}` starts more than one id: {ids}. Type more of it.")
        return StoredClimb(self._climbs / found[0])

    def _names(self) -> list[str]:
        names = os.listdir(self._climbs) if self._climbs.is_dir() else []  # noqa: PTH208
        return sorted(filter(_CLIMB_NAME.fullmatch, names), reverse=True)
