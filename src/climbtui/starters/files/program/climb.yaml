# How a change is measured. Paths are relative to this file.
workflow: agent.py      # the main file of what you are improving
# Runs once a task, with the task in CLIMB_TASK. Its stdout is the output, and exit 0 passes.
run: python3 agent.py
# setup: uv sync        # once per checkout

# With `expect`, the trimmed output must equal it; with `match`, it must hold that regular expression.
# Either set can also be a file: `tuning: tasks.csv`, or .jsonl, .json, .yaml.
tasks:
  tuning:       # a change must win on these
    - {task: "2 + 3", expect: "5"}
    - {task: "4 + 4", expect: "8"}
  held_out:     # and must hold on these. Do not look at them while you edit
    - {task: "10 + 7", expect: "17"}

mode: attended  # a person approves each commit
jobs: 8         # runs at once
# env_file: .env            # variables for the runs, such as a model's key
# score: python score.py    # your own score, from 0 to 1
