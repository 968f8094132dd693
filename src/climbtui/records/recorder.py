"""What a user's own program calls to record a check, a skipped check, a cost, a round or a score.

Every run imports this, so it uses the standard library alone and little of that.
"""

from __future__ import annotations

import json
import os
import time
from collections.abc import Sequence

_KEPT_OUTPUT = 20_000  # characters of a check's output


class Recorder:
    """Appends events to the file that `CLIMB_EVENTS` names. Outside a climb it records nothing."""

    def __init__(self) -> None:
        self._path = os.environ.get("CLIMB_EVENTS")

    def event(self, kind: str, **fields: object) -> None:
        if self._path:
            line = json.dumps({"kind": kind, "ts": time.time_ns() // 1_000_000, **fields}) + "\n"
            with open(self._path, "ab", buffering=0) as file:  # noqa: PTH123
                file.write(line.encode())  # one write, so that lines of two processes never mix

    def step(self, name: str) -> None:
        """Show in the app what the run is doing."""
        self.event("job:start", label=name)

    def check(
        self, name: str, test: bool | Sequence[str], *, when: str | None = None, optional: bool = False
    ) -> bool:
        """Record a check, and return whether it was met. `test` is its result, or a command to run.

        `when` is the condition on which it runs, in the words given to `skip`.
        """
        result: dict[str, object]
        if isinstance(test, str):
            raise TypeError(f"give the check's result or a list of arguments, not the text {test!r}")
        if isinstance(test, Sequence):
            from subprocess import PIPE, STDOUT, run

            argv = [os.fspath(word) for word in test]
            done = run(argv, stdout=PIPE, stderr=STDOUT, encoding="utf-8", errors="replace", check=False)
            result = {
                "met": done.returncode == 0,
                "reason": f"exit {done.returncode}",
                "output": done.stdout[-_KEPT_OUTPUT:],
                "command": {"command": argv[0], "args": argv[1:], "exitCode": done.returncode},
            }
        else:
            result = {"met": bool(test), "reason": "met" if test else "not met"}
        self.event("condition:result", label=name, result=result, terms={"when": when, "optional": optional})
        return bool(result["met"])

    def skip(self, name: str, *, when: str | None = None) -> None:
        """Record that the check `name` did not run, because its condition `when` was not met."""
        self.event("dag:node", node=name, phase="skip", terms={"when": when})

    def cost(
        self,
        usd: float | None = None,
        *,
        model: str = "",
        input_tokens: int | None = None,
        output_tokens: int | None = None,
    ) -> None:
        """Record one model call. With no `usd` its cost is estimated from the tokens, or else unknown."""
        usage: dict[str, object] = {"kind": "unknown"}
        if input_tokens is not None or output_tokens is not None:
            usage = {"kind": "reported", "inputTokens": input_tokens or 0, "outputTokens": output_tokens or 0}
        cost = {"kind": "unknown"} if usd is None else {"kind": "reported", "usd": float(usd)}
        self.event("engine:usage", model=model, usage=usage, cost=cost)

    def round(self, reason: str = "") -> None:
        """Record that the work went back for another round."""
        self.event("dag:kickback", **{"from": "", "to": ""}, reason=reason, accepted=True)

    def score(self, value: float) -> None:
        """Give the run a score from 0 to 1. It counts if the run passes and climb.yaml has no scorer."""
        if not 0 <= value <= 1:
            raise ValueError(f"a score is from 0 to 1, not {value}")
        self.event("run:score", score=float(value))
