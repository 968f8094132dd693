"""Climbs a change that does nothing, on a flaky workflow, and counts the refusals. There should be none.

    python benchmarks/no_op_refusals.py [CLIMBS]

The model is the scripted stand-in. Its luck depends on the prompt's exact text, so the two versions fail,
skip and pass at different times, though equally often.
"""

import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import climbtui

WORKFLOW = """
name: flaky
model: scripted:model.yaml
steps:
  - {name: write, ask: {prompt_file: prompt.md}}
  - {name: early, check: grep -qv broken}
  - {name: sometimes, check: {any: [grep -q good, grep -q fair]}, when: grep -q long}
  - {name: review, review: {prompt: Is it good, send_back: write, max: 2, judge: {}}}
  - {name: late, check: {all: [grep -q good, grep -q .]}}
"""
MODEL = """
usd: 0.001
replies:
  - {if: Judge whether, say: [{again: true}, {again: false}]}
  - {if: Review the work, say: [{met: true}, {met: true}, {met: false, findings: [Try again.]}]}
  - say: [broken, broken, good, good, good long, fair long, poor long]
"""


def climb(folder: Path, seed: int) -> "climbtui.Report":
    """Odd seeds use the means rule, whose few runs most often leave a check unreached by one version."""
    files = {"flaky.yaml": WORKFLOW, "model.yaml": f"seed: {seed}{MODEL}", "prompt.md": "Do {{ task }}\n"}
    for name, text in files.items():
        (folder / name).write_text(text)
    git = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
    for command in ("init -q --template=", "add .", "commit -q --no-gpg-sign --no-verify -m baseline"):
        subprocess.run([*git, *command.split()], cwd=folder, check=True)
    (folder / "prompt.md").write_text("Do  {{ task }}\n")
    return climbtui.climb(
        file=folder / "flaky.yaml",
        tasks={"tuning": ["one", "two"], "held_out": ["three"]},
        rule="means" if seed % 2 else "evidence",
        seed=seed,
        jobs=2,
        dry_run=True,
    )


def main(climbs: int) -> int:
    verdicts: Counter[str] = Counter()
    runs = 0
    for seed in range(climbs):
        with tempfile.TemporaryDirectory() as folder:
            report = climb(Path(folder), seed)
        verdicts[f"{report.rule} {report.verdict}"] += 1
        runs += report.runs_started
    refused = sum(count for verdict, count in verdicts.items() if verdict.endswith("refused"))
    print(f"{refused} of {climbs} climbs refused, in {runs:,} runs: {dict(sorted(verdicts.items()))}")
    return int(refused > 0)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 200))
