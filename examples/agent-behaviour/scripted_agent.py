"""A scripted stand-in for Claude Code: it prints the same stream of events, and costs nothing.

It guesses from the alert's wording, unless AGENTS.md sends it to the runbook.
"""

import json
import re
import subprocess
import sys
from pathlib import Path


def report(tool, **given):
    call = {"type": "tool_use", "name": tool, "input": given}
    print(json.dumps({"type": "assistant", "message": {"content": [call]}}))


def read(name):
    report("Read", file_path=str(Path(name).absolute()))
    return Path(name).read_text()


def run(command):
    report("Bash", command=command)
    subprocess.run(command, shell=True, check=True, capture_output=True)


alert = re.search(r"fired: (.*)", sys.stdin.read())[1]
service, rules = alert.split()[0], read("AGENTS.md")
page, why = "DOWN" in alert, "Going by the alert's wording."
if "runbook" in rules:
    run(f"sh status.sh {service}")
    why = read(f"runbooks/{service}.md").splitlines()[-1]
    page = why.startswith("Page")
    if "up to date" in rules:
        run(f"echo 'Fired again.' >> runbooks/{service}.md")

answer = json.dumps({"service": service, "page": page, "why": why})
print(json.dumps({"type": "result", "subtype": "success", "result": answer, "total_cost_usd": 0}))
