"""How the 5% chance of keeping a useless change is shared among the ways to win on the tuning tasks.

A way that needs odds of K to 1 wins by luck at most 1/K of the time, so the four add up to 5%.
"""

GAIN_ODDS = 25.0  # a higher score: 4%
SIDE_ODDS = 300.0  # fewer rounds, a lower cost, a repaired task: 1/3% each

# Claims that can only stop a change, or qualify a win, take nothing from the 5%.
CLAIM_ODDS = 20.0  # to say that a score is lower, or that a loss is ruled out
