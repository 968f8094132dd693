auto:
  files:
  - brief.sh
improve:
  proposals: 1
  rounds: 1
  run: sh propose.sh
jobs: 1
rule: means
runs: 1
seed: 1
tasks:
  held_out:
  - expect: '17'
    task: 10 + 7
  tuning:
  - expect: '5'
    task: 2 + 3
  - expect: '8'
    task: 4 + 4
workflow: flow.yaml
