"""The rows of the table."""

from benchmarks.keep_rule.suites import Scenario

GRADED = 0.14

SCENARIOS = {
    "no effect": Scenario(),
    "+0.1": Scenario(0.1, 0.1),
    "+0.2": Scenario(0.2, 0.2),
    "+0.3": Scenario(0.3, 0.3),
    "-0.2": Scenario(-0.2, -0.2),
    "+0.3 tuning, -0.3 held out": Scenario(0.3, -0.3),
    "+0.3 tuning, one held-out task 0.95 to 0.05": Scenario(0.3, first_held_out=((0.95, 0.05),)),
    "+0.3 tuning, -0.1 held out": Scenario(0.3, -0.1),
    "+0.2 tuning, level held out": Scenario(0.2),
    "every task 0.9 to 1.0": Scenario(0.1, 0.1, every_task=0.9),
    "one tuning task repaired, the others always pass": Scenario(first_tuning=((0, 1),), every_task=1),
    "one tuning task repaired, the others flaky": Scenario(first_tuning=((0, 1),)),
    "one tuning task repaired, one broken": Scenario(first_tuning=((0, 1), (1, 0))),
    "no effect, every task 0.5": Scenario(every_task=0.5),
    "no effect, every task always passes": Scenario(every_task=1),
    "level, 30% cheaper": Scenario(price=0.7),
    "-0.1, 30% cheaper": Scenario(-0.1, -0.1, price=0.7),
    "graded (sd 0.14), no effect": Scenario(spread=GRADED),
    "graded (sd 0.14), +0.1": Scenario(0.1, 0.1, spread=GRADED),
    "graded, no noise, +0.05": Scenario(0.05, 0.05, spread=0),
    "graded, no noise, +0.2, one held-out task 0.9 to 0.8": Scenario(
        0.2, 0.2, first_held_out=((0.9, 0.8),), spread=0
    ),
}

# What is proposed: half does nothing, a fifth harms, a tenth is overfitted and a fifth is a true gain.
MIX = {
    "no effect": 0.5,
    "-0.2": 0.2,
    "+0.3 tuning, -0.3 held out": 0.05,
    "+0.3 tuning, one held-out task 0.95 to 0.05": 0.05,
    "+0.1": 0.2 / 3,
    "+0.2": 0.2 / 3,
    "+0.3": 0.2 / 3,
}

LARGE = {
    "no effect": Scenario(),
    "+0.2": Scenario(0.2, 0.2),
    "graded, no effect": Scenario(spread=GRADED),
    "graded, +0.2": Scenario(0.2, 0.2, spread=GRADED),
    "graded, level at a fifth of the price, `max_loss: 0.05`": Scenario(
        price=0.2, spread=GRADED, max_loss=0.05
    ),
    "graded, -0.06 at a fifth of the price, `max_loss: 0.05`": Scenario(
        -0.06, -0.06, price=0.2, spread=GRADED, max_loss=0.05
    ),
}
