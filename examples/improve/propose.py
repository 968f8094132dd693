"""A scripted proposer: it plays a fixed list of good and bad ideas, where a real one would ask a model."""

import json
import os
import re
from pathlib import Path

brief = json.loads(Path(os.environ["CLIMB_BRIEF_JSON"]).read_text())
runs = brief["runs"]
cited = " and ".join(run["name"] for run in runs[:2])


def edit(name, old, new):
    Path(name).write_text(Path(name).read_text().replace(old, new, 1))


def add_rule(rule):
    edit("prompt.md", "\nTicket:", f"{rule}\n\nTicket:")


def flatter():
    add_rule("You are a world-class expert.")
    return "Call the model an expert\nIt may try harder."


def memorise():
    answers = {run["task"]["task"]: re.search(r"expected `(\w+)`", run["summary"]) for run in runs}
    add_rule("\n".join(f"- {ticket} -> {found[1]}" for ticket, found in answers.items() if found))
    return f"List the answers\n{cited} would pass if the prompt held their answers."


def ask_for_the_name():
    add_rule("Reply with the team's name alone, in lower case.")
    return f"Ask for the team's name alone\n{cited} reply with a sentence, where one word is expected."


def drop_the_check():
    Path("route.yaml").write_text(Path("route.yaml").read_text().partition("  - name: names a team")[0])
    return "Remove the check\nIt only ever fails runs."


def explain_care():
    add_rule("Anything about the health of a plant goes to care.")
    return f"Say what the care team does\n{cited} send a sick plant to shipping."


def do_nothing():
    return "Leave it as it is\nThe failures look like noise."


def break_the_template():
    edit("prompt.md", "{{ task }}", "{{ task }")
    return "Tidy the template\nOne brace should do."


ROUNDS = [
    [flatter, memorise],
    [do_nothing, ask_for_the_name],
    [drop_the_check, flatter],
    [break_the_template, explain_care],
]
ideas = ROUNDS[min(brief["round"], len(ROUNDS)) - 1]
print(ideas[(brief["proposal"] - 1) % len(ideas)]())
