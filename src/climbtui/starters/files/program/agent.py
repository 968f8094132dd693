"""Stands for your own program. It reads one task, and prints its answer."""

import json
import os
from pathlib import Path

numbers = [int(word) for word in os.environ["CLIMB_TASK"].split("+")]
answer = max(numbers)  # a bug to mend

# Optional: record a check. A change that drops it is then refused.
met = answer >= 0
if record := os.environ.get("CLIMB_EVENTS"):
    event = {"kind": "condition:result", "label": "not negative", "result": {"met": met}}
    with Path(record).open("a") as events:
        events.write(json.dumps(event) + "\n")

print(answer)
raise SystemExit(0 if met else 1)
