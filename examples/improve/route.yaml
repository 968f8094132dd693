name: route
model: scripted:stand-in.yaml   # a scripted stand-in, not a real model
steps:
  - name: answer
    ask: {prompt_file: prompt.md}
  - name: names a team
    check: grep -qiE "billing|shipping|care"
