from lib import words

assert words("a b") == 2
assert words(" a  b ") == 2
