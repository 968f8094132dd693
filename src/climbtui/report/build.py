"""Makes the report from a climb's state."""

from __future__ import annotations

import re
from collections.abc import Sequence
from math import ceil, fsum
from typing import Any

from climbtui.base.text import counted, one_line
from climbtui.records.summary import Paid
from climbtui.report.figures import once_each
from climbtui.report.model import Failed, Forecast, Kept, Report, RunCell
from climbtui.report.notes import doubts_about, notes_on
from climbtui.report.stored import with_outcome
from climbtui.report.table import judged_runs, set_rows, task_row
from climbtui.store import journal as entries
from climbtui.store.climbs import record_name
from climbtui.store.state import ClimbState, Try
from climbtui.verdict.findings import Missing
from climbtui.verdict.rules.forecast import likely_runs


def build_report(
    state: ClimbState, journal: Sequence[entries.Entry], running_for: float | None = None
) -> Report:
    """`running_for` is how long this sitting has lasted, while the climb is still being measured."""
    manifest, rule = state.manifest, state.schedule.rule
    standing, runs = rule.standing(), judged_runs(state)
    rows = [task_row(task, own) for task, own in zip(manifest.tasks, runs, strict=True)]
    sets = set_rows(rows, standing)
    missing = manifest.refusals + state.ledger.missing
    paid = [each.summary for each in state.tries]
    timed = [run.duration_ms / 1000 for run in paid if run.scored]
    judged = set(state.schedule.judged)

    verdict: dict[str, Any]
    if running_for is not None:
        verdict = {"verdict": None, "reason": f"{counted(2 * len(judged), 'run')} judged so far."}
    elif missing:
        verdict = {"verdict": "refused", "reason": _refusal(missing)}
    elif rule.decision:
        verdict = {"verdict": rule.decision.verdict, "reason": _named(rule.decision.reason, state)}
    else:
        verdict = {"verdict": "unfinished", **_unfinished(state, journal)}

    needs_person: list[str] = []
    if verdict["verdict"] in ("keep", None):
        if state.terms.mode == "auto":
            needs_person += [reason for file in manifest.files for reason in file.objections]
        needs_person += state.ledger.needs_person()
    if verdict["verdict"] == "keep" and rule.decision:
        needs_person += [_named(reason, state) for reason in rule.decision.needs_person]
        needs_person += doubts_about(manifest, rows, sets)

    notes = list(manifest.notes)
    if any(run.stand_in for run in paid):
        notes.append("The model is a scripted stand-in, and its costs are made up.")
    if changed := state.terms.changed_since:
        notes.append(
            f"Changed on disk since the climb began: {', '.join(changed)}. It goes on with its own copies."
        )
    if running_for is None:
        notes += notes_on(manifest, rows, runs)

    report = Report(
        **verdict,
        id=manifest.id,
        outcome="not_applied",
        runs=2 * len(judged),
        runs_started=len(paid),
        **Paid.for_all(paid)._asdict(),
        created=manifest.created,
        seconds=(running_for or 0) + sum(e.seconds for e in journal if isinstance(e, entries.Stopped)),
        mean_run_seconds=fsum(timed) / len(timed) if timed else None,
        workflow=manifest.workflow,
        title=manifest.title,
        sets=sets,
        measure_only=manifest.measure_only,
        records=str(state.climb.runs_folder),
        needs_person=needs_person,
        missing=missing,
        tasks=rows,
        kept=[Kept(kind, label) for kind, label, _ in state.ledger.kept()],
        notes=notes,
        files=manifest.files,
        cells=[_cell(each, each.run[:2] in judged) for each in state.latest.values()],
        mode=state.terms.mode,
        rule=manifest.settings.rule,
        stage=standing.stage,
        lean=standing.lean,
        jobs=state.terms.jobs,
        max_usd=state.terms.max_usd,
        max_runs=state.terms.max_runs,
        forecast=_forecast(state),
        base=manifest.base,
        branch=manifest.branch,
        candidate_tree=manifest.tree,
        evaluation_hash=manifest.yardstick.hash,
    )
    return with_outcome(report, journal)


def blocking_try(state: ClimbState) -> Try | None:
    """The first run in the schedule that paused or could not run."""
    tries = (state.latest.get(run) for run in state.schedule.wanted(state.terms.jobs))
    return next((each for each in tries if each and each.summary.state in ("error", "paused")), None)


def _unfinished(state: ClimbState, journal: Sequence[entries.Entry]) -> dict[str, Any]:
    last = [entry for entry in journal if isinstance(entry, entries.Started | entries.Stopped)][-1]
    if isinstance(last, entries.Started):
        return {"reason": "climbtui was killed before the evidence decided."}
    if last.cause != "failed" or not (blocking := blocking_try(state)):
        return {"reason": last.message, "interrupted": last.cause == "interrupted"}
    run, summary = blocking.run, blocking.summary
    task, paused = state.manifest.tasks[run.task].text, summary.state == "paused"
    # Only a workflow file's question can be answered here: a program must find its own answer.
    asked = None if state.manifest.settings.run or "load" in state.manifest.callbacks else summary.asked
    error = summary.message or ("it paused" if paused else "it was aborted")
    return {
        "reason": f"The {run.version}'s run {run.attempt} of `{one_line(task)}` "
        f"{'is paused' if paused else 'could not run'}: {error.rstrip('.')}.",
        "failed": Failed(task, run.version, run.attempt, error),
        "paused": paused,
        **({"question": asked.question, "question_step": asked.gate_id} if paused and asked else {}),
    }


def _refusal(missing: list[Missing]) -> str:
    first, count = missing[0], len({(each.kind, each.label) for each in once_each(missing)})
    more = f" And {count - 1} more." if count > 1 else ""
    if not first.task:
        return f"The change touches {first.label}, which {first.baseline}.{more}"
    return (
        f"The change loses the {first.kind} `{first.label}`: "
        f"the baseline {first.baseline}; the candidate {first.candidate}.{more}"
    )


def _named(sentence: str, state: ClimbState) -> str:
    tasks = state.manifest.tasks
    return re.sub(r"\{task:(\d+)\}", lambda match: f"`{one_line(tasks[int(match[1])].text, 40)}`", sentence)


def _cell(each: Try, judged: bool) -> RunCell:
    run, summary = each.run, each.summary
    detail = summary.step if summary.state in ("running", "waiting") else summary.message
    return RunCell(*run, summary.state, summary.score, judged, detail, record_name(run, each.number))


def _forecast(state: ClimbState) -> Forecast:
    low, high = likely_runs(state.rule_settings)
    usd, seconds, jobs = state.manifest.past_usd, state.manifest.past_seconds, state.terms.jobs
    return Forecast(
        (low, high),
        None if usd is None else (low * usd, high * usd),
        None if seconds is None else (ceil(low / jobs) * seconds, ceil(high / jobs) * seconds),
    )
