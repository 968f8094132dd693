# A scripted stand-in for a model, so that the demo needs no key. Like a real one it is noisy, takes a
# moment and reports a cost, and it follows a rule far more often once the prompt states the rule.
usd: 0.0021
seconds: [0.3, 0.6]
seed: 4
replies:
  # As the reviewer. The first reply that fits is given.
  - if: Review the work
    match: full refund|by tomorrow
    say: {met: false, findings: [It promises a refund or a date. Say only what happens next.]}
    usd: 0.0008
    seconds: [0.15, 0.3]
  - if: Review the work
    say: {met: true, findings: []}
    usd: 0.0008
    seconds: [0.15, 0.3]

  # As the writer.
  - if: Quote the order number
    chance: 0.92
    say: &good
      - I am sorry about this. I have passed order {{ task.order }} to our team, who will write to you.
      - Thank you for telling us. We are looking into order {{ task.order }}, and will keep you posted.
  - chance: 0.2
    say: *good
  - if: sent back
    chance: 0.7
    say: &vague
      - I am sorry about this. Our team is looking into it, and will be in touch.
      - Thank you for telling us. We will see what we can do.
  - chance: 0.5
    say:
      - Oh no, I am so sorry! You will get a full refund straight away.
      - So sorry! We will have this put right by tomorrow, I promise.
  - say: *vague
