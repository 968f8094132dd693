workflow: route.yaml
mode: auto
auto:
  files: [prompt.md]
improve:
  run: python propose.py    # scripted. For a real one: `model: openai:gpt-5` or `agent: claude`
  proposals: 2
  rounds: 5
budget: {usd: 5}
seed: 1
tasks:
  tuning:
    - {task: I was charged twice for one cactus., expect: billing}
    - {task: Please send me an invoice., expect: billing}
    - {task: My refund has not arrived., expect: billing}
    - {task: "Where is my parcel?", expect: shipping}
    - {task: The courier left it in the rain., expect: shipping}
    - {task: The orchid dropped its flowers., expect: care}
    - {task: The leaves of my fern are brown., expect: care}
    - {task: There are gnats in the soil., expect: care}
  held_out:
    - {task: You charged the wrong card., expect: billing}
    - {task: The parcel went to my old address., expect: shipping}
    - {task: The courier never rang., expect: shipping}
    - {task: My palm has yellow leaves., expect: care}
    - {task: The soil smells of mould., expect: care}
