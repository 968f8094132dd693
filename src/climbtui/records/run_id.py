"""The name of a run within its climb."""

from __future__ import annotations

from typing import Literal, NamedTuple

Version = Literal["baseline", "candidate"]
VERSIONS: tuple[Version, Version] = ("baseline", "candidate")


class RunId(NamedTuple):
    task: int  # its place in the climb's tasks: tuning first, then held out
    attempt: int  # 1, 2, … for that task and version
    version: Version

    @property
    def partner(self) -> RunId:
        return self._replace(version="candidate" if self.version == "baseline" else "baseline")
