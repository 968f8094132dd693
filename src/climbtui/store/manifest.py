"""What is fixed when a climb begins."""

from __future__ import annotations

from msgspec import Struct

from climbtui.config.auto import AutoPolicy
from climbtui.config.settings import Settings
from climbtui.config.task import Task
from climbtui.verdict.findings import ChangedFile, Missing

FORMAT = 1


class Yardstick(Struct, frozen=True):
    """Paths are from the repository's root, or absolute for a file outside it."""

    files: dict[str, str]  # each copied file or folder, and its SHA-256
    hidden: list[str]  # all that no checkout holds and no change may touch
    scorer: list[str]  # the files that the scorer's command names
    places: dict[str, str]  # a rubric, `start` folder or `verify_files` folder as written, and its path
    revisions: dict[str, str]  # a `start` revision as written, and its commit
    hash: str  # the evaluation hash


class Manifest(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    id: str
    created: float
    title: str
    name: str  # of the repository's folder
    folder: str  # the config's, from the repository's root
    workflow: str  # likewise
    settings: Settings
    tasks: list[Task]
    private: list[str]
    yardstick: Yardstick
    seed: int
    base: str
    branch: str | None
    tree: str
    files: list[ChangedFile]
    fingerprints: dict[str, str]  # of the user's files, to see whether they change meanwhile
    refusals: list[Missing]  # found before any run
    notes: list[str]  # likewise
    measure_only: bool
    callbacks: list[str] = []  # the Python functions that it needs, by their argument's name
    past_usd: float | None = None  # a run's mean cost and time in past climbs
    past_seconds: float | None = None
    risk_share: float = 1.0

    @property
    def auto(self) -> AutoPolicy:
        assert isinstance(self.settings.auto, AutoPolicy)
        return self.settings.auto

    @property
    def tuning_count(self) -> int:
        return sum(task.set == "tuning" for task in self.tasks)
