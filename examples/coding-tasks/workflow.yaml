name: coding
steps:
  - name: fix
    agent:
      command: python3 scripted_agent.py   # for a real one, write `name: claude` or `name: codex` here
