name: support
model: scripted:stand-ins/large.yaml
steps:
  - name: reply
    ask: {system_file: prompt.md, prompt: "Customer: {{ task }}"}
