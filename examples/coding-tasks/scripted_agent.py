"""A scripted stand-in for a coding agent. Its fix passes the task's example, and breaks an edge case.

If AGENTS.md asks it to try edge cases, it gets them right.
"""

import re
import sys
from pathlib import Path

FIXES = {  # hasty, careful
    "mean": ("sum(numbers) / len(numbers)", "sum(numbers) / max(len(numbers), 1)"),
    "slug": ('title.lower().replace(" ", "-")', '"-".join(title.lower().split())'),
    "last": ("items[-1]", "items[-1] if items else None"),
    "words": ('text.count(" ") + 1', "len(text.split())"),
    "leap": ("year % 4 == 0", "year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)"),
}

name = re.search(r"`(\w+)\(", sys.stdin.read())[1]
hasty, careful = FIXES[name]
fix = careful if "edge cases" in Path("AGENTS.md").read_text() else hasty
code = Path("lib.py")
code.write_text(re.sub(r"return .*", f"return {fix}", code.read_text()))
print(f"Fixed {name}.")
