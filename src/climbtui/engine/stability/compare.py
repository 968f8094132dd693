"""Compares a sample with what is stored, and says what to store next. It touches no file."""

from __future__ import annotations

from itertools import groupby

import msgspec
from msgspec.structs import asdict, replace

from climbtui.engine.stability.chain import Chain, changed_parts
from climbtui.engine.stability.sample import Sample
from climbtui.report.stability import StabilityReport
from climbtui.store.learnings import HISTORY_LENGTH, Learnings, StoredBaseline, StoredRun
from climbtui.verdict.stability import (
    FEWEST_BASELINE_RUNS,
    Criteria,
    Noise,
    is_confirmed,
    score_totals,
    total_of,
)


def compare(
    stored: Learnings, sample: Sample, criteria: Criteria, now: str, *, set_baseline: bool = False
) -> tuple[StabilityReport, Learnings]:
    chain, chain_hash, baseline = sample.chain, sample.chain.hash, stored.eval_baseline
    rejected = bool({stored.prompt_chain_hash, baseline and baseline.chain_hash} - {None, chain_hash})
    baseline = None if rejected else baseline
    earlier = [run for run in stored.run_history if not any(_repeats(new, run) for new in sample.runs)]
    runs = _numbered(sample, stored.run_history, chain_hash, now)
    totals = sample.totals

    score = score_totals(totals, baseline, criteria)
    noise = Noise.within([totals, *_batches(earlier, chain_hash)])
    unconfirmed = False
    if baseline and score.verdict != "NOISE" and not is_confirmed(score, baseline, noise, baseline.allowance):
        score, unconfirmed = replace(score, verdict="NOISE"), True
    sound = score.stability == "STABLE" and score.n_runs >= FEWEST_BASELINE_RUNS
    promoted = set_baseline or (sound and (baseline is None or score.verdict == "IMPROVEMENT"))

    parts = stored.prompt_chain_parts
    known = parts or stored.prompt_chain_hash == Chain({}, None).hash  # another tool's hash lists none
    report = StabilityReport(
        **asdict(score),
        **criteria._asdict(),
        source=sample.source,
        totals=totals,
        chain_hash=chain_hash,
        git_sha=chain.git_sha,
        baseline=baseline,
        unconfirmed=unconfirmed,
        recent_stdev=noise.stdev,
        hash_changed=rejected,
        changed=changed_parts(parts, chain.described) if rejected and known else [],
        baseline_set=promoted,
        flaky=[task.task for task in sample.suite.tasks if task.flaky] if sample.suite else [],
        suite=sample.suite,
        notes=sample.notes,
    )
    if promoted:
        baseline = StoredBaseline(
            mean_total=score.mean_total,
            stdev_total=score.stdev_total,
            n_runs=score.n_runs,
            established=now,
            chain_hash=chain_hash,
            git_sha=chain.git_sha,
            higher_is_better=criteria.higher_is_better,
            allowance=noise.error(score, baseline) if baseline and score.verdict == "IMPROVEMENT" else 0,
        )
    same = stored.prompt_chain_hash == chain_hash
    return report, Learnings(
        prompt_chain_hash=chain_hash,
        prompt_chain_hash_updated=stored.prompt_chain_hash_updated if same else now,
        prompt_chain_parts=chain.described,
        eval_baseline=baseline,
        eval_stats={**msgspec.to_builtins(score), "computed": now},
        run_history=[*earlier, *runs][-HISTORY_LENGTH:],
    )


def _repeats(new: StoredRun, old: StoredRun) -> bool:
    """A history file gives its earlier runs again."""
    return (new.date, new.findings) == (old.date, old.findings) and new.run_id in (None, old.run_id)


def _numbered(sample: Sample, history: list[StoredRun], chain_hash: str, now: str) -> list[StoredRun]:
    last_id = max((run.run_id for run in history if isinstance(run.run_id, int)), default=0)
    batch = 1 + max((run.batch or 0 for run in history), default=0)
    return [
        StoredRun(
            run_id=number if run.run_id is None else run.run_id,
            date=run.date or now,
            mode=run.mode or sample.source,
            chain_hash=chain_hash,
            git_sha=run.git_sha if sample.source == "history" else sample.chain.git_sha,
            batch=batch,
            findings=run.findings,
        )
        for number, run in enumerate(sample.runs, last_id + 1)
    ]


def _batches(history: list[StoredRun], chain_hash: str) -> list[list[float]]:
    ours = (run for run in history if run.chain_hash == chain_hash and run.batch and run.findings is not None)
    return [
        [total_of(run.findings or {}) for run in runs] for _, runs in groupby(ours, lambda run: run.batch)
    ]
