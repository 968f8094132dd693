"""Runs workflow files in a real repository, with real processes and the scripted stand-in for a model."""

import json
import os
import subprocess
import tempfile
import threading
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import dedent

from climbtui.base.processes import Processes
from climbtui.records.summary import RunSummary
from climbtui.workflow.context import Ending, Reply, RunContext
from climbtui.workflow.run import run_workflow

YES = Reply(True)
HEAD = "name: w\nmodel: scripted:model.yaml\n"

# Prompts steer it by these words. As a writer it repeats its whole prompt.
MODEL = """
usd: 0.01
replies:
  - {if: MUMBLE, say: Looks fine to me!}
  - {if: [Judge whether, GO ON], say: {again: true, reason: it is close}}
  - {if: Judge whether, say: {again: false, reason: it is hopeless}}
  - {if: [Review the work, WANT TWO], match: '<work>\\s*2', say: {met: true}}
  - {if: [Review the work, WANT TWO], say: {met: false, findings: [make it two]}}
  - {if: [Review the work, REFUSE], say: {met: false, findings: [too dull]}}
  - {if: Review the work, say: {met: true}}
  - {if: [each requirement, NOTHING], say: {requirements: []}}
  - if: [each requirement, REFUSE]
    say:
      requirements:
        - {requirement: is short, verdict: met, evidence: one line}
        - {requirement: rhymes, verdict: unmet, evidence: it does not}
  - {if: each requirement, say: {requirements: [{requirement: is short, verdict: met, evidence: one line}]}}
  - say: "{{ prompt }}"
"""


@dataclass
class Ran:
    ending: Ending = None
    events: list = field(default_factory=list)
    questions: list = field(default_factory=list)

    @property
    def summary(self):
        return RunSummary([*self.events, {"kind": "run:output", "status": self.ending.status}])

    def of(self, kind):
        return [event for event in self.events if event["kind"] == kind]

    def started(self):
        return [event["label"] for event in self.of("job:start")]

    def texts(self, what):
        return [event["text"] for event in self.of("job:text") if event["what"] == what]

    def labels(self):
        return {(protection.kind, protection.label) for protection in self.summary.coverage().ran}


class Checkout:
    def __init__(self, root):
        self.root = root
        subprocess.run(["git", "init", "--quiet", "--template=", root], check=True)
        self.write({"model.yaml": MODEL})

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(dedent(text) if isinstance(text, str) else json.dumps(text))

    def steps(self, steps, settings=None):
        """Write w.yaml. Its first step is on line 4, or on line 5 with settings."""
        head = HEAD if settings is None else HEAD + "settings: settings.json\n"
        self.write({"w.yaml": f"{head}steps:\n{dedent(steps).lstrip()}", "settings.json": settings or {}})

    def run(self, steps=None, *, settings=None, task="the task", answer=YES, seconds=30, **fields):
        if steps is not None:
            self.steps(steps, settings)
        ran = Ran()

        def ask_person(question):
            ran.questions.append(question)
            return answer

        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        with (
            tempfile.TemporaryDirectory() as scratch,
            Processes(env | {"CLIMB_TASK": task}, seconds, threading.Event()) as processes,
        ):
            context = RunContext(
                checkout=self.root,
                folder=self.root,
                scratch=Path(scratch),
                task={"task": task, **fields},
                attempt=1,
                processes=processes,
                emit=lambda event: ran.events.append(json.loads(json.dumps(event))),
                ask_person=ask_person,
                prices={},
            )
            ran.ending = run_workflow(self.root / "w.yaml", context)
        return ran
