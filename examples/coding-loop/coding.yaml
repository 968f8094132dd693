name: coding
steps:
  - name: fix
    loop:
      steps:
        - name: code
          agent:
            command: sh scripted-agent.sh   # for a real one, write `name: claude` or `name: codex` here
            prompt: "Read AGENTS.md and follow it. Then: {{ task }}"
      until: python3 -B -m unittest -q tests.test_text.Text.test_{{ fields.function }}
      max: 2
