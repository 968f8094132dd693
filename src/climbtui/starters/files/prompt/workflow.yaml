name: triage
# Such as openai:gpt-5-mini (reads OPENAI_API_KEY), anthropic:claude-haiku-4-5 (ANTHROPIC_API_KEY),
# or {name: my-model, base_url: "http://127.0.0.1:8080/v1"}. A `scripted:` model is only a stand-in.
model: @model@
steps:
  - name: label
    ask: {prompt_file: prompt.md}
  # A check gets the output on stdin. A change that drops or weakens it is refused.
  - name: known label
    check: grep -qE "billing|bug|feature"
