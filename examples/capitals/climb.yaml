workflow: capitals.yaml
jobs: 2
tasks:
  tuning:
    - {task: France, expect: Paris}
    - {task: Japan, expect: Tokyo}
    - {task: Italy, expect: Rome}
    - {task: Egypt, expect: Cairo}
    - {task: Spain, expect: Madrid}
    - {task: Russia, expect: Moscow}
    - {task: Greece, expect: Athens}
    - {task: Peru, expect: Lima}
  held_out:
    - {task: Portugal, expect: Lisbon}
    - {task: Ireland, expect: Dublin}
    - {task: Norway, expect: Oslo}
    - {task: Austria, expect: Vienna}
