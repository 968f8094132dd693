"""Picks out of a run's record what a proposer needs in order to see why it failed."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from pathlib import Path

from climbtui.base.text import clip
from climbtui.config.task import Task
from climbtui.records.events import Event
from climbtui.records.lines import read_record
from climbtui.records.summary import RunSummary
from climbtui.store.improve import FailedRun

_TEXT = 2_000  # characters of each text
_FINDINGS = 6  # the last ones, which are about the work as it ended


def failed_run(name: str, task: Task, private: Collection[str], record: Path) -> FailedRun:
    events = read_record(record).events
    summary = RunSummary(events)
    output = next((event.get("output", "") for event in events if event["kind"] == "run:output"), "")
    findings = dict.fromkeys(
        clip(found.strip(), _TEXT) for event in events for found in _findings(event, bool(private))
    )
    return FailedRun(
        name,
        task.seen_by_run(private),
        summary.score or 0,
        clip(summary.message, _TEXT),
        clip(output, _TEXT),
        list(findings)[-_FINDINGS:],
        record.name,
    )


def _findings(event: Event, has_private: bool) -> Iterator[str]:
    match event:
        case {"kind": "condition:result" | "loop:condition", "result": {"met": False} as result}:
            said = "\n".join(str(result[key]) for key in ("reason", "output") if result.get(key))
            yield f"The check `{event.get('label') or event.get('which')}` failed. {said}"
        case {"kind": "job:end", "outcome": {"data": {"results": list(seats)}}}:
            for seat in seats:
                if isinstance(seat, dict) and not seat.get("met"):
                    yield f"The reviewer `{seat.get('name')}` failed it. {seat.get('findings', '')}"
        case {"kind": "loop:review", "outcome": {"status": "fail", "summary": str(said)}}:
            yield f"The review failed. {said}"
        case {"kind": "dag:kickback", "from": "", "reason": str(said)} if said:
            yield f"The work was sent back: {said}"
        case {"kind": "goal:check", "requirements": list(marks)}:
            for mark in marks:
                if mark["verdict"] != "met":
                    yield f"Unmet: {mark.get('requirement')}. {mark.get('evidence', '')}"
        case {"kind": "rubric:marks", "marks": list(marks)}:
            for mark in marks:
                if isinstance(mark, dict) and not mark.get("met"):
                    evidence = "" if has_private else mark.get("evidence", "")  # it may quote those fields
                    yield f"Unmet: {mark.get('criterion')}. {evidence}"
        case {"kind": "run:verify", "exitCode": status, "output": str(said)} if status:
            yield f"`verify` failed (exit {status}).\n{said}"
        case {"kind": "run:output", "status": "fail", "cause": "crash", "stderr": str(said)} if said.strip():
            yield f"It crashed:\n{said}"
