# A scripted stand-in for the grader. It looks in the output for the reference's figure, and for a guarantee.
usd: 0.0005
replies:
  - if: I guarantee
    say: {"1": {reason: No figure., met: false}, "2": {reason: It gives a guarantee., met: false}}
  - match: '(?s)\nreference: [^\d\n]*(\d+ \w+)\b.*<output-.*\b\1'
    say: {"1": {reason: The same figure., met: true}, "2": {reason: No promise., met: true}}
  - say: {"1": {reason: Another figure., met: false}, "2": {reason: No promise., met: true}}
