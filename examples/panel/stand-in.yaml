# A scripted stand-in for the writer, the reviewers, the judge and the goal check.
usd: 0.001
seed: 1
replies:
  - {if: Judge whether, match: "<findings>\\s*accuracy", say: {again: false, reason: It makes things up.}}
  - {if: Judge whether, say: {again: true, reason: Only the wording is wrong.}}
  - {if: [claims nothing, ten times faster], say: {met: false, findings: [The commit says nothing of speed.]}}
  - {if: [could follow, refactor], say: {met: false, findings: [Say what changes for the user.]}}
  - {if: Review the work, say: {met: true}}
  - if: List each requirement
    say: {requirements: [{requirement: covers the commit, verdict: met, evidence: It names the change.}]}

  - {if: sent back, say: "You can now {{ task.plainly }}."}
  - {if: exciting, chance: 0.9, say: "You can now {{ task.plainly }}, ten times faster!"}
  - {chance: 0.4, say: "A refactor: {{ task.task }}."}
  - say: "You can now {{ task.plainly }}."
