from lib import slug

assert slug("Big Cat") == "big-cat"
assert slug(" Two  Spaces ") == "two-spaces"
