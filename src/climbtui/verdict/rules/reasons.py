"""The decision of `rule: evidence`, in sentences."""

from __future__ import annotations

from climbtui.verdict.rules.contract import Decision
from climbtui.verdict.rules.held_out import HeldOut
from climbtui.verdict.rules.tuning import Tuning
from climbtui.verdict.rules.wording import NEVER_PASSED, NO_HELD_OUT, counted, moved, task_name


def decide(tuning: Tuning, held_out: HeldOut | None) -> Decision:
    table = tuning.scores.table
    first = f"Over {counted(table.pairs, 'pair')} the tuning score {moved(table.score)}"
    match tuning.ending:
        case "never_passed":
            return Decision("discard", NEVER_PASSED, "tuning")
        case "loss":
            return Decision("discard", f"{first}, which is more than noise.", "tuning")
        case "no_gain":
            return Decision("discard", f"{first}: no gain was shown.", "tuning")
        case "cap":
            return Decision("inconclusive", f"{first}, and the cap came first.", "tuning")
    if held_out is None:
        return Decision("keep", f"{first}. {NO_HELD_OUT}", "tuning")
    second = f"The held-out score {moved(held_out.scores.table.score)}"
    if held_out.doubts.broken is not None:
        return Decision(
            "discard", f"{first}, but {task_name(held_out.doubts.broken)} kept losing.", "held_out"
        )
    if held_out.ending == "loss":
        return Decision("discard", f"{first}. {second}, which is more than noise.", "held_out")
    if held_out.ending == "cap":
        return Decision("inconclusive", f"{first}. {second}, and the cap came first.", "held_out")
    return Decision("keep", f"{first}. {second}.", "held_out")
