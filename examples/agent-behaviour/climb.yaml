workflow: workflow.yaml
tasks: {tuning: cases/tuning.yaml, held_out: cases/held-out.yaml}
seed: 1
