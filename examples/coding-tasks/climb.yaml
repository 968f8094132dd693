workflow: workflow.yaml
tasks: {tuning: cases/tuning.yaml, held_out: cases/held-out.yaml}
carry: [AGENTS.md, scripted_agent.py]   # what every start gets from the version under test
setup: python3 -m venv --without-pip .venv
seed: 1
