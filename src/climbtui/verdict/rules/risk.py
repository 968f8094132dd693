"""How the 5% chance of keeping a useless change is shared among the ways to win on the tuning tasks.

A way that needs odds of K to 1 wins by luck at most 1/K of the time, so the four add up to under 5%.
"""

GAIN_ODDS = 23.0  # a higher score: 4.35%
COST_ODDS = 300.0  # a lower cost: 0.33%
ROUNDS_ODDS = 500.0  # fewer rounds: 0.2%
REPAIR_ODDS = 1000.0  # a repaired task: 0.1%

# To say that a score is lower, or that a loss is ruled out. These can only stop a change or qualify
# a win, so they take nothing from the 5%.
CLAIM_ODDS = 20.0
