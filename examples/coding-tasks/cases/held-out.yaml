- task: "`words('a b')` gives 1, not 2. Fix it."
  start: cases/words/start
  verify: .venv/bin/python test_hidden.py
  verify_files: cases/words/hidden
- task: "`leap(2024)` is False. Fix it."
  start: cases/leap/start
  verify: .venv/bin/python test_hidden.py
  verify_files: cases/leap/hidden
