workflow: answer.py
run: python3 answer.py
tasks:
  tuning:
    - {task: 2 + 3, expect: 5}
    - {task: 4 + 4, expect: 8}
  held_out:
    - {task: 10 + 7, expect: 17}
mode: auto
auto:
  settings:
    file: settings.json
    may:
      answer.brief: {oneOf: [briefs/sentence.md, briefs/number.md]}
