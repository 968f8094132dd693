workflow: workflow.yaml
tasks: {from: tickets.csv, task_column: question, held_out: 0.3, private: [reference]}
score: {rubric: rubric.yaml, model: "scripted:stand-ins/grader.yaml"}
env_file: .env
max_loss: 0.05   # keep a saving once a loss of more than this is ruled out
seed: 1
