# How a change is measured. Paths are relative to this file.
workflow: workflow.yaml

# With `expect`, the trimmed output must equal it; with `match`, it must hold that regular expression.
# Either set can also be a file: `tuning: tasks.csv`, or .jsonl, .json, .yaml.
tasks:
  tuning:       # a change must win on these
    - {task: I was charged twice this month., expect: billing}
    - {task: The app crashes when I log in., expect: bug}
    - {task: "Could you add a dark mode?", expect: feature}
    - {task: Export gives an error every time., expect: bug}
  held_out:     # and must hold on these. Do not look at them while you edit
    - {task: My invoice shows the wrong address., expect: billing}
    - {task: Please add a way to share reports., expect: feature}

mode: attended  # a person approves each commit
jobs: 8         # runs at once
budget: {usd: 5}
# env_file: .env            # variables for the runs, such as the model's key
# score: python score.py    # your own score, from 0 to 1
