# A scripted stand-in for a small model. 98 times in 100 it repeats the policy on the customer's topic.
usd: 0.0008
seed: 2
replies:
  - match: '(?s)\n- (\w+): ([^\n]+).*Customer: .*\b\1\b'
    chance: 0.98
    say: "{{ match[2] }}"
  - say: I guarantee that it will all be sorted out by tomorrow.
