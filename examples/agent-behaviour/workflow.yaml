name: on call
steps:
  - name: triage
    agent:
      name: claude
      command: python3 scripted_agent.py   # remove this line to run the real Claude Code
      prompt: |
        Read AGENTS.md and follow it. This alert has fired: {{ task }}
        Reply with only a JSON object that has "service", "page" (true or false) and "why".
