"""The errors that users are meant to see."""

from __future__ import annotations

# What a user's command exits with when it neither passes nor fails.
COULD_NOT_RUN, PAUSED = 69, 75


class ClimbError(Exception):
    """Its message names the cause and, where there is one, the fix."""

    exit_status = 4


class BadInput(ClimbError):
    """Nothing ran, and nothing changed."""

    exit_status = 2


class CommitFailed(ClimbError):
    """The repository is as it was."""


class CannotRun(ClimbError):
    """A run could not be made or graded. It is never scored."""

    def __init__(self, message: str, *, passing: bool = False) -> None:
        super().__init__(message)
        self.passing = passing  # the cause may go away by itself, so another try is worth it


class TimedOut(Exception):
    """A run has used up its time."""


class Cancelled(Exception):
    """A run was told to stop."""
