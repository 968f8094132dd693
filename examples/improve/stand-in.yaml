# A scripted stand-in for a model, with made-up costs. It is noisy, and follows a rule once it is stated.
usd: 0.001
seconds: [0.1, 0.3]
seed: 1
replies:
  - match: '(?ms)^- ([^\n]+) -> (\w+)$.*^Ticket: \1$'   # an answer that the prompt spells out
    say: "{{ match[2] }}"
  - if: name alone
    match: 'Ticket: .*(charged|invoice|refund)'
    chance: 0.95
    say: billing
  - if: [name alone, health of a plant]
    match: 'Ticket: .*(flowers|leaves|soil)'
    chance: 0.95
    say: care
  - if: name alone
    say: shipping
  - match: 'Ticket: .*(parcel|courier)'
    chance: 0.9
    say: shipping
  - say: [I would pass this to our friendly shipping team!, Let me look into that for you.]
