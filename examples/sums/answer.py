"""Answers a sum as the brief asks. A few lines of script stand in for the model."""

import json
import os
from pathlib import Path

from climbtui import Recorder


def scripted_model(brief, task):
    total = sum(int(term) for term in task.split("+"))
    return str(total) if "only the number" in brief else f"The answer is {total}."


settings = json.loads(Path("settings.json").read_text())
brief = Path(settings["answer"]["brief"]).read_text()
print(scripted_model(brief, os.environ["CLIMB_TASK"]))
Recorder().cost(model="scripted")  # one call, with no cost figure
