from lib import last

assert last([1, 2, 3]) == 3
assert last([]) is None
