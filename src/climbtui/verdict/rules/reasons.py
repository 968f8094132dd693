"""The decision of `rule: evidence`, in sentences that say what was shown and what was not.

Every bound in them is an end of the interval that the report shows, so the two cannot disagree.
"""

from __future__ import annotations

import math

from climbtui.verdict.rules.contract import Decision
from climbtui.verdict.rules.held_out import HeldOut
from climbtui.verdict.rules.tuning import Tuning
from climbtui.verdict.rules.wording import NEVER_PASSED, NO_HELD_OUT, counted, moved, task_name

# The pace so far is a rough guide, so an estimate stays between these multiples of the runs so far.
LEAST_MORE, MOST_MORE = 0.25, 3.0


def decide(tuning: Tuning, held_out: HeldOut | None) -> Decision:
    match tuning.ending:
        case "never_passed":
            return Decision("discard", NEVER_PASSED, "tuning")
        case "loss" | "no_gain":
            return Decision("discard", _not_won(tuning), "tuning")
        case "traded":
            return Decision("discard", f"{_repair(tuning)} {_score(tuning)}.", "tuning")
        case "cap":
            return Decision("inconclusive", f"{_undecided(tuning)} {_runs_needed(tuning)}", "tuning")
    won = _won(tuning)
    if held_out is None:
        return Decision("keep", f"{won} {NO_HELD_OUT}", "tuning")
    match held_out.ending:
        case "holds":
            return Decision("keep", f"{won} {_holds(held_out)}", "held_out", _burdens(held_out))
        case "cap":
            return Decision(
                "inconclusive", f"{won} {_in_doubt(held_out)} {_runs_needed(held_out)}", "held_out"
            )
    return Decision("discard", f"{won} {_fails(held_out)}", "held_out")


def _score(stage: Tuning | HeldOut) -> str:
    """As "Over 6 pairs the tuning score rose from 0.00 to 1.00, which is more than noise"."""
    table, tasks = stage.scores.table, len(stage.order.tasks)
    sample = f", on {table.score.tasks} of the {tasks} tasks," if table.score.tasks < tasks else ""
    name = "tuning" if isinstance(stage, Tuning) else "held-out"
    text = f"Over {counted(table.pairs, 'pair')}{sample} the {name} score {moved(table.score)}"
    if stage.scores.shown_higher or stage.scores.shown_lower:
        return f"{text}, which is more than noise"
    return f"{text}, which may be noise" if table.score.change else text


def _loss_bound(stage: Tuning | HeldOut) -> str:
    low = stage.scores.difference().low
    return f" A loss of more than {-low:.2g} is ruled out; a smaller one is not." if -1 < low < 0 else ""


def _saving(tuning: Tuning) -> str:
    table = tuning.scores.table
    if tuning.savings.shown == "rounds":
        return f"The mean rounds {moved(table.rounds)}, which is more than noise."
    return f"The mean cost {moved(table.usd, '$')}, which is more than noise."


def _won(tuning: Tuning) -> str:
    if tuning.ending == "gain":
        return f"{_score(tuning)}."
    lead = _saving(tuning) if tuning.ending == "saving" else _repair(tuning)
    return f"{lead} {_score(tuning)}.{_loss_bound(tuning)}"


def _repair(tuning: Tuning) -> str:
    repaired, broken = tuning.repairs.repaired.confirmed, tuning.repairs.broken.confirmed
    text = f"In every pair, {_some(list(repaired))} went from 0 to 1"
    return f"{text}, and {_some(list(broken))} from 1 to 0." if broken else f"{text}."


def _some(tasks: list[int]) -> str:
    others = f" and {counted(len(tasks) - 1, 'other task')}" if len(tasks) > 1 else ""
    return f"{task_name(tasks[0])}{others}"


def _not_won(tuning: Tuning) -> str:
    if tuning.scores.shown_lower:
        return f"{_score(tuning)}."
    min_gain, high = tuning.settings.min_gain, tuning.scores.difference().high
    if high <= min_gain:
        bound = f"A gain of {min_gain:g} or more is ruled out; a smaller one is not."
    else:
        bound = f"A gain of {min_gain:g} or more is unlikely, and one of more than {high:.2g} is ruled out."
    trade = f" {_repair(tuning)}" if tuning.repairs.repaired.confirmed else ""
    savings = " or cost." if tuning.scores.table.costs_known else ", and the cost is unknown."
    return f"{_score(tuning)}. {bound}{trade} No saving was shown in rounds{savings}"


def _undecided(tuning: Tuning) -> str:
    text = f"{_score(tuning)}."
    if not tuning.savings.shown:
        return f"{text} A gain is neither shown nor ruled out."
    if max_loss := tuning.settings.max_loss:
        return f"{text} {_saving(tuning)} A loss in score of more than {max_loss:g} is not ruled out."
    return f"{text} {_saving(tuning)} The score is not shown to hold; `max_loss` would allow a small loss."


def _holds(held_out: HeldOut) -> str:
    table = held_out.scores.table
    if held_out.perfect and not held_out.scores.shown_higher:
        return f"On the held-out tasks all {table.pairs} pairs went from 0 to 1."
    return f"{_score(held_out)}.{_loss_bound(held_out)}"


def _lost(held_out: HeldOut, task: int) -> str:
    history = held_out.doubts.histories[task]
    pairs = counted(history.pairs, "pair")
    return f"the held-out task {task_name(task)} scored lower in {history.lost} of {pairs}"


def _fails(held_out: HeldOut) -> str:
    if (task := held_out.doubts.broken) is not None:
        return f"But {_lost(held_out, task)}."
    return f"{_score(held_out)}; {_lost(held_out, held_out.doubts.worst())}."


def _in_doubt(held_out: HeldOut) -> str:
    if doubted := held_out.doubts.doubted():
        return f"{_score(held_out)}, and {_lost(held_out, doubted[0])}. The win is not shown to carry over."
    return f"{_score(held_out)}. The win is not shown to carry over."


def _runs_needed(stage: Tuning | HeldOut) -> str:
    so_far, pairs = stage.scores.table.pairs, stage.pairs_to_decide()
    pairs = so_far if pairs == math.inf else min(max(pairs, LEAST_MORE * so_far), max(30, MOST_MORE * so_far))
    return f"The cap on runs came first; about {math.ceil(pairs / 5) * 10} more runs may settle it."


def _burdens(held_out: HeldOut) -> tuple[str, ...]:
    burdened = held_out.doubts.burdened(held_out.scores.table.score)
    return tuple(
        f"The held-out task {task_name(task)} is level on score, and "
        f"{'took more rounds' if history.longer == history.pairs else 'cost more'} "
        f"in every pair ({history.pairs} of {history.pairs})."
        for task, history in burdened.items()
    )
