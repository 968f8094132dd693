workflow: coding.yaml
tasks:
  tuning:
    - {task: "Add `initial`, which gives a name's first letter as a capital.", function: initial}
    - {task: "Add `slug`, which turns a title into part of a URL.", function: slug}
  held_out:
    - {task: "Add `words`, which counts the words in a text.", function: words}
protect: ["tests/**"]
seed: 1
