# A scripted stand-in for a large model. 98 times in 100 it repeats the policy on the customer's topic.
usd: 0.004
seed: 1
replies:
  - match: '(?s)\n- (\w+): ([^\n]+).*Customer: .*\b\1\b'
    chance: 0.98
    say: "{{ match[2] }}"
  - say: I guarantee that it will all be sorted out by tomorrow.
