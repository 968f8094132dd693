"""The `improve` key of climb.yaml."""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta, Struct

from climbtui.base.commands import Command, split_command
from climbtui.config.convert import KeyMistake
from climbtui.config.models import AgentRef, ModelRef, as_agent, as_model

MOST_PROPOSALS = 20  # in one round


class Improve(Struct, frozen=True):
    """One of `model`, `agent` and `run` is the proposer."""

    model: ModelRef | None = None
    agent: AgentRef | None = None
    run: Command | None = None
    guidance: str = ""  # added to what the proposer is told
    files: list[str] = []  # globs of the files to work on
    proposals: Annotated[int, Meta(ge=1, le=MOST_PROPOSALS)] = 3  # in each round
    rounds: Annotated[int, Meta(ge=1)] = 5
    patience: Annotated[int, Meta(ge=1)] = 2  # rounds in a row with no commit

    def __post_init__(self) -> None:
        if sum(each is not None for each in (self.model, self.agent, self.run)) != 1:
            raise ValueError("name one proposer: a `model`, an `agent`, or your own command as `run`")
        try:
            _ = self.command, self.model is None or as_model(self.model)
        except ValueError as error:
            raise KeyMistake(self.kind, error) from None

    @property
    def kind(self) -> str:
        return "model" if self.model is not None else "agent" if self.agent is not None else "run"

    @property
    def command(self) -> list[str]:
        """The user's own command, if the proposer starts one."""
        command = self.run if self.agent is None else as_agent(self.agent).command
        return [] if command is None else split_command(command)
