from lib import leap

assert leap(2024)
assert leap(2000)
assert not leap(1900)
