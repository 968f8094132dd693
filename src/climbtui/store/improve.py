"""One `improve` on disk: its yardstick, its rounds and their proposals."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from msgspec import Struct

from climbtui.base.files import remove, write_whole
from climbtui.store.climbs import Store, StoredClimb, new_name

Step = Literal[
    "empty",
    "repeated",
    "broken",
    "refused",
    "unseen",  # outside `auto`, and no person has answered
    "skipped",
    "queued",
    "climbed",  # its climb says the rest
    "overfitted",
    "outdone",  # a rival was committed first
    "deferred",  # its round ended for another reason
]


class FailedRun(Struct, frozen=True):
    """A tuning run of the committed version, as the proposer reads it."""

    name: str  # R1, R2, … within its round
    task: dict[str, object]  # the fields that a run sees
    score: float
    summary: str
    output: str
    findings: list[str]
    record: str  # a file in the loop's folder of runs


class Proposal(Struct, kw_only=True):
    label: str  # "2.1" is round 2's first
    title: str
    reasoning: str = ""
    cites: list[FailedRun] = []
    step: Step = "queued"
    reason: str = ""  # why it stopped at that step. The proposer reads this, so it holds nothing held out
    tree: str = ""
    edits: str = ""  # a digest of its added and removed lines
    outside: list[str] = []  # why it is outside `auto`
    quotes: list[str] = []  # the tuning tasks whose text it adds
    needs_person: list[str] = []  # why automatic mode did not commit its keep
    allowed: bool = False  # a person saw it, and let it run
    origin: str | None = None  # the earlier proposal that this one tries again
    retried: bool = False
    climb: str | None = None  # its folder's name
    risk_share: float = 0.0


class Round(Struct):
    number: int
    base: str
    wanted: int  # new proposals
    failures: list[FailedRun] | None = None  # None until the survey is over
    surveyed: int = 0  # runs
    score: float | None = None  # their mean
    proposals: list[Proposal] = []
    closed: bool = False


class Course(Struct):
    """The loop's limits, and all that it has done."""

    max_rounds: int
    proposals: int
    patient_from: int = 0  # so many rounds do not count against `patience`
    rounds: list[Round] = []

    def every_proposal(self) -> list[Proposal]:
        return [proposal for round in self.rounds for proposal in round.proposals]


class Answer(Struct, frozen=True):
    run: bool
    note: str = ""


@dataclass(frozen=True)
class StoredLoop(StoredClimb):
    """Laid out like a climb with no change, whose runs are the surveys and the proposer's calls."""

    def course(self) -> Course:
        return self.read("course.json", Course)

    def climb_of(self, proposal: Proposal) -> StoredClimb | None:
        """None if it has none, or `climbtui clean` has removed it."""
        folder = self.folder.parents[1] / "climbs" / (proposal.climb or "")
        return StoredClimb(folder) if proposal.climb and folder.is_dir() else None

    def patch(self, label: str) -> str:
        path = self.folder / f"{label}.diff"
        return self._bytes(path.name).decode(errors="replace") if path.exists() else ""

    def save_patch(self, label: str, patch: str) -> None:
        write_whole(self.folder / f"{label}.diff", patch.encode())

    def answer(self, label: str) -> Answer | None:
        name = f"{label}.answer"
        return self.read(name, Answer) if (self.folder / name).exists() else None

    def save_answer(self, label: str, answer: Answer) -> None:
        """In a file of its own, so that a person can answer while the loop runs."""
        self.write(f"{label}.answer", answer)


def loops_in(store: Store) -> list[StoredLoop]:
    """Newest first."""
    return [StoredLoop(folder) for folder in sorted(_home(store).glob("[0-9]*"), reverse=True)]


@contextmanager
def new_loop(store: Store) -> Iterator[tuple[StoredLoop, StoredLoop]]:
    """A draft to fill, and the loop that it becomes once it is whole."""
    store.prepare()
    name = new_name()
    draft, loop = StoredLoop(_home(store) / f"draft.{name}"), StoredLoop(_home(store) / name)
    draft.runs_folder.mkdir(parents=True)
    draft.yardstick_folder.mkdir()
    try:
        yield draft, loop
        draft.folder.rename(loop.folder)
    finally:
        remove(draft.folder)


def find_loop(store: Store, wanted: str) -> StoredLoop | None:
    """The loop that an id means, if it means no climb. `last` is one that holds the latest work."""
    loops, climbs = loops_in(store), store.climbs()
    if wanted == "last":
        latest = climbs[0].folder.name if climbs else ""
        newer = loops[0] if loops and loops[0].folder.name > latest else None
        return newer or (loop_of(climbs[0]) if climbs else None)
    found = [each for each in (*loops, *climbs) if wanted and each.id.startswith(wanted)]
    return found[0] if len(found) == 1 and isinstance(found[0], StoredLoop) else None


def loop_of(climb: StoredClimb) -> StoredLoop | None:
    """The loop that proposed a climb, if one did."""
    path = climb.folder / "proposed_by"
    loop = StoredLoop(_home(Store(climb.config_folder)) / path.read_text()) if path.exists() else None
    return loop if loop and loop.folder.is_dir() else None


def mark_as_proposed(climb: StoredClimb, loop: StoredLoop) -> None:
    write_whole(climb.folder / "proposed_by", loop.folder.name.encode())


def _home(store: Store) -> Path:
    return store.folder / "improve"
