name: coding
steps:
  - name: code
    agent:
      @agent@
      prompt: |
        Read AGENTS.md and follow it. Then do this task:

        {{ task }}
  # A change that drops or weakens a check is refused.
  - name: did something
    check: sh -c 'git status --porcelain | grep -q .'
  - name: tests
    check: @test@
