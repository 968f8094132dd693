"""Runs a workflow file on one task."""

from __future__ import annotations

from pathlib import Path

from climbtui.base.errors import BadInput, CannotRun
from climbtui.workflow.context import Ending, RunContext
from climbtui.workflow.load import load_workflow
from climbtui.workflow.state import Run


def run_workflow(path: Path, context: RunContext) -> Ending:
    """Raises CannotRun for what is not the workflow's own failure, and lets TimedOut and Cancelled pass."""
    try:
        workflow = load_workflow(path, context.checkout)
    except BadInput as error:
        raise CannotRun(f"the workflow does not load: {error}") from None
    run = Run(context, shows_changes=workflow.reads_work)
    context.emit(dict(workflow.declaration))
    result = workflow.steps.run(run)
    return Ending(result.status, run.output, result.summary, result.cause)
