"""The keys of climb.yaml."""

from __future__ import annotations

from typing import Annotated, Literal

from msgspec import Meta, Struct, field
from yaml import Node

from climbtui.base.commands import Command, split_command
from climbtui.config.auto import AutoPolicy
from climbtui.config.cluster import Cluster
from climbtui.config.convert import KeyMistake
from climbtui.config.improve import Improve
from climbtui.config.models import ModelRef, Price

Count = Annotated[int, Meta(ge=1)]
Jobs = Annotated[int, Meta(ge=1, le=1024)]
Share = Annotated[float, Meta(gt=0, lt=1)]


class Budget(Struct, frozen=True):
    runs: Count | None = None
    usd: Annotated[float, Meta(gt=0)] = 25.0


class Rubric(Struct, frozen=True):
    rubric: str
    model: ModelRef


class Settings(Struct, frozen=True, kw_only=True):
    """All but the tasks. A climb stores these, with an `auto` file already read."""

    workflow: str
    run: Command | None = None
    setup: Command | None = None
    mode: Literal["attended", "auto"] = "attended"
    auto: AutoPolicy | str = field(default_factory=AutoPolicy)
    rule: Literal["evidence", "means"] = "evidence"
    runs: Count | None = None
    min_gain: Share = 0.2
    max_loss: Share | None = None
    jobs: Jobs = 8
    timeout: Annotated[float, Meta(gt=0)] = 1800.0
    budget: Budget = field(default_factory=Budget)
    score: Command | Rubric | None = None
    protect: list[str] = []
    hide: list[str] = []
    carry: list[str] = []
    history: bool = False
    env_file: str | None = None
    seed: int | None = None
    answers: dict[str, bool] = {}  # to a workflow's own questions, by step name
    prices: dict[str, Price] = {}  # by model name
    improve: Improve | None = None
    cluster: str | Cluster | None = None

    def __post_init__(self) -> None:
        for key in ("run", "setup", "score"):
            if isinstance(command := getattr(self, key), str | list):
                try:
                    split_command(command)
                except ValueError as error:
                    raise KeyMistake(key, error) from None
        if self.max_loss is not None and self.rule == "means":
            raise KeyMistake("max_loss", "`rule: means` cannot rule out a loss. Use `rule: evidence`")


class TaskSources(Struct, frozen=True):
    tuning: Node | None = None
    held_out: Node | None = None
    from_: Node | None = field(default=None, name="from")
    task_column: str = "task"
    private: list[str] = []


class ConfigFile(Settings, frozen=True, kw_only=True):
    tasks: TaskSources
