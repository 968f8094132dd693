# How a change is measured. Paths are relative to this file.
workflow: workflow.yaml
# setup: uv sync            # once per checkout: install what the tests need

# Replace these with tasks from your own history: the harder they are, the more a climb can tell.
# Either set can also be a glob of briefs: `tuning: tasks/tuning/*.md`.
tasks:
  tuning:       # a change must win on these
    - Split the longest function in the source into smaller ones. Behaviour must not change.
    - Find logic that the source holds twice, and make both places share it.
  held_out:     # and must hold on these. Do not look at them while you edit
    - Give the worst-named function in the source a better name, everywhere that it is used.

protect: ["tests/**"]   # a run that edits the tests fails
mode: attended          # a person approves each commit
jobs: 2                 # runs at once
timeout: 900            # seconds for one run
budget: {usd: 10, runs: 40}
