from lib import mean

assert mean([1, 2]) == 1.5
assert mean([]) == 0
