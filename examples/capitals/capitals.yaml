name: capitals
model:
  name: openai:smol
  base_url: http://127.0.0.1:8080/v1
  temperature: 0.3
  max_tokens: 8
steps:
  - name: answer
    ask:
      system: Answer with one word.
      prompt: What is the capital of {{ task }}?
