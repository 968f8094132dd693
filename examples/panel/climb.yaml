workflow: notes.yaml
tasks:
  tuning:
    - {task: "export: add CsvWriter", plainly: export to CSV}
    - {task: "auth: persist the session token", plainly: stay signed in}
    - {task: "search: index archived rows", plainly: search the archive}
  held_out:
    - {task: "editor: keep an undo stack", plainly: undo an edit}
    - {task: "ui: read prefers-color-scheme", plainly: use dark mode}
seed: 1
