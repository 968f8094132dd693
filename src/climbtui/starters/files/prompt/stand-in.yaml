# A scripted stand-in for a model, so that a first climb needs no key. Delete it once you name a real one.
# It rambles, unless the prompt asks for "one word".
usd: 0
replies:
  - {if: one word, match: "Ticket:.*(charged|invoice)", say: billing}
  - {if: one word, match: "Ticket:.*(crashes|error)", say: bug}
  - {if: one word, say: feature}
  - say: Good question! It could be a bug, though I would not rule out billing.
