- task: "`mean([1, 2])` gives 1, not 1.5. Fix it."
  start: cases/mean/start
  verify: .venv/bin/python test_hidden.py
  verify_files: cases/mean/hidden
- task: "`slug('Big Cat')` keeps its capitals. Fix it."
  start: cases/slug/start
  verify: .venv/bin/python test_hidden.py
  verify_files: cases/slug/hidden
- task: "`last([1, 2, 3])` gives 1, not 3. Fix it."
  start: cases/last/start
  verify: .venv/bin/python test_hidden.py
  verify_files: cases/last/hidden
